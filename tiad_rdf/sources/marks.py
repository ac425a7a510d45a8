"""The mark by which a sense in LIFT, TEI or Toolbox records the words that `gloss` wrote into it.

A mark is plain text in a note, such as `[tiad-rdf inferred fr: banc (0.83); banque (0.41)]`. It lasts through
editors that drop annotations, and a person checks the sense by changing `inferred` to `checked`.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from tiad_rdf.model.glosses import is_placeholder
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Marked, Translation
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.sources.links import language_and_tag

INFERRED, CHECKED = "inferred", "checked"

MARK = re.compile(
    r"\[tiad-rdf\s++(?P<state>[^][:<]{0,60}?)(?<![\w-])(?P<tag>[a-z]{2,3}(?>[-_][a-z0-9]++)*+)"
    r"(?:\s++\((?P<marker>[\w-]++)(?:, for (?P<headwords>[\w-]++) = (?P<glosses>[\w-]++))?\))?"
    r"\s*+:(?P<items>[^][<]*+)\]?",
    re.IGNORECASE,
)
_CREDIT = re.compile(r"\[tiad-rdf's sources [^][]*+\]")
_MAX_WORDS = 1000
_ITEM = re.compile(r"(?P<word>.*?)(?: ?\((?P<details>[^()]*)\))?")
_COMMA_OUTSIDE_BRACKETS = re.compile(r"[,،，、](?![^()]{0,200}\))")


class Mark(NamedTuple):
    """What `gloss` wrote into one sense, in one language."""

    language: str
    words: tuple[str, ...]
    accepted: tuple[str, ...] = ()
    """Those of the words that a person had accepted."""
    is_checked: bool = False
    """Whether the whole sense is marked as checked."""
    marker: str = ""
    """The Toolbox marker that the words stand under."""
    file_languages: tuple[str, str] | None = None
    """Those of a Toolbox lexicon's headwords and first glosses, which the file states nowhere else."""
    text: str = ""
    """The mark as it is written. It is "" where only annotations tell our words, as in the first format."""

    def report(self, slot: str, written: tuple[str, ...]) -> list[Marked]:
        """Return what `Findings.marked` says of the sense, given the words that stand in it now."""
        if self.is_checked or not self.accepted:
            return [Marked(slot, self.language, self.words, written, self.is_checked)]
        guesses = tuple(word for word in self.words if word not in self.accepted)
        if written != self.words:
            withdrawn = tuple(word for word in self.accepted if word not in written)
            return [Marked(slot, self.language, guesses + withdrawn, written)]
        # The accepted words are reported apart, so that the guesses beside them stay guesses.
        accepted = Marked(slot, self.language, self.accepted, self.accepted, checked=True)
        return [accepted, Marked(slot, self.language, guesses, guesses)] if guesses else [accepted]


def marks_in(texts: Iterable[str]) -> dict[str, Mark]:
    """Return the marks in the texts of a sense's notes, by language. Of two copies, a checked one counts."""
    marks: dict[str, Mark] = {}
    for text in texts:
        for mark in map(_read_mark, MARK.finditer(text)):
            if mark.language not in marks or mark.is_checked:
                marks[mark.language] = mark
    return marks


def mark_text(rows: Sequence[Translation], tag: str, remark: str = "") -> str:
    """Return the mark for the words that are written into a sense. Toolbox's has a `toolbox_remark`."""
    is_checked = all(row.checked for row in rows)
    heading = f"{CHECKED if is_checked else INFERRED} {tag}" + (f" ({remark})" if remark else "")
    items = [f"{_quoted(row.target.form)} ({_details(row)})" for row in rows]
    return f"[tiad-rdf {heading}: {'; '.join(items)}]"


def toolbox_remark(marker: str, headwords: str, glosses: str) -> str:
    """Return what a mark says of a Toolbox lexicon: the words' marker, and the lexicon's languages."""
    return f"{marker}, for {headwords} = {glosses}" if glosses else marker


def credit_text(language: str, credit: str) -> str:
    """Return the credit for added glosses, for a format that can only hold it in a note."""
    text = normal_form(credit).replace("[", "(").replace("]", ")")
    return f"[tiad-rdf's sources for {language}: {text}]"


def without_marks(text: str) -> str:
    """Return a note's text as its author wrote it."""
    return " ".join(MARK.sub("", _CREDIT.sub("", text)).split())


def words_in(glosses: Iterable[str], known: Collection[str] = ()) -> tuple[str, ...]:
    """Return the words that some glosses list. FieldWorks joins them with semicolons, and people with commas.

    A word that is `known` stays whole, whatever it holds.
    """
    known = set(known)
    words: list[str] = []
    for gloss in map(normal_form, glosses):
        for part in [gloss] if gloss in known else map(str.strip, gloss.split(";")):
            words += [part] if part in known else map(str.strip, _COMMA_OUTSIDE_BRACKETS.split(part))
    return tuple(dict.fromkeys(word for word in words if word in known or not is_placeholder(word)))


def language_of_tag(tag: str) -> str:
    return language_and_tag(tag)[0]


def _read_mark(found: re.Match[str]) -> Mark:
    words, accepted = [], []
    for item in normal_form(found["items"]).split(";")[:_MAX_WORDS]:
        parts = _ITEM.fullmatch(item.strip())
        if parts and parts["word"]:
            word = unquote(parts["word"])
            words.append(word)
            if (parts["details"] or "").lower() == CHECKED:
                accepted.append(word)
    state = re.findall(r"\w+", found["state"].lower())
    return Mark(
        language_of_tag(found["tag"]),
        tuple(words),
        tuple(accepted),
        is_checked=CHECKED in state and "not" not in state,
        marker=found["marker"] or "",
        file_languages=(found["headwords"], found["glosses"]) if found["headwords"] else None,
        text=" ".join(found[0].split()),
    )


def _details(row: Translation) -> str:
    if row.checked:
        return CHECKED
    details = [hundredths(row.confidence)]
    if row.proposed_by:
        details.append(f"proposed by {_quoted(row.proposed_by)}")
        if not row.is_supported:
            details.append("in no dictionary")
    return ", ".join(details)


def _quoted(text: str) -> str:
    """Percent-encode the characters that would end a part of a mark, or start a Toolbox field."""
    return re.sub(r"[][()<;%\\\r\n]", lambda found: quote(found[0]), text)
