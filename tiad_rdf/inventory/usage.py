"""What the inventory says of single words: that one is offensive, or names a being of one sex.

No translation of the inventory's is used here, so these checks may be applied to any run.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from tiad_rdf.inventory.catalogue import listed_as
from tiad_rdf.model.words import Gloss, Sense, Translation, Word
from tiad_rdf.runtime.resources import INVENTORY

_OFFENSIVE_LABEL = re.compile(
    r"\b(?:vulg\w*|offensive|derog\w*|p[eé][jy]\w*|disparaging|obsc[eè]n\w*|slur|rude|"
    r"taboo|coarse|crude|insult\w*|swear\w*|"
    r"grossier|groser\w|malsonante|chulo|calão|derb|kasar|груб\w*|вульг\w*|бран\w*)\b",
    re.IGNORECASE,
)
_SEX_NOTES = dict.fromkeys(("female", "woman", "girl"), "female") | dict.fromkeys(
    ("male", "man", "boy"), "male"
)


@cache
def _usage() -> dict[str, dict[tuple[str, str], str]]:
    """Return for each usage, such as `female`, the parts of speech of each language and form that has it."""
    usage: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for line in (INVENTORY / "usage.tsv").read_text("utf-8").splitlines()[1:]:
        language, form, pos, name = line.split("\t")
        usage[name][language, form] = f"{usage[name].get((language, form), '')} {pos}".strip()
    return usage


def is_offensive(word: Word) -> bool:
    """Tell whether a word is a slur or vulgar in its main senses.

    French `chat` is not, though it has such a sense.
    """
    only_as = _usage()["offensive"].get((listed_as(word.language) or word.language, word.form))
    if only_as is None or word.pos == "properNoun":
        return False
    return not only_as or word.pos in only_as.split()


@cache
def partly_offensive_forms(language: str) -> frozenset[str]:
    """Return the words of a language that have both plain and offensive senses of some weight."""
    code = listed_as(language)
    return frozenset(form for listed, form in _usage()["partly offensive"] if listed == code)


def sex_of(word: Word) -> str:
    """Return `female` for a noun such as `widow`, `male` for one such as `uncle`, and "" for any other."""
    if word.pos not in ("", "noun"):
        return ""
    key = listed_as(word.language) or "", word.form
    return next((sex for sex in ("female", "male") if key in _usage()[sex]), "")


def is_marked_offensive(sense: Sense) -> bool:
    """Tell whether a sense is labelled as offensive, or is glossed with an offensive word."""
    remarks = (remark for gloss in sense.glosses for remark in (*gloss.labels, *gloss.notes))
    if any(_OFFENSIVE_LABEL.search(remark) for remark in remarks):
        return True
    return any(is_offensive(word) for gloss in sense.glosses for word in _terms(gloss, sense.headword.pos))


def sex_of_sense(sense: Sense) -> str:
    """Return the sex that a sense's gloss names, or "" if it names none or both."""
    words = [word for gloss in sense.glosses for word in _terms(gloss, sense.headword.pos)]
    named = {sex_of(word) or _sex_of_phrase(word) for word in words} - {""}
    notes = (note.lower() for gloss in sense.glosses for note in gloss.notes)
    named = named or {_SEX_NOTES[note] for note in notes if note in _SEX_NOTES}
    return named.pop() if len(named) == 1 else ""


def _sex_of_phrase(phrase: Word) -> str:
    """Return the sex that an English phrase names, as `female goat` and `mother's elder brother` do."""
    words = phrase.form.partition(" of ")[0].split()
    if phrase.language != "en" or not words:
        return ""
    return words[0] if words[0] in ("female", "male") else sex_of(phrase._replace(form=words[-1]))


def without_offence(rows: Sequence[Translation]) -> list[Translation]:
    """Return the rows but those that give a slur or a vulgar word for a plain one."""
    return [row for row in rows if not _gives_offence(row) or _has_offensive_source(row)]


def without_other_sex(
    rows: Sequence[Translation], translations: Callable[[Word], Iterable[Word]] = lambda word: ()
) -> list[Translation]:
    """Return the rows but those that name the other sex, as `veuf` does for `widow`.

    A word of a language that the inventory lacks is judged by its `translations`.
    """

    @cache
    def sex(word: Word) -> str:
        return sex_of(word) if listed_as(word.language) else _usual_sex(translations(word))

    kept = []
    for row in rows:
        given = sex(row.target)
        if not given:
            kept.append(row)
            continue
        wanted = sex_of_sense(row.source_sense) if row.source_sense else sex(row.source)
        if wanted in ("", given):
            kept.append(row)
    return kept


def _usual_sex(words: Iterable[Word]) -> str:
    """Return the sex that a third of some words name, if fewer of them name the other."""
    named = Counter(sex_of(word) for word in words if listed_as(word.language))
    if named["female"] == named["male"]:
        return ""
    commoner = "female" if named["female"] > named["male"] else "male"
    return commoner if 3 * named[commoner] >= named.total() else ""


def _terms(gloss: Gloss, pos: str) -> list[Word]:
    """Return a gloss's terms as words. A capital may be only the gloss's style, except in German."""
    forms = [term.form.capitalize() if term.form.isupper() else term.form for term in gloss.terms]
    return [Word(form if gloss.language == "de" else form.lower(), pos, gloss.language) for form in forms]


def _gives_offence(row: Translation) -> bool:
    if is_offensive(row.target._replace(pos=row.target.pos or row.source.pos)):
        return True
    return not listed_as(row.target.language) and _are_all_offensive(path[-1] for path in row.paths if path)


def _has_offensive_source(row: Translation) -> bool:
    if row.source_sense and is_marked_offensive(row.source_sense):
        return True
    if is_offensive(row.source):
        return True
    if listed_as(row.source.language):
        return row.source.form in partly_offensive_forms(row.source.language)
    return _are_all_offensive(path[0] for path in row.paths if path)


def _are_all_offensive(pivots: Iterable[Word]) -> bool:
    """Judge a word of a language that the inventory lacks by its translations into those that it has."""
    known = [pivot for pivot in pivots if listed_as(pivot.language)]
    return bool(known) and all(map(is_offensive, known))
