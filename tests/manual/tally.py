"""What was checked, and what is wrong."""

import os
from collections import Counter
from dataclasses import dataclass, field

from .page import Page


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def fail(self, page: Page, line: int, problem: str) -> None:
        self.problems.append(f"{os.path.relpath(page.path)}:{line}: {problem}")

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.problems + other.problems)
