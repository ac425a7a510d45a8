"""Wiktionary's translation tables and English glosses, in the JSON Lines of Wiktextract and kaikki.org."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import is_english_name
from tiad_rdf.model.pos import label_pos
from tiad_rdf.model.words import Link
from tiad_rdf.sources.jsonl import Record, from_records
from tiad_rdf.sources.links import NOT_ASKED, LinkMaker, language_and_tag, reader

_LICENSE = "https://creativecommons.org/licenses/by-sa/4.0/"
_CREDIT = "Wiktionary's contributors, extracted with Wiktextract"
_GENDERS = {name: name for name in ("masculine", "feminine", "neuter")} | dict.fromkeys(
    ("common", "common-gender"), "commonGender"
)
# Wiktionary's own codes, such as roa-opt, read as BCP 47 would name another language.
_OWN_CODE = re.compile(r"[a-z]{2,3}-[a-z]{3}\b")
_UNKNOWN = "mis"


@reader
def read_wiktextract(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    """Yield each entry's translations.

    Given two languages, keep their pairs, and any entry in a third that translates into both: it is a pivot.
    """
    (file,) = files
    maker.findings.license, maker.findings.credit = _LICENSE, _CREDIT
    maker.wanted = frozenset()
    return from_records(file, "Wiktextract's entries", partial(_links, maker, count(1)))


def _links(maker: LinkMaker, numbers: Iterator[int], entry: Record) -> Iterator[Link]:
    rows = [(row, "") for row in entry.get("translations") or ()]
    for position, sense in enumerate(entry.get("senses") or (), 1):
        rows += [(row, str(position)) for row in sense.get("translations") or ()]
    language, number = _code(entry), next(numbers)
    if maker.languages:
        wanted = set(maker.languages) - {language_and_tag(language)[0]}
        kept = [(row, sense) for row, sense in rows if language_and_tag(_code(row))[0] in wanted]
        kept = kept if {language_and_tag(_code(row))[0] for row, _ in kept} == wanted else []
        if len(kept) < len(rows):
            maker.skipped[NOT_ASKED] += len(rows) - len(kept)
        rows = kept
    # Beside the parts of speech there are kinds of entry, such as `phrase` and `proverb`.
    pos = label_pos(entry.get("pos") or "") or ""
    senses = entry.get("senses") or [{}]
    head = maker.entry(entry.get("word", ""), language, pos, _gender(entry) or _gender(senses[0]))
    if not (rows or _has_english_glosses(entry, maker)):
        maker.skipped["entries with no translations"] += 1
    for position, sense in enumerate(senses if _has_english_glosses(entry, maker) else (), 1):
        if sense.get("form_of") or "form-of" in (sense.get("tags") or ()):
            maker.skipped["inflected forms"] += 1
        elif texts := sense.get("glosses"):
            # A subsense repeats its parents' glosses before its own.
            own = head and head._replace(gender=_gender(sense) or head.gender)
            yield from maker.links(
                [own], [maker.entry(texts[-1], "en", pos)], f"{number}.{position}", glosses=True
            )
    for row, sense in rows:
        if not row.get("word"):
            maker.skipped["notes in place of a translation"] += 1
            continue
        # Chinese is written as `traditional /simplified`.
        targets = [maker.entry(word, _code(row), pos, _gender(row)) for word in row["word"].split(" /")]
        name = str(row.get("sense") or row.get("sense_index") or sense)
        label = name if row.get("sense") else f"{number}.{name}"
        yield from maker.links([head], targets, label if name else "")


def _has_english_glosses(entry: Record, maker: LinkMaker) -> bool:
    """Tell a wanted entry of the English edition, which names languages in English and has no `pos_title`."""
    language = language_and_tag(_code(entry))[0]
    is_wanted = language not in ("", "en") and set(maker.languages) <= {language, "en"}
    return is_wanted and "pos_title" not in entry and is_english_name(str(entry.get("lang", "")))


def _code(record: Record) -> str:
    code = record.get("lang_code") or record.get("code") or record.get("lang") or ""
    return _UNKNOWN if not code or _OWN_CODE.match(code) else str(code)


def _gender(record: Record) -> str:
    return " ".join(sorted({_GENDERS[tag] for tag in record.get("tags") or () if tag in _GENDERS}))
