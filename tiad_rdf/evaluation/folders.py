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
    """Return what to score against what. The gold and each distinct system may be a file or a folder."""
    if not any(Path(place).is_dir() for place in (*systems, gold)):
        return [Match("", gold, list(systems))]
    golds = _by_languages(gold)
    files_by_system = {}
    for system in systems:
        if Path(gold).is_dir() or Path(system).is_dir():
            files_by_system[system] = _by_languages(system)
        else:  # Against one gold file, a system's file needs no languages in its name.
            files_by_system[system] = dict.fromkeys(golds, system)
    offered = {languages for files in files_by_system.values() for languages in files}

    matches = []
    for (source, target), file in golds.items():
        if (source, target) in offered:
            matches.append(Match(f"{source}-{target}", file, _files(files_by_system, (source, target))))
        elif (target, source) in offered and (target, source) not in golds:
            turned = [Row(row.target, row.source, row.pos) for row in read_rows(file)]
            matches.append(Match(f"{target}-{source}", turned, _files(files_by_system, (target, source))))
    labels = sorted("-".join(languages) for languages in offered)
    if not matches:
        raise TiadError(
            f"The predictions are for {', '.join(labels)}, and the gold is for "
            f"{', '.join(map('-'.join, golds))}. Give a gold standard of the same languages."
        )
    scored = {match.label for match in matches}
    unscored = [label for label in labels if label not in scored]
    if unscored:
        _log.info("Not scored, for want of a gold file of their own: %s.", ", ".join(unscored))
    return matches


def _files(files_by_system: dict[str, dict[Languages, str]], languages: Languages) -> list[str]:
    """Return each system's file for two languages."""
    for system, files in files_by_system.items():
        if languages not in files:
            raise TiadError(
                f"{system} has no file for {'-'.join(languages)}, and another system has. "
                "Add one, or give only the gold files that all systems cover."
            )
    return [files[languages] for files in files_by_system.values()]


def _by_languages(place: str) -> dict[Languages, str]:
    """Return a file, or the tables in a folder, by the two languages in their names."""
    path = Path(place)
    if not path.exists():
        raise TiadError(f"{place}: no such file or folder. Check the path.")
    files = [path]
    if path.is_dir():
        files = [file for file in visible_files(path) if format_suffix(file) in TABLE_SUFFIXES]
    found: dict[Languages, str] = {}
    for file in files:
        languages = languages_in_name(file.name)
        if not languages:
            continue
        if languages in found:
            raise TiadError(f"{found[languages]} and {file} are both for {'-'.join(languages)}. Name one.")
        found[languages] = str(file)
    if not found:
        raise TiadError(
            f"{place} {'holds no table with' if path.is_dir() else 'has no'} two languages in its name, "
            "which is how a folder's files are matched. Use a name such as trans_en-fr.tsv or en-fr.tsv."
        )
    return found
