"""Finds the commands in a page's blocks and sentences."""

import re
from dataclasses import dataclass, field

from .page import Block
from .terminal import is_complete

STANDS_ALONE = "fuzz|mutants|new|schema"
NEEDS_OPERAND = "run|merge|explore|shrink|compare|sweep|render|check|list"
# Sentences often leave out the program's name.
SHORT_FORM = re.compile(rf"({STANDS_ALONE}|{NEEDS_OPERAND}) ")
WHOLE_CALL = re.compile(rf"ghostsim (({STANDS_ALONE}) |({NEEDS_OPERAND}) [^-])")
PLACEHOLDER = re.compile(r"\b(?:[A-Z][A-Z_]{2,}(?![-\w])|K/)|\.\.\.| \[")
STAND_INS = {r"--protocol NAME\b": "--protocol epoch", r" (N|SEED)\b": " 1"}


@dataclass
class Command:
    line: int
    text: str
    shown_output: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        comment = re.search(r"#.*\bexits (\d+)\s*$", self.text, re.MULTILINE)
        return int(comment[1]) if comment else 0


def commands_in(block: Block) -> list[Command]:
    is_script = block.language in ("sh", "before")
    if not is_script and not (block.language == "text" and block.text.startswith("$ ")):
        return []
    commands: list[Command] = []
    for number, line in enumerate(block.lines, block.line + 1):
        if commands and not commands[-1].shown_output and not is_complete(commands[-1].text):
            commands[-1].text += "\n" + line
        elif is_script:
            if line.strip() and not line.startswith("#"):
                commands.append(Command(number, line))
        elif line.startswith("$ "):
            commands.append(Command(number, line.removeprefix("$ ")))
        else:
            commands[-1].shown_output.append(line)
    return commands


def call_in(code_span: str) -> str | None:
    """The call of the program that a sentence shows, if it is one."""
    call = re.sub(r"^tools/run ", "ghostsim ", code_span)
    if SHORT_FORM.match(call):
        call = "ghostsim " + call
    for placeholder, value in STAND_INS.items():
        call = re.sub(placeholder, value, call)
    return call if re.match(r"ghostsim [a-z]", call) else None


def is_outline(call: str) -> bool:
    """Whether it only names a command and its flags, and leaves the rest to the reader."""
    return not WHOLE_CALL.match(call) or bool(PLACEHOLDER.search(call))
