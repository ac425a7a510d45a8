"""Checking a file against TIAD's submission format.

Other people's scorers read these files, so the layouts that our own readers forgive do not pass here.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import LEXINFO_POS, find_pos
from tiad_rdf.publishing.validation.report import Findings, Problem
from tiad_rdf.runtime.wording import counted

_COLUMNS = "source, target, part of speech and confidence"
_SEPARATORS = {";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SAMPLE_LINES = 200


class _Doubt(str):
    """The message of a warning."""


def check_submission(file: InputFile) -> Findings:
    separator = _other_separator(file)
    if separator:
        message = f"Its columns are separated by {separator}, and TIAD needs tabs between {_COLUMNS}."
        return "no rows", [Problem(file.label, message)]
    problems = []
    with file.open() as stream:
        if stream.read(3) == codecs.BOM_UTF8:
            message = "It starts with a byte-order mark, which a scorer may take as part of the first word."
            problems.append(Problem(file.label, message, 1, warning=True))
    first_lines: dict[tuple[str, ...], int] = {}
    rows = 0
    for number, line in enumerate(file.lines(), 1):
        cells = line.removesuffix("\n").split("\t")
        if line.strip():
            rows += 1
            faults = list(_faults(cells, is_first=rows == 1))
        else:
            faults = [_Doubt("The line is empty.")]
        if len(cells) == 4 and line.strip():
            source, target, pos, _ = map(normal_form, cells)
            first = first_lines.setdefault((source, target, pos), number)
            if first != number:
                faults.append(f"It repeats the pair on line {first}.")
        for fault in faults:
            problems.append(Problem(file.label, str(fault), number, warning=isinstance(fault, _Doubt)))
    if not rows:
        problems.append(Problem(file.label, "It holds no translation."))
    return counted(rows, "row"), problems


def _other_separator(file: InputFile) -> str:
    """Name the separator of a file with no tabs, so that it gets one message and not one for each line."""
    sample = [line for line in islice(file.lines(), _SAMPLE_LINES) if line.strip()]
    if not sample or any("\t" in line for line in sample):
        return ""
    for mark, name in _SEPARATORS.items():
        if sum(mark in line for line in sample) > len(sample) / 2:
            return name
    return ""


def _faults(cells: list[str], *, is_first: bool) -> Iterator[str]:
    if len(cells) != 4:
        yield f"It has {counted(len(cells), 'column')}, and TIAD needs 4: {_COLUMNS}."
        return
    source, target, pos, confidence = cells
    has_unknown_pos = bool(pos) and not find_pos(pos.strip('"'))
    has_word_for_confidence = confidence.strip('" ')[:1].isalpha()
    if is_first and has_unknown_pos and has_word_for_confidence:
        yield "It is a header, and TIAD's files have none."
    elif any(map(_is_quoted, (pos, confidence))):
        yield "Its cells are in quotes, and TIAD's files have no quoting."
    else:
        yield from _word_faults("source", source)
        yield from _word_faults("target", target)
        yield from _pos_faults(pos)
        yield from _confidence_faults(confidence)


def _word_faults(role: str, word: str) -> Iterator[str]:
    normal = normal_form(word)
    if not normal:
        yield f"The {role} word is missing."
    elif normal != word:
        cause = "stray blanks, invisible marks or accents that are not composed (NFC)"
        yield _Doubt(f"The {role} word {word[:60]!r} has {cause}, so it may not match the gold.")
    elif _is_quoted(word):
        yield _Doubt(f"The {role} word {word[:60]!r} is in quotes, which count as part of it.")


def _pos_faults(pos: str) -> Iterator[str]:
    if not pos:
        yield _Doubt("The part of speech is missing, so the row cannot match TIAD's gold.")
    elif pos not in LEXINFO_POS:
        meant = find_pos(pos)
        remedy = f"Write {meant}." if meant else "Use one such as noun, verb or properNoun."
        yield f"The part of speech {pos[:60]!r} is not a LexInfo name. {remedy}"


def _confidence_faults(text: str) -> Iterator[str]:
    if not text.strip():
        yield "The confidence is missing."
    elif not _NUMBER.fullmatch(text.strip(" ")):
        yield f"The confidence {text[:40]!r} is not a number with a decimal point, such as 0.75."
    elif not 0 <= float(text) <= 1:
        yield f"The confidence {text.strip()[:40]} is not from 0 to 1."


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'
