#!/usr/bin/env python3
"""Checks the links and anchors of the Markdown files, and the pages that the code names.

It also finds pages that the README does not list, and images that no page shows. Links to other
sites are not followed.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"`[^`]*`")
HEADING = re.compile(r"^#+ +(.+)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")
MENTION = re.compile(r"(docs/[\w-]+\.md(?:#[\w-]+)?)")


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """Without the matches, and with every line in its place."""
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    headings = HEADING.findall(blanked(FENCED, page.read_text()))
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def links_of(file: Path) -> Iterator[tuple[int, Path, str]]:
    """The line, the target and the anchor of each."""
    text = file.read_text(errors="replace")
    pattern, folder = MENTION, ROOT
    if file.suffix == ".md":
        text = blanked(INLINE_CODE, blanked(FENCED, text))
        pattern, folder = LINK, file.parent
    for found in pattern.finditer(text):
        name, _, anchor = found[1].partition("#")
        target = (folder / name).resolve() if name else file
        yield text.count("\n", 0, found.start()) + 1, target, anchor


def faults(files: list[Path]) -> Iterator[str]:
    linked = set()
    for file in files:
        for line, target, anchor in links_of(file):
            place = f"{file.relative_to(ROOT)}:{line}"
            if not target.exists():
                yield f"{place}: there is no {target.name}"
            elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
                yield f"{place}: {target.name} has no heading for #{anchor}"
            if file == ROOT / "README.md" or target.suffix != ".md":
                linked.add(target)
    for file in files:
        if file.is_relative_to(ROOT / "docs") and file not in linked:
            who = "the README does not link" if file.suffix == ".md" else "no page links"
            yield f"{file.relative_to(ROOT)}: {who} to it"


def main() -> int:
    names = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":!tests/fixtures"],
        cwd=ROOT,
        text=True,
    )
    found = list(faults([ROOT / name for name in names.split("\0") if (ROOT / name).is_file()]))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
