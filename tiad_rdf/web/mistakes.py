"""Saying plainly what is wrong with a query. Oxigraph lists every token that its grammar would have taken."""

import re

from tiad_rdf.rdf.sparql import skeleton
from tiad_rdf.rdf.vocab import PREFIXES

_PLACE = re.compile(r"error at (\d+):(\d+)")
# Among the expected tokens, the parser's own findings are the only ones that read as sentences.
_FINDING = re.compile(r"(?:expected|one of|,)\s([A-Z][A-Za-z]*(?:\s[\w*()/-]+){2,})(?=,|$)")
_PREFIXED = re.compile(r"(?<![\w.:?$-])([^\W\d_][\w.-]*|):")
_DECLARED = re.compile(r"\bPREFIX\s+([\w.-]*):", re.IGNORECASE)
_EXCERPT = 30


def place_of(error: SyntaxError) -> tuple[int, int]:
    """Return the line and column where the parser gave up, or zeros."""
    found = _PLACE.search(str(error))
    return (int(found[1]), int(found[2])) if found else (0, 0)


def explained(query: str, error: SyntaxError) -> str:
    line, column = place_of(error)
    if not line:
        return str(error)
    lines = query.split("\n")
    text = lines[line - 1] if line <= len(lines) else ""
    before, after = text[: column - 1], text[column - 1 :]
    findings = [" ".join(finding.split()) for finding in _FINDING.findall(str(error))]
    bare = skeleton(query)
    known = {"_", *PREFIXES, *_DECLARED.findall(bare)}
    if unknown := [name for name in _PREFIXED.findall(bare) if name not in known]:
        cause = (
            f"The prefix {unknown[0]}: is not declared. Add a line PREFIX {unknown[0]}: <its namespace>, "
            f"or use one of {', '.join(PREFIXES)}"
        )
    elif findings:
        cause = findings[0]
    elif not (after + "".join(lines[line:])).strip():
        cause = "The query ends before it is complete, or its last part is not SPARQL"
    else:
        near = " ".join(f"{before[-_EXCERPT:]}{after[:_EXCERPT]}".split())
        cause = f"This is not SPARQL, at or just before “{near}”"
    return f"error at {line}:{column}. {cause}."
