"""The table of ratios, and the machine that they come from."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Row:
    """The ratio `measured / baseline`. Without a bound, it is there for information."""

    title: str
    measured: float
    baseline: float
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None

    def cells(self) -> list[str]:
        ratio = self.measured / self.baseline
        target, is_met = "", None
        if self.at_most is not None:
            target, is_met = f"≤ {self.at_most:g}", ratio <= self.at_most
        elif self.at_least is not None:
            target, is_met = f"≥ {self.at_least:g}", ratio >= self.at_least
        figures = f"{_short(self.measured)} / {_short(self.baseline)} {self.unit}"
        verdict = {True: "yes", False: "**no**", None: ""}[is_met]
        return [self.title, figures, f"{ratio:.2f}", target, verdict]


def render(rows: list[Row]) -> str:
    head = ["Comparison", "Figures", "Ratio", "Target", "Met"]
    lines = [head, ["---"] * len(head), *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def describe_machine(jobs: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Linux {platform.release()}; "
        f"load average {os.getloadavg()[0]:.1f} before the run. "
        f"Processes for each tool: {jobs}, with one BLAS thread each."
    )


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"
