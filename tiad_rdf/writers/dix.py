"""An Apertium bilingual dictionary, for `lt-comp`."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from tiad_rdf.model.analyses import GROUP, Analysis, usual_tags
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Evidence, Run
from tiad_rdf.model.words import Translation
from tiad_rdf.writers.credits import credit_lines, standing

# An sdef's name is an XML ID.
_NOT_IN_NAME = re.compile(r"^(?=[\d.-])|[^\w.-]")
_SECOND_HYPHEN = re.compile("(?<=-)-")
"""No XML comment may hold two hyphens in a row."""


class DixEntry(NamedTuple):
    """One `<e>` element."""

    left: Analysis
    right: Analysis
    forms: tuple[str, str]
    """The two words' written forms, which tell a `#` of their own from the start of a group."""
    comment: str
    direction: str = ""
    ignored: bool = False

    @property
    def tags(self) -> list[str]:
        return [_name(tag) for tag in self.left.tags + self.right.tags]

    @property
    def xml(self) -> str:
        attributes = {"r": self.direction, "i": "yes" if self.ignored else "", "c": self.comment}
        stated = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items() if value)
        left_form, right_form = self.forms
        left, right = _side(self.left, left_form), _side(self.right, right_form)
        return f"<e{stated}><p><l>{left}</l><r>{right}</r></p></e>"


def write_dix(run: Run, file: IO[bytes]) -> None:
    """Write one entry for each pair. Its comment gives the confidence, and says if a person checked it."""
    evidence = run.evidence()
    entries = [_entry(row, evidence) for row in run.pairs()]
    tags = {tag for entry in entries for tag in entry.tags}
    notice = [*credit_lines(run), "An entry is a guess unless its comment says that it is checked."]
    file.write(document(tags, (entry.xml for entry in entries), notice).encode())


def document(tags: Iterable[str], lines: Iterable[str], notice: Iterable[str] = ()) -> str:
    """Return a whole dictionary with some lines in its one section, under the lines of a notice."""
    definitions = [f"    {line}" for line in sdefs(tags)]
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            "<dictionary>",
            *(f"  <!-- {_SECOND_HYPHEN.sub('‐', normal_form(line))} -->" for line in notice),
            "  <alphabet/>",
            *(["  <sdefs>", *definitions, "  </sdefs>"] if definitions else []),
            '  <section id="main" type="standard">',
            *(f"    {line}" if line else "" for line in lines),
            "  </section>",
            "</dictionary>",
            "",
        ]
    )


def sdefs(tags: Iterable[str]) -> Iterator[str]:
    return (f'<sdef n="{tag}"/>' for tag in sorted(set(tags)))


def _entry(row: Translation, evidence: Evidence) -> DixEntry:
    forms = row.source.form, row.target.form
    if row.pair in evidence.analyses:
        left, right = map(Analysis.parse, evidence.analyses[row.pair])
    else:
        left, right = (Analysis(form, usual_tags(row.pos)) for form in forms)
    comment = f"confidence {row.confidence:.6f}"
    if row.checked or row.proposed_by:
        comment += f"; {standing(row)}"
    return DixEntry(left, right, forms, comment)


def _side(side: Analysis, form: str) -> str:
    head, _, group = side.lemma.partition(GROUP) if side.lemma != form else (form, "", "")
    text = _text(head) + (f"<g>{_text(group)}</g>" if group else "")
    return text + "".join(f'<s n="{_name(tag)}"/>' for tag in side.tags)


def _text(text: str) -> str:
    return escape(text).replace(" ", "<b/>")


def _name(tag: str) -> str:
    return _NOT_IN_NAME.sub("_", tag)
