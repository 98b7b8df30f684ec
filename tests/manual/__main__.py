"""python3 -m manual PROGRAM [PAGE...]"""

import sys
from pathlib import Path

from .manual import check_manual

program, *only = (Path(argument).resolve() for argument in sys.argv[1:])
tally = check_manual(Path(__file__).resolve().parents[2], program, only)
for problem in tally.problems:
    print(problem, end="\n\n")
counts = tally.counts
print(
    f"{counts['pages']} pages: {counts['run']} commands run as written, {counts['cut']} cut down, "
    f"{counts['skipped']} skipped and {counts['outlines']} outlines checked against --help; "
    f"{counts['scenarios']} scenarios; {counts['links']} links"
)
print(f"FAIL: {len(tally.problems)} wrong" if tally.problems else "PASS: the manual holds")
sys.exit(1 if tally.problems else 0)
