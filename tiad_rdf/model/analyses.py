"""Apertium's analyses: a lemma and its tags, written as in lttoolbox's streams (`take# away<vblex><sep>`)."""

import re
from functools import lru_cache
from typing import NamedTuple

from tiad_rdf.model.pos import APERTIUM_POS, LEXINFO_POS

Tags = tuple[str, ...]

GROUP = "#"
"""In a lemma, what starts a multiword's fixed part, the `<g>` of a `.dix`."""

_POS = APERTIUM_POS | {
    **dict.fromkeys(("vbdo", "vbtr", "vbntr", "vbtr_ntr", "vbsint", "vbper"), "verb"),
    "spost": "postposition",
    "detnt": "determiner",
    "adjant": "adjective",
    "cm": "comma",
    **dict.fromkeys(
        ("sent", "lpar", "rpar", "lquest", "lquot", "rquot", "quot", "guio", "apos"), "punctuation"
    ),
}
_LEXINFO_GENDERS = {
    "m": "masculine",
    "f": "feminine",
    "mf": "feminine masculine",
    "nt": "neuter",
    "ut": "commonGender",
}
_GENDER_TAGS = {names: tag for tag, names in _LEXINFO_GENDERS.items()}
_USUAL_TAGS = {pos: tag for tag, pos in reversed(APERTIUM_POS.items())} | {
    "commonNoun": "n",
    "mainVerb": "vblex",
}
_RESERVED = re.compile(r"[][{}^$/\\@<>]")
_UNDERSCORE = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
_SHARP = re.compile(r"(?:^|\b[A-Z])#$")
_GROUP_MARK = re.compile(r"# (?=-\w)|#")
"""Some pairs start every group with a blank, even that of `arc# -en-ciel`."""
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_TAGS = re.compile(r"(?<!\\)<([^<>]+)>")


class Analysis(NamedTuple):
    """A lemma and its tags. As a side of an entry, it stands for all analyses that start with these tags."""

    lemma: str
    tags: Tags

    @classmethod
    def parse(cls, text: str) -> "Analysis":
        if "\\" not in text:
            lemma, _, tags = text.partition("<")
            return cls(lemma, _split(tags))
        lemma, *rest = _TAGS.split(text)
        return cls(_ESCAPED.sub(r"\1", lemma), tuple(rest[::2]))

    def __str__(self) -> str:
        lemma = self.lemma if self.lemma.isalpha() else _RESERVED.sub(r"\\\g<0>", self.lemma)
        return f"{lemma}<{'><'.join(self.tags)}>" if self.tags else lemma

    @property
    def form(self) -> str:
        """The written form: the lemma without its group mark. The `#` of a name such as C# is no mark."""
        lemma = self.lemma
        if GROUP in lemma and not _SHARP.search(lemma):
            lemma = " ".join(_GROUP_MARK.sub("", lemma).split())
        return with_blanks(lemma)


def tags_of(analysis: str) -> Tags:
    """Return only the tags of an analysis's text, which is quicker than parsing all of it."""
    if "\\" in analysis:
        return Analysis.parse(analysis).tags
    _, _, tags = analysis.partition("<")
    return _split(tags)


def with_blanks(lemma: str) -> str:
    """Return a lemma with a blank for each underscore between two words, as some pairs write them."""
    return _UNDERSCORE.sub(" ", lemma) if "_" in lemma else lemma


def part_of_speech(tags: Tags) -> str:
    """Return the LexInfo name for the first tag, or ""."""
    return _POS.get(tags[0], tags[0] if tags[0] in LEXINFO_POS else "") if tags else ""


def usual_tags(pos: str) -> Tags:
    """Return the usual tag for a part of speech. One that Apertium has no tag for keeps its LexInfo name."""
    return (_USUAL_TAGS.get(pos, pos),) if pos else ()


def gender_tag(genders: str) -> str:
    """Return the tag for an entry's LexInfo genders, or ""."""
    return _GENDER_TAGS.get(genders, "")


@lru_cache(maxsize=4096)
def gender(tags: Tags) -> str:
    """Return a noun's LexInfo genders. On other words, a gender tag marks only one form of the lemma."""
    if tags[:1] != ("n",) and tags[:1] != ("np",):
        return ""
    return next((_LEXINFO_GENDERS[tag] for tag in tags if tag in _LEXINFO_GENDERS), "")


@lru_cache(maxsize=4096)
def _split(tags: str) -> Tags:
    return tuple(tags[:-1].split("><")) if tags else ()
