"""Checks relative links, their anchors, and the README's table of pages."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from .page import CODE_SPAN, Page
from .tally import Tally

LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)


def anchors_of(page: Page) -> set[str]:
    """As GitHub makes them."""
    titles = (LINK.sub("", title).strip().lower() for title in HEADING.findall(page.prose))
    slugs = Counter(re.sub(r"[^\w\- ]", "", title).replace(" ", "-") for title in titles)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def links_of(page: Page) -> Iterator[tuple[int, Path, str]]:
    """Each relative link's line, file and anchor."""
    without_code = CODE_SPAN.sub(lambda span: re.sub(".", " ", span[0]), page.prose)
    for link in LINK.finditer(without_code):
        if not re.match(r"\w+:", link[1]):
            file, _, anchor = unquote(link[1]).partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            yield page.line_of(link), target, anchor


def check_links(pages: list[Page]) -> Tally:
    """The first page is the README."""
    tally = Tally()
    anchors = {page.path: anchors_of(page) for page in pages}
    for page in pages:
        for line, target, anchor in links_of(page):
            tally.counts["links"] += 1
            if not target.exists():
                tally.fail(page, line, f"the link leads to {target}, which is not there")
            elif anchor and anchor not in anchors.get(target, ()):
                tally.fail(page, line, f"{target.name} has no heading #{anchor}")

    readme, *others = pages
    lines = readme.prose.splitlines()
    listed = {target for line, target, _ in links_of(readme) if lines[line - 1].startswith("|")}
    for page in others:
        if page.path not in listed:
            tally.fail(page, 1, "the README's table lacks this page")
    return tally
