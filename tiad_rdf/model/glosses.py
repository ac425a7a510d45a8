"""The gloss parser, which finds the words in free text such as `(transitive) to turn, to twist (a rope)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import label_gender
from tiad_rdf.model.words import Gloss, Term

MAX_WORDS = 50
"""Of one gloss. Further ones are left out."""
MAX_LENGTH = 2000
"""Characters in a gloss. A longer text is not parsed."""

# What a word is cited with: articles before a noun, and particles or reflexives before a verb.
_CITED_WITH = {
    "an": ("o a os as lo la l' un una", ""),
    "ca": ("el la l' els les un una", "es s'"),
    "da": ("en et", "at"),
    "de": ("der die das ein eine", "zu sich"),
    "en": ("the a an", "to"),
    "eo": ("la", ""),
    "es": ("el la los las un una", "se"),
    "fr": ("le la l' les un une du des d'", "se s'"),
    "gl": ("o a os as un unha", "se"),
    "it": ("il lo la l' i gli le un uno una un'", "si"),
    "nb": ("en ei et", "å"),
    "nl": ("de het een", "te zich"),
    "oc": ("lo la l' los las un una", "se s'"),
    "pt": ("o a os as um uma", "se"),
    "ro": ("un o", "a se"),
    "sv": ("en ett", "att"),
}
# With no part of speech to go by, these start a phrase more often than they mark a noun or a verb.
_ALSO_PREPOSITIONS = {"a", "d'", "des", "du", "en", "si", "te", "zu", "es"}
_FIXED = re.compile(r"a (lot|little|few|bit|while|priori|posteriori|(kind|type|sort|species) of)\b")
_OPENING, _CLOSING = "([{（【", ")]}）】"
_PIECES = re.compile(
    r"([][(){}（）【】])|([;|\n，、；،؛]|(?<!\d),|,(?!\d)|\s/|/\s|\s[-–]\s|(?:^|(?<=\s))\d{1,2}[.)](?=\s)|(?<=[a-z]{4}\.)\s(?=[A-Z]))"
)
_SLASHED = re.compile(r"(?!and/or$)[^\W\d_]{2,}+(?:/[^\W\d_]{2,}+)+")
_GENDER = re.compile(r"(?:[ns]\.? ?)?(?:m|f|mf|m\.? ?[/,&] ?f|masc|fem|nt|neut)\.?(?: ?pl\.?)?|[nc]\.?")
_STRESS = re.compile("(?<=[аеёиіїоуыэюяєъАЕЁИІЇОУЫЭЮЯЄЪ])[\u0300\u0301]")
_EDITING = re.compile(r"^[*†‡!¡¿?~]++(?=\w)|(?<=[^\x00-\u02ff])\+(?=[^\x00-\u02ff])")
_ENDS = re.compile(r"^(?:\.\.\.|…) ?|(?<=\w) ?(?:\.\.\.|…|[*†?!]++)$")
_OBJECTS = re.compile(
    r" (?:s\.?b|s\.?th|s\.o|s\.t|qn|qc|qch|qqn|qqch|etw|jdn|jdm|etc)\b\.?|(?: oneself|-se)$"
)
_PLACEHOLDER = re.compile(r"[-–—?_*.…/ ]*|#?n/a|n\.a\.?|\?*x{3,}\?*|todo:|tbd|etc\.?|e\.g\.?|i\.e\.?", re.I)
# The Leipzig Glossing Rules' abbreviations, and the commonest others.
_CATEGORIES = """ABL ABS ACC ADJ ADV AGR ALL ANTIP APPL ART ASP ASSOC AUG AUX BEN CAUS CLF CL COMPL COMP COM
COND CONJ COP CVB DAT DECL DEF DEM DET DIM DISTR DIST DUR DU EMPH ERG EXCL FOC FUT FV GEN HAB IMPF IMP INCL
INDF IND INF INSTR INS INTR INT IPFV IRR LOC NEG NMLZ NOM OBJ OBL PASS PAST PERF PFV PL POSS PRED PRES PRF
PROG PROH PROX PRS PST PTCP PURP QUOT RECP REC REFL REL RES SBJV SBJ SG SUBJ TOP TR VOC"""
_GRAMMAR = re.compile(rf"[1-3][SPD]|(?:[1-3]?(?:{'|'.join(_CATEGORIES.split())})[0-9]{{0,2}}){{1,3}}")
_DOTTED = re.compile(r"(?=.*[^\W\d_]{2})(?:[^\W\d_]++[._])++[^\W\d_]++")
_REFERENCE = re.compile(
    r"(?:[\w-]+ ){0,4}?(?:form|spelling|variant|synonym|plural|singular|abbreviation|contraction|clipping|"
    r"mutation|aspect|mood|tense|participle|progressive|continuous|comparative|superlative) of (.+)"
    r"|(?:see(?: also)?|cf\.?|same as|voir|véase|ver|siehe|=|→) (.+)",
    re.IGNORECASE,
)

_GENERIC = re.compile(
    r"^(?:(?:any|one) of (?:the |various |several )?|(?:kind|type|sort|species|variety|act|state|condition|"
    r"quality|piece|way|manner|espèce|sorte|tipo|espécie|especie) (?:of (?:being )?|de |d'))|"
    r" (?:type|sp\.?|spp\.?|species|tipo|someone|something|somebody|alguém|alguem)$"
)
_MODIFIER = re.compile(
    r" (?:of|for|that|which|who|whose|where|when|used|made|with|without|in|on|at|from|by|to|as|and|or|"
    r"de|da|do|du|des|à|a|com|con|para|pour|en|em|que|qui) | d'"
)
_COPULAS = re.compile("be|become|get|being|have|être|avoir|devenir|ser|estar|ter|ficar")
_HEAD_LAST = {"da", "de", "en", "nb", "nl", "ru", "sv"}
"""The languages that put an adjective before its noun."""


class GlossWord(NamedTuple):
    form: str
    gender: str = ""
    """From a mark such as `{f}`, as `Entry.gender` has it."""


def parse(gloss: str, language: str, pos: str = "") -> list[GlossWord]:
    """Return a gloss's distinct words in order. Notes, grammatical glosses and placeholders give none."""
    if len(gloss) > MAX_LENGTH or (
        gloss.isalpha() and gloss.islower() and gloss[0] != "x" and gloss != "tbd"
    ):
        return [GlossWord(normal_form(gloss))]
    is_sentence = gloss.lstrip()[:1].isupper() and gloss.rstrip().endswith(".")
    found: dict[str, str] = {}
    for item, gender in _items(gloss, pos):
        for text in item.split("/") if _SLASHED.fullmatch(item) else [item]:
            if (form := _word(text, language, pos, is_sentence)) and len(found) < MAX_WORDS:
                found[form] = found.get(form) or gender
    return list(map(GlossWord, found, found.values()))


def read_gloss(text: str, language: str, pos: str = "") -> Gloss:
    """Return a gloss with its terms and its notes."""
    terms = tuple(Term(word.form, word.gender, is_infinitive(text)) for word in parse(text, language, pos))
    return Gloss(language, text, terms, tuple(re.findall(r"\(([^()]*)\)", text)))


def without_marks(text: str) -> str:
    """Return a word without stress marks over Cyrillic vowels, and without editors' marks such as `*`."""
    return text if text.isalpha() else _EDITING.sub("", _STRESS.sub("", text))


def without_article(text: str, language: str) -> Iterator[tuple[str, str, str]]:
    """Yield each way to read text as an article or particle, a word, and the part of speech that it marks."""
    for pos, articles in zip(("noun", "verb"), _CITED_WITH.get(language, ()), strict=False):
        for article in articles.split():
            start = article if article.endswith("'") else f"{article} "
            if text.lower().replace("’", "'").startswith(start) and (rest := text[len(start) :].strip()):
                yield article, rest, pos


def is_infinitive(gloss: str) -> bool:
    """Tell whether an English gloss starts as that of a verb does, after any label."""
    return gloss[gloss.find(")") + 1 if gloss[:1] == "(" else 0 :].lstrip().startswith(("to ", "To "))


def reference(form: str) -> str:
    """Return the headword that `plural of ci` or `see ci` refers to, or ""."""
    found = _REFERENCE.fullmatch(form) if " " in form and len(form) < 100 else None
    return found[1] or found[2] if found else ""


def head_words(phrase: str, language: str, pos: str) -> Iterator[str]:
    """Yield ever shorter parts of a phrase that may stand for it: `large china jar`, `china jar`, `jar`."""
    if not pos or pos == "noun":
        phrase = next((rest for _, rest, kind in without_article(phrase, language) if kind == "noun"), phrase)
    yield (phrase := _GENERIC.sub("", phrase))
    words = _MODIFIER.split(phrase, maxsplit=1)[0].replace("-", " ").split()[-6:]
    if words[1:] and _COPULAS.fullmatch(words[0]):
        words, pos = words[1:], "adjective"
    keeps_last = pos in ("adjective", "adverb") or (language in _HEAD_LAST and pos != "verb")
    for size in range(len(words), 0, -1):
        yield " ".join(words[-size:] if keeps_last else words[:size])


def _items(gloss: str, pos: str) -> Iterator[tuple[str, str]]:
    """Yield a list's items, each without its notes in brackets, and with any gender that is marked."""
    items, genders, depth, start, note = [""], [""], 0, 0, 0
    for piece in _PIECES.finditer(gloss):
        if not depth:
            items[-1] += gloss[start : piece.start()]
        if piece[1] and piece[1] in _OPENING:
            depth, note = depth + 1, note if depth else piece.end()
        elif piece[1] and depth:
            depth -= 1
            if not depth and _GENDER.fullmatch(mark := gloss[note : piece.start()].strip()):
                # In round brackets, n is as likely a noun as neuter.
                genders[-1] = label_gender(mark, alone=piece[1] == "}" and len(mark) < 3)
        elif not (depth or piece[1]):
            items.append("")
            genders.append("")
        start = piece.end()
    items[-1] += "" if depth else gloss[start:]
    items = [normal_form(without_marks(item.strip())) for item in items]
    for at, item in enumerate(items):
        word, _, mark = item.rpartition(" ")
        is_marked = (word or at) and (pos == "noun" or (not pos and "." in mark)) and _GENDER.fullmatch(mark)
        if is_marked and (gender := label_gender(mark)):
            items[at], genders[at if word else at - 1] = word, gender
    return zip(items, genders, strict=True)


def _word(text: str, language: str, pos: str, is_sentence: bool) -> str:
    if _PLACEHOLDER.fullmatch(text):
        return ""
    text = _OBJECTS.sub("", _ENDS.sub("", text))
    last = text.rpartition(" ")[2]
    if last.endswith(".") and last[:-1].isalpha() and (len(last) > 3 or last != text):
        text = text[:-1]
    elif text.endswith(" ."):
        text = text[:-2]
    elif last == text and "." in last:
        is_sentence = False  # An abbreviation, such as Mr. or U.S.A.
    parts = re.split("[-+.:=]", text)
    if " " not in text and any(map(_GRAMMAR.fullmatch, parts)):
        text = " ".join(part for part in parts if part and not (_GRAMMAR.fullmatch(part) or part.isdigit()))
    if _DOTTED.fullmatch(text) and not text.isupper():
        text = text.replace(".", " ").replace("_", " ")
    keeps_capital = pos == "properNoun" or (language == "de" and " " not in text) or text[1:2].isupper()
    if is_sentence and not keeps_capital:
        text = text[:1].lower() + text[1:]
    for article, rest, kind in without_article(text, language):
        is_name = rest[0].isupper() and language != "de"
        is_plain = pos == kind or (not pos and (language == "en" or article not in _ALSO_PREPOSITIONS))
        if is_plain and not is_name and not (language == "en" and _FIXED.match(text)):
            return _word(rest, language, pos, False) if kind == "verb" else rest
    return normal_form(text)
