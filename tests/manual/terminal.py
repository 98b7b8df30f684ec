"""A bash that keeps its folder and variables between commands, as a reader's does."""

import os
import select
import shlex
import signal
import subprocess
from pathlib import Path

PATIENCE_S = 120

TOOLS_RUN = """#!/bin/bash
(($# > 0)) || set -- run scenarios/library/basics/border_crossing.json
exec -a "$0" ghostsim "$@"
"""


def is_complete(command: str) -> bool:
    """Whether bash would run it, rather than wait for another line."""
    parsed = subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True)
    return not (parsed.stderr or command.endswith("\\"))


class Terminal:
    def __init__(self, scratch: Path, program: Path, examples: Path) -> None:
        """`examples` has the copies of scenarios/ and docs/examples/."""
        self.script, self.output = scratch / "command", scratch / "output"
        self.folder = scratch / "work"
        for folder in (scratch / "bin", self.folder / "tools", self.folder / "docs"):
            folder.mkdir(parents=True)
        (scratch / "bin/ghostsim").symlink_to(program)
        for name in ("scenarios", "docs/examples"):
            (self.folder / name).symlink_to(examples / name)
        (self.folder / "tools/run").symlink_to(examples / "run")
        self.bash = subprocess.Popen(
            ["bash"],
            cwd=self.folder,
            # Nothing else is inherited, so a page cannot write to a real CI job's summary.
            env={"PATH": f"{scratch}/bin:{os.environ['PATH']}", "HOME": str(scratch)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, command: str) -> tuple[int, str]:
        """The exit status, and both streams. Raises OSError if the shell hangs or ends."""
        self.script.write_text(command + "\n", encoding="utf-8")
        self.output.write_text("")
        script, output = shlex.quote(str(self.script)), shlex.quote(str(self.output))
        print(f"source {script} </dev/null >>{output} 2>&1; echo $?", file=self.bash.stdin)
        self.bash.stdin.flush()
        if not select.select([self.bash.stdout], [], [], PATIENCE_S)[0]:
            raise TimeoutError(f"it has not ended after {PATIENCE_S} s")
        if not (status := self.bash.stdout.readline()):
            raise BrokenPipeError("it ends the shell")
        return int(status), self.output.read_text(encoding="utf-8", errors="replace")

    def close(self) -> None:
        os.killpg(self.bash.pid, signal.SIGKILL)
        self.bash.communicate()
