"""Results as Markdown and as JSON."""

import json
import os
import platform
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RESULTS_FOLDER = ROOT / "build" / "peers"
DOCS_FOLDER = ROOT / "docs"
PACKAGES = {"kuhn", "numpy", "torch", "scipy", "lap", "lapcpp", "laprust", "pot", "torchmatch"}


def format_seconds(seconds: float) -> str:
    for unit, scale in (("us", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def format_ratio(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 3 else f"{ratio:.1f}x"


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print()
    print_row(cells)
    print("|---" * len(cells) + "|")


def _processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def write_json(folder: Path, suite: str, seed: int, rows: list[dict[str, Any]]) -> None:
    versions = {d.name: d.version for d in metadata.distributions() if d.name.lower() in PACKAGES}
    context = {"processor": _processor(), "cores": os.cpu_count(), "versions": versions}
    folder.mkdir(parents=True, exist_ok=True)
    document = {"suite": suite, "seed": seed, **context, "rows": rows}
    (folder / f"{suite}.json").write_text(json.dumps(document, indent=1) + "\n")
