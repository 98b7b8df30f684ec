"""Real schedulers, workers and drivers, as processes on 127.0.0.1."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
DRIVER = HERE.parents[1] / "tools/dask/ghostsim_dask.py"
GHOSTSIM = os.environ["GHOSTSIM"]
PATIENCE_SECONDS = 30
SOUND = ["--seed", "7", "--runs", "12", "--json"]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]

# The real program behind a gate, so that a test decides what "in mid-campaign" is.
GATED_PROGRAM = """#!/bin/sh
case $2 in --shard=*)
    shard=${2#--shard=} shard=${shard%%/*}
    echo "$shard $$ $PPID" >>%(gates)s/log
    while [ -e %(gates)s/hold-"$shard" ]; do sleep 0.05; done
    if [ -e %(gates)s/instead-"$shard" ]; then . %(gates)s/instead-"$shard"; fi
esac
exec %(program)s "$@"
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def ghostsim(folder, *arguments):
    return subprocess.run([GHOSTSIM, *arguments], cwd=folder, capture_output=True, text=True)


def saved_shards(here):
    return sorted(file.name for file in (here.folder / "state").glob("shard-*"))


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Process:
    """Leads a process group, as a command in a terminal does."""

    def __init__(self, popen, output, errors):
        self.popen, self.pid = popen, popen.pid
        self._output, self._errors = output, errors

    @property
    def output(self):
        return self._output.read_text()

    @property
    def errors(self):
        return self._errors.read_text()

    def wait_until_it_says(self, text):
        wait_for(lambda: text in self.errors or self.popen.poll() is not None)
        assert text in self.errors

    def status(self):
        return self.popen.wait(PATIENCE_SECONDS)

    def press_ctrl_c(self):
        os.killpg(self.pid, signal.SIGINT)

    def kill(self):
        if self.popen.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
            self.popen.wait()


class Processes(contextlib.ExitStack):
    """Ends what it has started."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.count = 0

    def python(self, *arguments, **environment):
        self.count += 1
        output, errors = (self.folder / f"{self.count}.{kind}" for kind in ("out", "err"))
        own = {
            "PYTHONPATH": HERE / "loopback_only",
            "SOCKET_LOG": self.folder / "sockets",
            "DASK_TEMPORARY_DIRECTORY": self.folder,
        }
        inherited = {key: os.environ[key] for key in ("PATH", "GHOSTSIM")}
        with output.open("w") as stdout, errors.open("w") as stderr:
            popen = subprocess.Popen(
                [sys.executable, *map(str, arguments)],
                cwd=self.folder,
                env=inherited | own | environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                process_group=0,
            )
        process = Process(popen, output, errors)
        self.callback(process.kill)
        return process

    def driver(self, *arguments):
        return self.python(DRIVER, "--state", "state", *arguments)

    def scheduler(self):
        file = self.folder / "scheduler.json"
        flags = [*LOOPBACK, "--port", "0", "--scheduler-file", file]
        process = self.python("-m", "distributed.cli.dask_scheduler", *flags)
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        return process, json.loads(file.read_text())["address"]

    def worker(self, scheduler, program):
        # Without a nanny, a killed worker stays dead.
        flags = [*LOOPBACK, "--nthreads", "1", "--no-nanny"]
        path = f"{program.parent}:{os.environ['PATH']}"
        return self.python("-m", "distributed.cli.dask_worker", scheduler, *flags, PATH=path)

    def sockets(self):
        log = self.folder / "sockets"
        return [line.split() for line in log.read_text().splitlines()] if log.exists() else []


class Gates:
    def __init__(self, folder):
        self.folder = folder / "gates"
        self.folder.mkdir()

    def install_program(self, folder, ending=""):
        """Another ending makes another build."""
        folder.mkdir()
        program = folder / "ghostsim"
        names = {"gates": shlex.quote(str(self.folder)), "program": shlex.quote(GHOSTSIM)}
        program.write_text(GATED_PROGRAM % names + ending)
        program.chmod(0o755)
        return program

    def reset(self):
        for file in self.folder.iterdir():
            file.unlink()
        (self.folder / "log").touch()

    def hold(self, *shards):
        for shard in shards:
            (self.folder / f"hold-{shard}").touch()

    def release(self, *shards):
        for shard in shards:
            (self.folder / f"hold-{shard}").unlink()

    def replace(self, shard, command):
        (self.folder / f"instead-{shard}").write_text(command)

    def starts(self):
        """The shard, its process and its worker's, for each attempt so far."""
        lines = (self.folder / "log").read_text().splitlines()
        return [tuple(map(int, line.split())) for line in lines]

    def started_shards(self):
        return sorted(shard for shard, _, _ in self.starts())

    def wait_for_start(self, shard):
        _, process, worker = wait_for(lambda: [s for s in self.starts() if s[0] == shard])[-1]
        return psutil.Process(process), worker


class Cluster:
    def __init__(self, processes):
        self.processes = processes
        self.gates = Gates(processes.folder)
        self.program = self.gates.install_program(processes.folder / "bin")
        _, self.address = processes.scheduler()
        self.workers = []
        self.flags = ["--scheduler", self.address, "--program", self.program]

    def have_two_workers(self):
        self.workers = [worker for worker in self.workers if worker.popen.poll() is None]
        while len(self.workers) < 2:
            self.workers.append(self.processes.worker(self.address, self.program))
        for worker in self.workers:
            worker.wait_until_it_says("Registered to")
