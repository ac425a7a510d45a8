"""Matching a folder's files of predictions to those of a gold standard, by the languages in their names."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.evaluation.measures import Rows
from tiad_rdf.files.inputs import visible_files
from tiad_rdf.files.outputs import format_suffix
from tiad_rdf.inference.paths import Languages
from tiad_rdf.sources.formats import TABLE_SUFFIXES
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.tables.rows import Row, read_rows

_log = logging.getLogger(__name__)


class Match(NamedTuple):
    """One gold dictionary, and each system's file of predictions for it."""

    label: str
    gold: Rows
    predictions: list[str]


def match_files(systems: Sequence[str], gold: str) -> list[Match]:
    """Return what to score against what. A system and the gold may each be a file or a folder."""
    if not any(Path(place).is_dir() for place in (*systems, gold)):
        return [Match("", gold, list(systems))]
    golds = _by_languages(gold)
    # Against one gold file, a system's own file needs no languages in its name.
    alone = not Path(gold).is_dir()
    held = [
        dict.fromkeys(golds, own) if alone and not Path(own).is_dir() else _by_languages(own)
        for own in systems
    ]
    matches = []
    for languages, file in golds.items():
        if any(languages in own for own in held):
            matches.append(Match("-".join(languages), file, _files(systems, held, languages)))
        elif (reverse := languages[::-1]) not in golds and any(reverse in own for own in held):
            rows = [Row(row.target, row.source, row.pos) for row in read_rows(file)]
            matches.append(Match("-".join(reverse), rows, _files(systems, held, reverse)))
    offered = sorted({"-".join(languages) for own in held for languages in own})
    if not matches:
        raise TiadError(
            f"The predictions are for {', '.join(offered)}, and the gold is for "
            f"{', '.join(map('-'.join, golds))}. Give a gold standard of the same languages."
        )
    if unscored := [label for label in offered if label not in {match.label for match in matches}]:
        _log.info("Not scored, for want of a gold file of their own: %s.", ", ".join(unscored))
    return matches


def _files(systems: Sequence[str], held: list[dict[Languages, str]], languages: Languages) -> list[str]:
    for system, own in zip(systems, held, strict=True):
        if languages not in own:
            raise TiadError(
                f"{system} has no file for {'-'.join(languages)}, and another system has. "
                "Add one, or give only the gold files that all systems cover."
            )
    return [own[languages] for own in held]


def _by_languages(place: str) -> dict[Languages, str]:
    path = Path(place)
    if not path.exists():
        raise TiadError(f"{place}: no such file or folder. Check the path.")
    files = [path]
    if path.is_dir():
        files = [own for own in visible_files(path) if format_suffix(own) in TABLE_SUFFIXES]
    found: dict[Languages, str] = {}
    for file in files:
        languages = languages_in_name(file.name)
        if languages and found.setdefault(languages, str(file)) != str(file):
            raise TiadError(f"{found[languages]} and {file} are both for {'-'.join(languages)}. Name one.")
    if not found:
        raise TiadError(
            f"{place} {'holds no table with' if path.is_dir() else 'has no'} two languages in its name, "
            "which is how a folder's files are matched. Use a name such as trans_en-fr.tsv or en-fr.tsv."
        )
    return found
