#!/usr/bin/env python3
"""Runs a `ghostsim fuzz` campaign on a Dask cluster. The same command again resumes it."""

import argparse
import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from campaign import Campaign, Status, Stop, build_of, say
from state import State

# As Shard::block_runs. A run of these strategies learns from the earlier ones of its block.
BLOCK_RUNS = 25_000
LEARNING_STRATEGIES = ("mix", "guided")
# The files of all shards must fit on the command line of `merge`.
SHARDS_MAX = 10_000

# Passed on unread, for ghostsim to judge. Each has the name of its value.
FUZZ_FLAGS = {"strategy": "NAME", "protocol": "NAME", "profile": "NAME"}
FUZZ_LISTS = {"faults": "KINDS", "mutant": "ID", "set": "KEY=VALUE"}
MERGE_FLAGS = {"out": "DIR", "junit": "FILE", "summary": "FILE", "save-known": "FILE"}
MERGE_SWITCHES = ("json", "require-probes")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def address(text: str) -> str:
    match = re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d+)", text)
    if match is None or not 0 < int(match["port"]) < 2**16:
        raise argparse.ArgumentTypeError(f'"{text}" is not an address such as tcp://HOST:8786')
    return text


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        usage="%(prog)s --seed N --runs N --state DIR [OPTION...] [SCENARIO]",
        epilog="Exit status: 0 pass, 1 fail, 2 bad input or usage, 3 inconclusive, 70 a bug.",
        allow_abbrev=False,
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--scheduler", type=address, metavar="ADDRESS", help="use that cluster, not a local one"
    )
    where.add_argument(
        "--workers", type=count, metavar="N", help="of the local cluster; by default one a core"
    )
    parser.add_argument(
        "--state", type=Path, required=True, metavar="DIR", help="keeps the finished shards"
    )
    parser.add_argument(
        "--shards", type=count, metavar="N", help=f"by default one for each {BLOCK_RUNS} runs"
    )
    parser.add_argument(
        "--program",
        default=os.environ.get("GHOSTSIM", "ghostsim"),
        metavar="FILE",
        help="ghostsim here; by default $GHOSTSIM, or else the one on PATH",
    )
    parser.add_argument(
        "--worker-program", metavar="FILE", help="ghostsim on the workers; by default as here"
    )
    parser.add_argument(
        "--timeout",
        type=count,
        default=30,
        metavar="SECONDS",
        help="for an unreachable scheduler, or while every worker is refused; by default 30",
    )

    fuzz = parser.add_argument_group("as for `ghostsim fuzz`")
    fuzz.add_argument("scenario", nargs="?", metavar="SCENARIO")
    fuzz.add_argument("--seed", required=True, metavar="N")
    fuzz.add_argument("--runs", type=count, required=True, metavar="N")
    for flag, value in FUZZ_FLAGS.items():
        fuzz.add_argument(f"--{flag}", metavar=value)
    for flag, value in (FUZZ_LISTS | {"known": "FILE", "config": "FILE"}).items():
        fuzz.add_argument(f"--{flag}", action="append", default=[], metavar=value)

    merge = parser.add_argument_group("as for `ghostsim merge`")
    for flag, value in MERGE_FLAGS.items():
        merge.add_argument(f"--{flag}", dest=flag, metavar=value)
    for flag in MERGE_SWITCHES:
        merge.add_argument(f"--{flag}", dest=flag, action="store_true")

    options = parser.parse_args()
    options.shards = options.shards or min(-(-options.runs // BLOCK_RUNS), SHARDS_MAX)
    if options.shards > min(options.runs, SHARDS_MAX):
        parser.error(f"--shards may be neither above --runs nor above {SHARDS_MAX}")
    return options


def flags_of(options: argparse.Namespace, *names: str) -> list[str]:
    flags: list[str] = []
    for name in names:
        match getattr(options, name):
            case True:
                flags.append(f"--{name}")
            case str(value):
                flags += [f"--{name}", value]
            case list(values):
                flags += [word for value in values for word in (f"--{name}", value)]
    return flags


def find_program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise Stop(f'There is no program "{name}". Name ghostsim with --program or GHOSTSIM.')
    return os.path.abspath(found)


def try_one_run(program: str, options: argparse.Namespace) -> list[dict[str, Any]]:
    """Has ghostsim judge the input before any worker sees it. Returns what it read of --config."""
    arguments = flags_of(options, "seed", *FUZZ_FLAGS, *FUZZ_LISTS, "known", "config")
    if options.scenario is not None:
        arguments += ["--", options.scenario]
    with tempfile.TemporaryDirectory() as folder:
        trial = subprocess.run(
            [program, "fuzz", "--runs=1", "--jobs=1", "--json", f"--out={folder}", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if trial.returncode not in (Status.PASS, Status.FAIL):
        raise Stop(
            trial.stderr.strip() or f"{program} exited with {trial.returncode}.",
            Status.BUG if trial.returncode == Status.BUG else Status.BAD_INPUT,
        )
    try:
        return list(json.loads(trial.stdout).get("config", []))
    except (ValueError, AttributeError):
        raise Stop(f"{program} does not answer as ghostsim does.") from None


def plan_campaign(program: str, options: argparse.Namespace) -> Campaign:
    arguments = ["--runs", str(options.runs), *flags_of(options, "seed")]
    # An engine's XML has parents elsewhere, and passwords. Only the values in use travel.
    for engine_file in try_one_run(program, options):
        if engine_file["protocol"] and not options.protocol and "--protocol" not in arguments:
            arguments += ["--protocol", engine_file["protocol"]]
        for used in engine_file["used"]:
            arguments += ["--set", f"config.{used['option']}={json.dumps(used['value'])}"]
    arguments += flags_of(options, *FUZZ_FLAGS, *FUZZ_LISTS)

    files: dict[str, bytes] = {}

    def packed(name: str, name_there: str) -> str:
        if not os.path.exists(name):
            return name  # It is bundled, or the trial would have failed.
        files[name_there] = Path(name).read_bytes()
        return name_there

    for number, known in enumerate(options.known, 1):
        arguments += ["--known", packed(known, f"known-{number}.jsonc")]
    if options.scenario is not None:
        arguments.append(packed(options.scenario, "scenario.json"))
    return Campaign(build_of(program), options.shards, arguments, files)


def mention_repeated_runs(options: argparse.Namespace) -> None:
    is_learning = (options.strategy or "mix") in LEARNING_STRATEGIES
    if is_learning and options.shards > 1 and options.runs % (options.shards * BLOCK_RUNS) != 0:
        say(
            f"Shards that begin inside a block of {BLOCK_RUNS:,} runs repeat its earlier runs. "
            "Whole blocks for each shard avoid that."
        )


def run_on_cluster(
    campaign: Campaign, state: State, program: str, options: argparse.Namespace
) -> None:
    if importlib.util.find_spec("distributed") is None:
        environment = Path(__file__).resolve().with_name("environment.yml")
        raise Stop(f"This needs Dask's `distributed`: micromamba create --file {environment}")
    # Not at the top, so that help and bad input get their answer at once, and without Dask.
    from cluster import run_missing_shards

    # A bare name is left for each worker to find on its own PATH.
    there = options.worker_program or (program if os.sep in options.program else options.program)
    run_missing_shards(campaign, state, there, options.scheduler, options.workers, options.timeout)


def merge(program: str, state: State, options: argparse.Namespace) -> int:
    flags = flags_of(options, *MERGE_FLAGS, *MERGE_SWITCHES)
    files = [str(state.file_of(index)) for index in sorted(state.done)]
    # In a group of its own it gets each Ctrl-C once, from here. A second would make it quit.
    with subprocess.Popen([program, "merge", *flags, "--", *files], process_group=0) as process:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: process.send_signal(number))
    return process.returncode if process.returncode >= 0 else Status.INCONCLUSIVE


def drive(options: argparse.Namespace) -> int:
    program = find_program(options.program)
    campaign = plan_campaign(program, options)
    state = State(options.state, campaign)
    say(f"Build {campaign.build[:12]}; {len(state.missing())} of {state.shards} shards to run")
    if state.missing():
        mention_repeated_runs(options)
        try:
            run_on_cluster(campaign, state, program, options)
        except KeyboardInterrupt:
            say("Interrupted.")
        except Stop as stop:
            if stop.status != Status.INCONCLUSIVE:
                raise
            say(str(stop))
    if state.missing():
        say(f"{len(state.done)} of {state.shards} shards are done. The same command resumes.")
    if not state.done:
        return Status.INCONCLUSIVE
    if build_of(program) != campaign.build:
        raise Stop(f"{program} has changed since the campaign began; the merge needs that build.")
    return merge(program, state, options)


def main() -> int:
    options = parse_options()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        return drive(options)
    except KeyboardInterrupt:
        say("Interrupted.")
        return Status.INCONCLUSIVE
    except Stop as stop:
        say(str(stop))
        return stop.status
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return Status.BAD_INPUT
    except Exception:
        # Python's own status, 1, would read as a violation.
        traceback.print_exc()
        return Status.BUG


if __name__ == "__main__":
    sys.exit(main())
