"""Draws kuhn beside its peers, from what `compare.py batches large` wrote."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from report import DOCS_FOLDER, RESULTS_FOLDER, format_ratio, format_seconds

# A package is shown by its fastest correct function. Each has a marker as well as a colour.
STYLES = {
    "kuhn": ("o", "#d55e00"),
    "SciPy": ("s", "#0072b2"),
    "lap, lapx": ("D", "#009e73"),
    "POT": ("^", "#cc79a7"),
    "lapcpp, laprust": ("P", "#56b4e9"),
    "torchmatch": ("X", "#777777"),
}


def _fastest_by_package(row: dict[str, Any]) -> dict[str, float]:
    best: dict[str, float] = {}
    for label in STYLES:
        times = [
            result["seconds"]
            for name, result in row["contenders"].items()
            if name.split()[0] in label.split(", ") and result["seconds"] is not None
        ]
        if times:
            best[label] = min(times)
    return best


def _draw(rows: list[dict[str, Any]], processor: str) -> plt.Figure:
    figure, axes = plt.subplots(figsize=(9, 1.6 + 0.3 * len(rows)), layout="constrained")
    ratios, shown = [], set()
    for height, row in enumerate(rows):
        times = _fastest_by_package(row)
        for label, seconds in times.items():
            marker, colour = STYLES[label]
            axes.plot(seconds, height, marker, color=colour, markersize=7)
        shown.update(times)
        ours = times.pop("kuhn")
        theirs = min(times.values())
        axes.hlines(height, ours, theirs, color=STYLES["kuhn"][1], alpha=0.25, linewidth=4)
        ratios.append(format_ratio(theirs / ours))
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: format_seconds(seconds)))
    axes.set_xlabel(
        f"Time of one call on one thread ({processor}).\n"
        "Peers that were wrong, or too slow to finish, are left out."
    )
    axes.set_yticks(range(len(rows)), [row["case"] for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(color="#e6e6e6")
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(rows)), ratios)
    right.set_ylabel("kuhn's speed against the fastest peer")
    handles = [
        Line2D([], [], marker=marker, color=colour, linestyle="", label=label)
        for label, (marker, colour) in STYLES.items()
        if label in shown
    ]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=RESULTS_FOLDER)
    parser.add_argument("--out", type=Path, default=DOCS_FOLDER / "peers.png")
    arguments = parser.parse_args()
    batches, large = (
        json.loads((arguments.results / f"{suite}.json").read_text())
        for suite in ("batches", "large")
    )
    # A comma marks the same input in another form.
    rows = [row for row in batches["rows"] + large["rows"] if "," not in row["case"]]
    if failed := [row["case"] for row in rows if not row["is_ok"]]:
        raise SystemExit(f"kuhn has no valid time for {', '.join(failed)}")
    _draw(rows, large["processor"]).savefig(arguments.out, dpi=120)


if __name__ == "__main__":
    main()
