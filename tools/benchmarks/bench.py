"""Prints the tables of docs/performance.md. tools/bench builds what it runs."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from hunts import hunt_every_mutant
from measure import Bench
from scale import grow_tenfold, run_large_worlds
from speed import compare_with_peers

USUAL_PARTS = ["peers", "world", "tenfold"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench", description="Measures ghostsim.")
    parts: dict[str, Callable[[Bench], None]] = {
        "peers": compare_with_peers,
        "world": lambda bench: run_large_worlds(bench, [(0, 60)]),
        "tenfold": grow_tenfold,
        "clients": lambda bench: run_large_worlds(bench, [(10_000, 2), (100_000, 2)]),
        "mutants": lambda bench: hunt_every_mutant(bench, arguments.baseline),
    }
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"any of {', '.join(parts)}; by default {', '.join(USUAL_PARTS)}",
    )
    parser.add_argument("--repeats", type=int, default=3, help="of which the median counts")
    parser.add_argument(
        "--baseline",
        type=lambda text: Path(text).resolve(),
        metavar="PROGRAM",
        help="another ghostsim, which hunts each mutant too",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    if arguments.repeats < 1:
        parser.error("--repeats is at least 1")
    if arguments.baseline and not arguments.baseline.is_file():
        parser.error(f"{arguments.baseline} is not a program")

    program = Path(os.environ["GHOSTSIM"])
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(program, program.parent / "tools/peers", Path(scratch), arguments.repeats)
        for part in arguments.parts or USUAL_PARTS:
            parts[part](bench)


if __name__ == "__main__":
    main()
