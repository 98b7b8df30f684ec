"""A campaign as a value that any machine can run, and the ways in which it can stop."""

import hashlib
import sys
from dataclasses import dataclass
from enum import IntEnum


class Status(IntEnum):
    """The exit statuses of ghostsim."""

    PASS = 0
    FAIL = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3
    BUG = 70


class Stop(Exception):
    def __init__(self, message: str, status: Status = Status.BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Campaign:
    build: str
    shards: int
    # Of `ghostsim fuzz`. They name no file but those below, so no file system has to be shared.
    arguments: list[str]
    files: dict[str, bytes]


def build_of(program: str) -> str:
    with open(program, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def say(message: str) -> None:
    """Standard output is left to the result."""
    print(message, file=sys.stderr, flush=True)
