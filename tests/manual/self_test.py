"""Shows that the check passes a sound page, and finds each way of breaking it."""

import os
import tempfile
import unittest
from pathlib import Path

from .manual import check_manual
from .tally import Tally

SOUND = """# A page

[Up](../README.md#the-title), `fuzz --runs 5000` and `ghostsim render FILE --view map`.

<!-- file: walk.json -->
```json
{"spaces": {"land": {"grid": [2, 1], "size": [400, 200]}}, "entities": {"ant": {"at": [9, 9]}},
 "steps": [{"assert": {"real": {"ant": "A"}}}]}
```

```sh
for file in *.json; do
    cp "$file" copy.jsonc
done
ghostsim run nowhere.json   # exits 2
ghostsim fuzz --time 15min
```

```text
$ tools/run run copy.jsonc
...
PASS: all ... hold
```

<!-- skip: it is never run -->
```sh
false
```
"""

# What is replaced, by what, and the problem that must follow.
BREAKS = [
    ("../README.md", "../GONE.md", "which is not there"),
    ("#the-title", "#a-title", "no heading #a-title"),
    ("--runs 5000", "--rnus 5000", "exits with 2"),
    ("--view map", "--veiw map", "does not know --veiw"),
    ("ghostsim render", "ghostsim draw", "does not know ghostsim draw"),
    ("fuzz --runs 5000", "tools/gone", "there is no tools/gone"),
    ('"ant": "A"', '"ant": "B"', "shown-scenario.json` exits with 1"),
    ("<!-- file:", "<!-- violates: progress -->\n<!-- file:", "exits with 0, not 1"),
    ("   # exits 2", "", "exits with 2, not 0"),
    ("# exits 2", "# exits 1", "exits with 2, not 1"),
    ("15min", "15min --strategy none", "exits with 2, not 0"),
    ("PASS: all", "PASS: some", "does not print 'PASS: some"),
    ("<!-- skip: it is never run -->", "", "`false` exits with 1"),
    ("ghostsim fuzz --time 15min", "cmake --version", "needs a skip marker"),
]


def check(page: str, readme: str = "# The title\n\n| [Page](docs/page.md) |\n") -> Tally:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name in ("scenarios", "docs/examples", "tools"):
            (root / name).mkdir(parents=True)
        (root / "tools/run").touch(0o755)
        (root / "README.md").write_text(readme)
        (root / "docs/page.md").write_text(page)
        return check_manual(root, Path(os.environ["GHOSTSIM"]))


class SelfTest(unittest.TestCase):
    def test_a_sound_page_passes(self) -> None:
        tally = check(SOUND)
        self.assertEqual(tally.problems, [])
        counts = [tally.counts[name] for name in ("run", "cut", "skipped", "outlines", "scenarios")]
        self.assertEqual(counts, [3, 2, 1, 1, 1])

    def test_each_break_is_found(self) -> None:
        for old, new, problem in BREAKS:
            with self.subTest(problem):
                self.assertIn(problem, "\n".join(check(SOUND.replace(old, new)).problems))

    def test_a_page_must_be_in_the_table(self) -> None:
        tally = check("# A page\n", readme="[Page](docs/page.md)\n")
        self.assertIn("table lacks this page", "\n".join(tally.problems))
