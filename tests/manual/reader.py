"""Follows one page, as its reader would."""

import json
import os
import re
from pathlib import Path

from .budget import cut_down
from .commands import Command, call_in, commands_in, is_outline
from .page import Block, Page
from .tally import Tally
from .terminal import Terminal

PASS, FAIL, INCONCLUSIVE = 0, 1, 3
VERDICTS = {PASS, FAIL, INCONCLUSIVE}

# A page that forgets its marker must not install anything, or reach another machine.
LEAVES_THE_FOLDER = re.compile(
    r"(?:^|[\s;&|(])(sudo|apt-get|micromamba|conda|pip|npm|cmake|ssh|srun|sbatch|dask|curl|wget)\s"
)
SOURCE_PATH = re.compile(
    r"(?:sim|model|properties|traces|scenarios|tools|api|tests|cmake|\.ci)/[\w/.-]*"
)
SCRIPT = re.compile(r"(?:tools|\.ci)/[\w/.-]*")
STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//.*|/\*[\s\S]*?\*/')


def is_scenario(block: Block) -> bool:
    """A block that has both `spaces` and `steps` counts, even if it is not valid JSON."""
    if block.language not in ("json", "jsonc"):
        return False
    try:
        value = json.loads(STRING_OR_COMMENT.sub(r"\1", block.text))
    except ValueError:
        return '"spaces"' in block.text and '"steps"' in block.text
    return isinstance(value, dict) and "spaces" in value


def occurs(shown_line: str, output: str) -> bool:
    parts = (re.escape(part.strip()) for part in shown_line.split("..."))
    return bool(re.search(".*".join(parts), output))


class Reader:
    def __init__(self, root: Path, page: Page, terminal: Terminal) -> None:
        self.root, self.page, self.terminal = root, page, terminal
        self.tally = Tally()
        self.blocks = [(block, commands_in(block)) for block in page.blocks]
        self.shown = [command.text for _, commands in self.blocks for command in commands]

    def follow(self) -> Tally:
        for block, commands in self.blocks:
            self.follow_block(block, commands)
        # These come last, since a sentence may name a file before a block makes it.
        for line, span in self.page.code_spans():
            self.follow_code_span(line, span)
        return self.tally

    def follow_block(self, block: Block, commands: list[Command]) -> None:
        if "skip" in block.markers:
            self.tally.counts["skipped"] += len(commands) or 1
            return
        if name := block.markers.get("file"):
            self.save(name, block)
        if is_scenario(block):
            self.replay(block)
        for command in commands:
            if block.language == "before":
                self.expect(command, cut_down(command.text), {command.status})
            else:
                self.run(command, {command.status})

    def save(self, name: str, block: Block) -> None:
        path = Path(self.terminal.run("pwd")[1].strip()) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block.text, encoding="utf-8")

    def replay(self, block: Block) -> None:
        self.tally.counts["scenarios"] += 1
        name = block.markers.get("file")
        run_of_it = rf"(ghostsim|tools/run) run {re.escape(name or '')} *(#|$)"
        if name and any(re.match(run_of_it, command) for command in self.shown):
            return  # That command has the verdict.
        self.save("shown-scenario.json", block)
        violated = block.markers.get("violates")
        command = Command(block.line, "ghostsim run shown-scenario.json")
        command.shown_output = [f"Violation of {violated}:"] if violated else []
        self.expect(command, command.text, {FAIL if violated else PASS})

    def follow_code_span(self, line: int, span: str) -> None:
        if call := call_in(span):
            if is_outline(call):
                self.check_against_help(line, call)
            elif not any(shown.startswith(call) for shown in self.shown):
                self.run(Command(line, call), VERDICTS)
        elif (path := SOURCE_PATH.match(span)) and not re.search(r"\bNAME\b", path[0]):
            if not (self.root / path[0]).exists():
                self.tally.fail(self.page, line, f"there is no {path[0]}")
            elif SCRIPT.match(span) and re.match(r" [a-z0-9-]", span[path.end() :]):
                self.run(Command(line, span), VERDICTS)

    def check_against_help(self, line: int, call: str) -> None:
        self.tally.counts["outlines"] += 1
        name = call.split()[1]
        _, usage = self.terminal.run(f"ghostsim {name} --help")
        for word in [f"ghostsim {name}", *re.findall(r"(?<= )--?[a-z][\w-]*", call)]:
            if not re.search(rf"Usage:[\s\S]*(?<![\w-]){word}(?![\w-])", usage):
                self.tally.fail(self.page, line, f"`{call}`: the help does not know {word}")

    def run(self, command: Command, statuses: set[int]) -> None:
        text = command.text
        script = SCRIPT.match(text)
        if script and not os.access(self.root / script[0], os.X_OK):
            self.tally.fail(self.page, command.line, f"there is no script {script[0]}")
        elif text.startswith(tuple(self.page.skipped)):
            self.tally.counts["skipped"] += 1
        elif LEAVES_THE_FOLDER.search(text) or (script and script[0] != "tools/run"):
            self.tally.fail(self.page, command.line, f"`{text}` needs a skip marker")
        elif command.shown_output or (short := cut_down(text)) == text:
            self.tally.counts["run"] += 1
            self.expect(command, text, statuses)
        else:
            self.tally.counts["cut"] += 1
            # A short search may miss a failure, and a short hunt a mutant.
            self.expect(command, short, statuses | {FAIL if " mutants" in text else PASS})

    def expect(self, command: Command, text: str, statuses: set[int]) -> None:
        try:
            status, output = self.terminal.run(text)
        except OSError as error:
            raise SystemExit(f"{self.page.path}:{command.line}: `{text}`: {error}") from error
        missing = [line for line in command.shown_output if not occurs(line, output)]
        if status not in statuses:
            problem = f"exits with {status}, not {' or '.join(map(str, sorted(statuses)))}"
        elif missing:
            problem = f"does not print {missing[0].strip()!r}"
        else:
            return
        self.tally.fail(self.page, command.line, f"`{text}` {problem}:\n{output[-2000:]}")
