"""A table of cases, each raced against groups of peers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cases import Cases
from contenders import KUHN, Contender
from problem import Problem
from race import Patience, Timing, race
from report import format_ratio, format_seconds, print_header, print_row

Row = dict[str, Any]


def _time_cell(timing: Timing | None) -> str:
    if timing is None:
        return "-"
    if timing.slower_than is not None:
        return f"over {format_seconds(timing.slower_than)}"
    return "failed" if timing.seconds is None else format_seconds(timing.seconds)


def _fastest_cells(ours: Timing, peers: dict[str, Timing]) -> list[str]:
    finished = {name: each.seconds for name, each in peers.items() if each.seconds is not None}
    if not finished:
        stopped = [each for each in peers.values() if each.slower_than is not None]
        if not stopped or ours.seconds is None:
            return ["none", "-", "-"]
        bound = format_ratio(stopped[0].slower_than / ours.seconds)
        return ["all stopped", _time_cell(stopped[0]), f"over {bound}"]
    name = min(finished, key=finished.__getitem__)
    ratio = "-"
    if ours.seconds is not None:
        ratio = format_ratio(finished[name] / ours.seconds)
        if ours.seconds > finished[name]:
            ratio += f" ({format_seconds(ours.seconds - finished[name])} behind)"
    return [name, format_seconds(finished[name]), ratio]


def _describe_faults(case: str, timings: dict[str, Timing]) -> list[str]:
    names_by_fault: dict[str, list[str]] = {}
    for name, timing in timings.items():
        if timing.fault:
            names_by_fault.setdefault(timing.fault, []).append(name)
    return [f"- {case}: {fault} ({', '.join(names)})" for fault, names in names_by_fault.items()]


@dataclass
class Suite:
    cases: Cases
    groups: dict[str, Sequence[Contender]]  # Each gets columns for its fastest member.
    extras: Sequence[Contender] = ()  # Each gets a column for its time.
    shows_time_per_cost: bool = False

    def run(self, title: str, inputs: Iterator[tuple[str, Any]], patience: Patience) -> list[Row]:
        """Prints each row as soon as it is measured, and then the results that do not count."""
        header = [title, KUHN.name, *(extra.name for extra in self.extras)]
        header += ["Per cost"] if self.shows_time_per_cost else []
        print_header(header + [cell for name in self.groups for cell in (name, "Time", "Ratio")])
        groups = [[extra] for extra in self.extras] + list(self.groups.values())
        rows, faults = [], []
        for case, problem in inputs:
            timings = race(problem, groups, patience)
            print_row([case, *self._cells(problem, timings)])
            faults += _describe_faults(case, timings)
            results = {
                name: {"seconds": t.seconds, "slower_than": t.slower_than, "fault": t.fault}
                for name, t in timings.items()
            }
            is_ok = timings[KUHN.name].seconds is not None and not any(
                timings[extra.name].fault for extra in self.extras
            )
            rows.append({"case": case, "is_ok": is_ok, "contenders": results})
        if faults:
            print("\nNot counted:", *faults, sep="\n")
        return rows

    def _cells(self, problem: Problem, timings: dict[str, Timing]) -> list[str]:
        ours = timings[KUHN.name]
        cells = [_time_cell(timings[each.name]) for each in (KUHN, *self.extras)]
        if self.shows_time_per_cost:
            size = problem.arrays[0].size
            cells.append(f"{ours.seconds * 1e9 / size:.3g} ns" if ours.seconds else "-")
        for group in self.groups.values():
            peers = {peer.name: timings[peer.name] for peer in group if peer.name in timings}
            cells += _fastest_cells(ours, peers)
        return cells
