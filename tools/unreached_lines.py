"""Sums up an lcov file for tools/coverage, by folder of model/ and properties/."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def read_hits(lcov: Path) -> dict[Path, Counter[int]]:
    hits: dict[Path, Counter[int]] = defaultdict(Counter)
    source = ROOT
    for line in lcov.read_text().splitlines():
        kind, _, value = line.partition(":")
        if kind == "SF":
            # Headers are reached through links.
            source = Path(value).resolve()
        elif kind == "DA" and any(source.is_relative_to(ROOT / f) for f in ("model", "properties")):
            number, count = map(int, value.split(","))
            hits[source.relative_to(ROOT)][number] += count
    return hits


def main(lcov: Path, listing: Path) -> None:
    lines: Counter[str] = Counter()
    reached: Counter[str] = Counter()
    unreached: list[str] = []
    for source, hits in sorted(read_hits(lcov).items()):
        text = (ROOT / source).read_text().splitlines()
        missed = sorted(number for number, count in hits.items() if count == 0)
        unreached += (f"{source}:{number}: {text[number - 1]}\n" for number in missed)
        for folder in ("/".join(source.parent.parts[:2]), "total"):
            lines[folder] += len(hits)
            reached[folder] += len(hits) - len(missed)
    listing.write_text("".join(unreached))
    for folder, count in sorted(lines.items()):
        print(f"{folder:16} {reached[folder]:6} of {count:6} lines  {reached[folder] / count:.1%}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
