"""The one converter from store format 2, whose dictionaries kept glosses on their links, and no senses."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from tiad_rdf.model.words import Link, Sense, Word, sense_key
from tiad_rdf.sources.glosses import restored_senses
from tiad_rdf.sources.protocol import Findings
from tiad_rdf.store.tables import Columns, LinkTable

_POSITION = re.compile(r"\d+(\.\d+)*")
_WITH_IDENTIFIERS = {".lift", ".tei", ".xml"}


def link_table(columns: Columns, file_names: Sequence[str]) -> LinkTable:
    """Return a dictionary's table as today's format has it. Only one with glosses needs converting."""
    if "link.place" not in columns and "unglossed" not in columns:
        return LinkTable(columns)
    suffixes = {suffix.lower() for name in file_names for suffix in PurePosixPath(name).suffixes}
    links = _numbered_links(columns, has_identifiers=bool(suffixes & _WITH_IDENTIFIERS))
    findings = Findings()
    restored = list(restored_senses(links, findings))
    # Of a sense whose gloss held no word, only the headword was kept.
    for headword in (Word(*word) for word in columns.get("unglossed", ())):
        findings.senses.append(Sense(headword, sense_key(headword, "", ""), 1, ()))
    return LinkTable.of(restored, findings.senses)


def _numbered_links(columns: Columns, *, has_identifiers: bool) -> Iterator[Link]:
    """Yield the links, each with the number of its sense. `2.1` was the first word of the second sense."""
    table = LinkTable(columns)
    for link, position in zip(table.links(), table.link_column("place"), strict=False):
        if not position:
            yield link
            continue
        number, place = map(int, position.split("."))
        # The label was the file's identifier where the sense had one, and otherwise its position.
        is_identifier = has_identifiers and not _POSITION.fullmatch(link.sense)
        yield link._replace(
            source_sense=Sense(link.left.word, "", number, ()),
            place=place,
            identifier=link.sense if is_identifier else "",
        )
