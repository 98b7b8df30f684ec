"""Seconds to catch each mutant, which show whether speed has cost the search any power."""

from pathlib import Path

from measure import Bench, print_heading, print_row

RUNS_MAX = 10_000


def hunt(bench: Bench, program: Path, mutant: str) -> tuple[str, float]:
    cost = bench.run(
        *(program, "mutants", "--mutant", mutant, "--runs", RUNS_MAX),
        *("--seeds", 1, "--shrink", 0, "--jobs", 1, "--json"),
        statuses=(0, 1),
    )
    result = cost.json()["mutants"][0]
    is_caught = result["status"] == "caught"
    runs = f"{result['strategies']['mix']['median_runs']:,}" if is_caught else result["status"]
    return runs, cost.cpu_seconds


def hunt_every_mutant(bench: Bench, baseline: Path | None) -> None:
    programs = {"": bench.program} | ({", baseline": baseline} if baseline else {})
    print_heading("Mutant", *(title + name for name in programs for title in ("Runs", "Seconds")))
    totals = [0.0] * len(programs)
    for line in bench.run(bench.program, "list", "mutants").output.splitlines()[1:]:
        cells = [line.split()[0]]
        for index, program in enumerate(programs.values()):
            runs, seconds = hunt(bench, program, cells[0])
            totals[index] += seconds
            cells += [runs, f"{seconds:.2f}"]
        print_row(*cells)
    print_row("All", *(cell for total in totals for cell in ("", f"{total:.0f}")))
