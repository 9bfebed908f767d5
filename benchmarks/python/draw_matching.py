"""Draws the optimal matching of a clustered 2-D point cloud onto a disc."""

import argparse
from pathlib import Path

import kuhn
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection

from report import DOCS_FOLDER

POINTS = 900


def _sunflower(count: int) -> np.ndarray:
    """Points that fill the unit disc evenly."""
    steps = np.arange(count) + 0.5
    angles = steps * np.pi * (3 - np.sqrt(5))
    return np.sqrt(steps / count)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=DOCS_FOLDER / "matching.png")
    out = parser.parse_args().out

    rng = np.random.default_rng(3)
    centres = np.array([[-0.5, 0.35], [0.1, 0.55], [0.55, -0.1], [-0.15, -0.5], [-0.05, 0.05]])
    cluster = rng.choice(len(centres), POINTS, p=[0.3, 0.12, 0.25, 0.2, 0.13])
    cloud, disc = rng.normal(centres[cluster], 0.075), _sunflower(POINTS)
    result = kuhn.match_points(cloud, disc, metric="sqeuclidean")
    result.check()
    partners = disc[result.col_of_row]

    colours = np.array(["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00"])[cluster]
    figure, panels = plt.subplots(1, 3, figsize=(10.5, 3.8), layout="constrained")
    panels[0].scatter(*disc.T, s=5, color="#cccccc")
    panels[0].scatter(*cloud.T, s=5, color=colours)
    segments = np.stack([cloud, partners], axis=1)
    panels[1].add_collection(LineCollection(segments, colors=colours, linewidths=0.4))
    panels[2].scatter(*partners.T, s=22, color=colours)
    titles = (f"Two clouds of {POINTS} points", "The optimal pairs", "Each point at its partner")
    for panel, title in zip(panels, titles, strict=True):
        panel.set(title=title, aspect="equal", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
        panel.set_axis_off()
    figure.savefig(out, dpi=100)


if __name__ == "__main__":
    main()
