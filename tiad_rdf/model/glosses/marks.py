"""Labels and genders, which stand in brackets or as abbreviations beside a word."""

import re

from tiad_rdf.model.glosses.conventions import Conventions
from tiad_rdf.model.glosses.items import Aside
from tiad_rdf.model.pos import label_gender

_GENDER = re.compile(r"(?:[ns]\.? ?)?(?:m|f|mf|m\.? ?[/,&] ?f|masc|fem|nt|neut|м|ж)\.?(?: ?pl\.?)?|[nc]\.?")
_BETWEEN_LABELS = re.compile(r"\s*[,;，]\s*")
_HEDGE = re.compile(r"^(?:often|usually|sometimes|chiefly|mildly|highly|very|now|also|somewhat) ")


def find_label(text: str, rules: Conventions) -> str:
    """Return the English name of a label such as `vulg.` or `often derogatory`, or ""."""
    return rules.labels.get(_HEDGE.sub("", text.lower().removesuffix(".")), "")


def labels_and_note(aside: str, rules: Conventions) -> tuple[list[str], str]:
    """Divide what stands in brackets: `tr., of water` is the label `transitive` and the note `of water`."""
    labels: list[str] = []
    others = []
    for piece in _BETWEEN_LABELS.split(aside):
        found = [find_label(text, rules) for text in piece.split(" or ")]
        if all(found):
            labels += found
        else:
            others.append(piece)
    return labels, ", ".join(others) if labels else aside


def leading_labels(text: str, rules: Conventions) -> tuple[list[str], str]:
    """Return the abbreviated labels that open an item, as in `n. vulg. arse`, and the rest of it."""
    labels: list[str] = []
    while True:
        first, _, rest = text.partition(" ")
        # `V. cholerae` starts with a name's initial.
        is_abbreviation = first.endswith(".") and not (len(first) == 2 and first.isupper())
        label = find_label(first, rules) if is_abbreviation and rest else ""
        if not label or label == "kind":
            return labels, text
        labels.append(label)
        text = rest


def bracketed_gender(aside: Aside) -> str:
    """Return the gender that `{f}` or `(m.)` marks, or "". In round brackets, `n` means a noun."""
    if not _GENDER.fullmatch(aside.text):
        return ""
    return label_gender(aside.text, alone=aside.bracket == "{" and len(aside.text) < 3)


def trailing_gender(text: str, pos: str) -> tuple[str, str]:
    """Return a noun and its gender from `maison f.`, or else the text and ""."""
    word, _, mark = text.rpartition(" ")
    may_be_marked = pos == "noun" or (not pos and "." in mark)
    gender = label_gender(mark) if may_be_marked and _GENDER.fullmatch(mark) else ""
    return (word, gender) if gender else (text, "")
