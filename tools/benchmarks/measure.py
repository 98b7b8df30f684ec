"""Runs programs and times them."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cost:
    output: str
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int

    def json(self) -> Any:
        return json.loads(self.output)

    def number(self, index: int) -> float:
        """Of the last line."""
        return float(self.output.splitlines()[-1].split()[index])


class Bench:
    """What every part of the benchmark needs."""

    def __init__(self, program: Path, peers: Path, scratch: Path, repeats: int) -> None:
        self.program = program
        self.peers = peers
        self.scratch = scratch
        self.repeats = repeats

    def run(self, *command: object, statuses: Iterable[int] = (0,)) -> Cost:
        words = [str(word) for word in command]
        peak = self.scratch / "peak"
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.monotonic()
            # A child's own peak of memory would start at that of this process.
            timed = ["time", "--quiet", "--format", "%M", "--output", str(peak), *words]
            child = subprocess.Popen(timed, stdout=output, stderr=errors, cwd=self.scratch)
            _, status, usage = os.wait4(child.pid, 0)
            elapsed = time.monotonic() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if child.returncode not in statuses:
                sys.exit(
                    f"{errors.read()}{output.read()}\n"
                    f"{' '.join(words)} ended with {child.returncode}, so its speed means little."
                )
            cpu_seconds = usage.ru_utime + usage.ru_stime
            return Cost(output.read(), cpu_seconds, elapsed, int(peak.read_text()) * 1024)

    def in_turns(self, commands: Mapping[str, list[object]]) -> dict[str, list[Cost]]:
        """Taking turns spreads the machine's slow moments over all the commands."""
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(self.repeats):
            for name, command in commands.items():
                costs[name].append(self.run(*command))
        return costs


def median(costs: list[Cost], figure: Callable[[Cost], float]) -> float:
    return statistics.median(figure(cost) for cost in costs)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
