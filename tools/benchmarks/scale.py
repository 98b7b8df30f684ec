"""A world of BigWorld's published size, and what ten times as much of anything costs."""

import json
from pathlib import Path

from measure import Bench, median, print_heading, print_row

WALKERS_PER_CELL = 1250
CELL_METRES = (4000, 5000)
MEGABYTE = 1e6


def save(bench: Bench, scenario: dict[str, object]) -> Path:
    path = bench.scratch / f"{len(list(bench.scratch.iterdir()))}.json"
    path.write_text(json.dumps(scenario))
    return path


def crowd(bench: Bench, columns: int, rows: int, seconds: int, clients: int = 0) -> Path:
    size = [columns * CELL_METRES[0], rows * CELL_METRES[1]]
    return save(
        bench,
        {
            "spaces": {"world": {"grid": [columns, rows], "size": size}},
            "crowd": {"count": columns * rows * WALKERS_PER_CELL, "clients": clients},
            "steps": [{"wait": f"{seconds}s"}],
        },
    )


def shuttle(bench: Bench, steps: int) -> Path:
    round_trip = [
        {"offload": {"entity": "hero", "to": "B"}},
        {"wait": "1s"},
        {"offload": {"entity": "hero", "to": "A"}},
        {"wait": "1s"},
    ]
    return save(
        bench,
        {
            "placement": "manual",
            "spaces": {"world": {"cells": {"A": [0, 0, 200, 200], "B": [200, 0, 400, 200]}}},
            "entities": {"hero": {"at": [190, 100]}},
            "steps": round_trip * (steps // len(round_trip)),
        },
    )


def log_of_crowd(bench: Bench, seconds: int) -> Path:
    scenario = crowd(bench, 2, 1, seconds)
    bench.run(bench.program, "run", scenario, "--trace", scenario.with_suffix(".jsonl"))
    return scenario.with_suffix(".jsonl")


def run_large_worlds(bench: Bench, clients_and_seconds: list[tuple[int, int]]) -> None:
    """Each runs once. The time includes set-up, and the hunt for leaks at the end."""
    print_heading("Clients", "Simulated", "Processor time", "Times real time", "Peak memory")
    for clients, seconds in clients_and_seconds:
        cost = bench.run(bench.program, "run", crowd(bench, 10, 8, seconds, clients), "--json")
        simulated = cost.json()["stats"]["simulated_us"] / 1e6
        print_row(
            f"{clients:,}",
            f"{simulated:.1f} s",
            f"{cost.cpu_seconds:.1f} s",
            f"{simulated / cost.cpu_seconds:.3g}",
            f"{cost.peak_bytes / MEGABYTE:,.0f} MB",
        )


def grow_tenfold(bench: Bench) -> None:
    pairs = {
        "10,000 walkers for 15 s": ("run", crowd(bench, 4, 2, 15), crowd(bench, 10, 8, 15)),
        "30 s of 2,500 walkers": ("run", crowd(bench, 2, 1, 30), crowd(bench, 2, 1, 300)),
        "5,000 steps": ("run", shuttle(bench, 5000), shuttle(bench, 50_000)),
        "A log of 2 s of those walkers": ("check", log_of_crowd(bench, 2), log_of_crowd(bench, 20)),
    }
    print_heading("Smaller run", "Its time", "Tenfold", "Ratio", "Its memory", "Tenfold")
    for name, (command, *files) in pairs.items():
        costs = bench.in_turns({str(file): [bench.program, command, file] for file in files})
        small, large = (median(each, lambda cost: cost.cpu_seconds) for each in costs.values())
        print_row(
            name,
            f"{small:.2f} s",
            f"{large:.2f} s",
            f"{large / small:.1f}" + ("" if large <= 12 * small else ", over 12"),
            *(
                f"{median(each, lambda cost: cost.peak_bytes) / MEGABYTE:,.0f} MB"
                for each in costs.values()
            ),
        )
