"""Joining the lexicons and translation set that make up one RDF dictionary."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiad_rdf.sources.locate import Source

# Apertium RDF publishes a dictionary as PREFIX + LexiconEN, LexiconES and TranslationSetEN-ES.
PIECE = re.compile(r"(.*?)[ _.-]*(?:lexicon|trans(?:lation)?_?set|transet)", re.IGNORECASE)


def join_pieces(sources: Iterable["Source"]) -> list["Source"]:
    """Make one source of the files that lie side by side under one prefix."""
    groups: dict[str, list[Source]] = {}
    for source in sources:
        prefix = _prefix(source)
        place = f"{PurePosixPath(source.origin).parent}/{prefix}*" if prefix else source.origin
        groups.setdefault(place, []).append(source)
    return [group[0] if len(group) == 1 else _joined(place, group) for place, group in groups.items()]


def _prefix(source: "Source") -> str:
    piece = PIECE.match(source.name) if len(source.files) == 1 else None
    return piece[1] if piece else ""


def _joined(place: str, group: list["Source"]) -> "Source":
    files = tuple(sorted((source.files[0] for source in group), key=lambda file: file.name))
    return replace(group[0], name=_prefix(group[0]), files=files, origin=place)
