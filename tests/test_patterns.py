"""Regular expressions must mean the same in every Python that we support."""

import re
from pathlib import Path

import tiad_rdf

POSSESSIVE_GROUP_END = re.compile(r"(?<![\\(])\)(?:[*+?]|\{[\d,]+\})\+")


def group_before(line, end):
    depth = 0
    for bracket in reversed(list(re.finditer(r"(?<!\\)[()]", line[: end + 1]))):
        depth += 1 if bracket[0] == ")" else -1
        if not depth:
            return line[bracket.start() : end + 1]
    return line


def test_a_group_that_repeats_possessively_is_atomic():
    """Before 3.11.5, as in Debian 12, `(?:a|bc)*+` goes on from where its last try failed (gh-106052)."""
    sources = (path.read_text("utf-8") for path in Path(tiad_rdf.__file__).parent.rglob("*.py"))
    lines = [line for source in sources for line in source.splitlines()]
    groups = [
        group_before(line, end.start()) for line in lines for end in POSSESSIVE_GROUP_END.finditer(line)
    ]
    assert groups
    assert [group for group in groups if not group.startswith("(?>")] == []
