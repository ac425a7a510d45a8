"""From the two sides of an Apertium entry to a link between words."""

from tiad_rdf.model.analyses import Analysis, gender, part_of_speech
from tiad_rdf.model.words import Entry, Word

ANALYSES = "entries with no tag on the left"
DIALECT = "entries in the eu-es dialect"
JOINED = "entries that join several words"
UNTAGGED = "entries with no tags"
WILDCARDS = "entries with wildcards"


def flaw(left: Analysis, right: Analysis) -> str:
    """Return why two sides are no pair of words, or ""."""
    if not left.form or not right.form:
        return "entries with an empty side"
    if not left.tags and right.tags:
        return ANALYSES
    if left.tags and not right.tags:
        return "entries with no tag on the right"
    if {*left.tags[:1], *right.tags[:1]} & {"parol", "pos"}:
        return DIALECT
    if "prpers" in (left.lemma.lower(), right.lemma.lower()):
        return "entries for prpers, which stands for any personal pronoun"
    return ""


def entry(side: Analysis, language: str, form: str = "") -> Entry:
    """Return the entry for a side whose lemma is in normal form."""
    form = form or side.form
    word = Word(form, part_of_speech(side.tags), language)
    return Entry(word, form, language, gender=gender(side.tags), analysis=str(side) if side.tags else "")
