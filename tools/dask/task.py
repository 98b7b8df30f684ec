"""What a worker does. The code travels with each task, so a worker needs only Dask and ghostsim."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Literal, TypedDict

import distributed

from campaign import Campaign, Status, build_of

# "unfit" blames the worker, and "broken" only this attempt.
Kind = Literal["result", "unfit", "broken", "bug"]


class Outcome(TypedDict):
    worker: str
    kind: Kind
    # The shard's JSON, or else the reason why there is none.
    text: str


def run_shard(campaign: Campaign, program: str, index: int) -> Outcome:
    """Leaves nothing behind and returns the same each time, since Dask may run a task again."""
    worker = distributed.get_worker()
    try:
        kind, text = attempt(campaign, program, index, worker)
    except OSError as error:
        kind, text = "unfit", f"it cannot run {program}: {error}"
    return {"worker": worker.address, "kind": kind, "text": text}


def attempt(
    campaign: Campaign, name: str, index: int, worker: distributed.Worker
) -> tuple[Kind, str]:
    found = shutil.which(name)
    if found is None:
        return "unfit", f"it has no program {name}; see --worker-program"
    program = str(Path(found).absolute())
    # Each task checks, since workers join late and programs get replaced.
    if (build := build_of(program)) != campaign.build:
        return "unfit", (
            f"its {program} is a different build, {build[:12]} and not {campaign.build[:12]}"
        )

    # One thread, which is what Dask has set aside for a task.
    flags = [f"--shard={index}/{campaign.shards}", "--jobs=1", "--json"]
    with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
        for file, content in campaign.files.items():
            Path(folder, file).write_bytes(content)
        ended = run_while_wanted([program, "fuzz", *flags, *campaign.arguments], folder, worker)
    return judge(ended)


def run_while_wanted(
    command: list[str], folder: str, worker: distributed.Worker
) -> subprocess.CompletedProcess[str]:
    """Dask cannot interrupt a task, and a shard would keep its core for minutes after Ctrl-C."""
    task = worker.state.tasks.get(worker.get_current_task())
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        while True:
            try:
                output, errors = process.communicate(timeout=0.1)
                return subprocess.CompletedProcess(command, process.returncode, output, errors)
            except subprocess.TimeoutExpired:
                is_closing = worker.status.name in ("closing", "closed", "failed")
                if is_closing or task is None or task.state == "cancelled":
                    process.kill()


def judge(ended: subprocess.CompletedProcess[str]) -> tuple[Kind, str]:
    status = ended.returncode
    last_words = "\n".join(ended.stderr.splitlines()[-3:])
    if status < 0:
        return "broken", f"ghostsim was killed by signal {-status}"
    if status == Status.BUG:
        return "bug", last_words
    if status not in (Status.PASS, Status.FAIL, Status.INCONCLUSIVE):
        # The driver has tried these arguments, so the fault is the host's: a library, or its disk.
        return "unfit", f"ghostsim exits with {status} there: {last_words}"
    try:
        # After a signal, ghostsim reports the runs so far, and may well call them a failure.
        if json.loads(ended.stdout)["shard"]["interrupted"]:
            return "broken", "ghostsim was interrupted"
    except (ValueError, KeyError, TypeError):
        return "broken", f"ghostsim exited with {status} and no result: {last_words}"
    return "result", ended.stdout
