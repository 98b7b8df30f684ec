"""ghostsim beside ns-3 and SPIN, and on two cores beside one."""

import sys

from measure import Bench, Cost, median, print_heading, print_row

DELIVERIES = 10_000_000
FUZZ_RUNS = 4000
# As tools/bench compiles the Promela model.
RESOURCE_MANAGERS = 9


def print_ratio(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    ratio = ours / theirs
    print_row(
        work,
        f"{ours:,.0f}",
        f"{peer}: {theirs:,.0f}",
        f"{ratio:.2f}" if ratio > 0.5 else f"{ratio:.3f}",
        f"{target:g}" + ("" if ratio >= target else ", missed"),
    )


def delivery_rate(cost: Cost) -> float:
    return cost.number(0) / cost.number(1)


def pass_tokens(bench: Bench, nodes: int, target: float) -> float:
    """Returns the rate of ns-3."""
    costs = bench.in_turns(
        {
            "ours": [bench.peers / "token_passing", nodes, DELIVERIES],
            "ns-3": [bench.peers / "token_passing_ns3", nodes, DELIVERIES],
        }
    )
    theirs = median(costs["ns-3"], delivery_rate)
    ours = median(costs["ours"], delivery_rate)
    fastest = costs["ns-3"][0].output.split()[2]
    print_ratio(f"Tokens passed, {nodes:,} nodes", ours, f"ns-3 ({fastest})", theirs, target)
    return theirs


def on_one_and_two_cores(bench: Bench, count: str, *arguments: object) -> tuple[float, float]:
    costs = bench.in_turns(
        {jobs: [bench.program, *arguments, "--json", "--jobs", jobs] for jobs in ("1", "2")}
    )
    one, two = (
        median(each, lambda cost: cost.json()["stats"][count] / cost.wall_seconds)
        for each in costs.values()
    )
    return one, two


def commit_in_two_phases(bench: Bench) -> float:
    """Returns SPIN's rate of transitions."""
    costs = bench.in_turns(
        {
            "ours": [bench.peers / "two_phase_commit", RESOURCE_MANAGERS, 1],
            "SPIN": [bench.peers / "pan", "-w24", "-m1000"],
        }
    )
    states = costs["ours"][0].number(0)
    if costs["SPIN"][0].number(0) != states:
        sys.exit(f"{costs['SPIN'][0].output}\nghostsim found {states:.0f} states.")
    ours, theirs = (median(each, lambda cost: states / cost.cpu_seconds) for each in costs.values())
    print_ratio(f"States of two-phase commit, {states:,.0f} in all", ours, "SPIN", theirs, 2)
    ours, theirs = (median(each, lambda cost: cost.peak_bytes / states) for each in costs.values())
    print_row(
        "Peak bytes for each of those states",
        f"{ours:.1f}",
        f"SPIN: {theirs:.1f}",
        f"{ours / theirs:.2f}",
        "32 bytes" + ("" if ours <= 32 else ", missed"),
    )
    return median(costs["SPIN"], lambda cost: cost.number(1) / cost.cpu_seconds)


def compare_with_peers(bench: Bench) -> None:
    print_heading("Work", "Each second", "Peer", "Ratio", "Target")
    ns3_rate = pass_tokens(bench, 16, 2)
    pass_tokens(bench, 1024, 3)
    one, two = on_one_and_two_cores(bench, "messages", "fuzz", "--seed", 1, "--runs", FUZZ_RUNS)
    print_ratio("Work messages of `fuzz`", one, "ns-3, 16 nodes", ns3_rate, 0.1)
    print_ratio("The same on two cores", two, "one core", one, 1.8)
    spin_rate = commit_in_two_phases(bench)
    one, two = on_one_and_two_cores(bench, "transitions", "explore", "three_apps", "--actions", 5)
    print_ratio("Transitions of `explore`", one, "SPIN, two-phase commit", spin_rate, 0.1)
    print_ratio("The same on two cores", two, "one core", one, 1.5)
