"""Checks every page of a manual, on all cores."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from .links import check_links
from .page import Page, read_manual
from .reader import Reader
from .tally import Tally
from .terminal import TOOLS_RUN, Terminal


def check_manual(root: Path, program: Path, only: list[Path] | None = None) -> Tally:
    """With `only`, the commands of the other pages are not run."""
    pages = read_manual(root)
    with tempfile.TemporaryDirectory() as folder:
        # Copies, so that no command can write into the repository.
        examples = Path(folder, "examples")
        for name in ("scenarios", "docs/examples"):
            shutil.copytree(root / name, examples / name, ignore=shutil.ignore_patterns("build"))
        (examples / "run").write_text(TOOLS_RUN)
        (examples / "run").chmod(0o755)

        def follow(page: Page) -> Tally:
            scratch = Path(folder, "pages", page.path.relative_to(root))
            with closing(Terminal(scratch, program, examples)) as terminal:
                return Reader(root, page, terminal).follow()

        # The longest first, so that no core is left with one at the end.
        chosen = [page for page in pages if not only or page.path in only]
        chosen.sort(key=lambda page: -len(page.blocks))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            tally = sum(pool.map(follow, chosen), check_links(pages))
    tally.counts["pages"] = len(chosen)
    return tally
