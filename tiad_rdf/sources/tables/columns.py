"""What a table's column holds, and how --columns spells it."""

from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.model.languages import language_tag
from tiad_rdf.model.normal import find_language

_OPTION_ROLES = ("word", "pos", "gender", "language", "sense", "confidence")


class Column(NamedTuple):
    """What a column holds."""

    role: str
    """`word`, a role that describes a word or a pair, `-` for nothing of use, or `?` for unknown."""
    side: str = ""
    """`source` or `target`, if it is said which word this is or describes."""
    tag: str = ""
    """That word's language tag, if it is said."""
    sense: int = 1
    """Which of a row's senses it belongs to, if its heading numbers that."""

    @property
    def language(self) -> str:
        return find_language(self.tag) or ""

    def __str__(self) -> str:
        """Spell it as --columns does."""
        owner = self.tag or self.side
        if self.role == "word":
            return owner or "word"
        if self.role not in _OPTION_ROLES:
            return "-"
        return f"{self.role}:{owner}" if owner else self.role


UNKNOWN = Column("?")
UNUSED = Column("-")


def positions_of(role: str, columns: list[Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.role == role]


def option_columns(items: tuple[str, ...]) -> list[Column]:
    """Return the columns that --columns describes."""
    columns = list(map(_option_column, items))
    if columns and len(positions_of("word", columns)) < 2:
        raise TiadError("--columns needs two columns of words, as in --columns en,es or word,word,pos.")
    return columns


def _option_column(text: str) -> Column:
    """Read one item, such as `en`, `word`, `pos`, `pos:es` or `-`."""
    role, _, owner = text.partition(":")
    role = role.lower()
    if role in ("-", ""):
        return UNUSED
    if role not in _OPTION_ROLES:
        role, owner = "word", text
    if owner.lower() in ("", "source", "target"):
        return Column(role, owner.lower())
    tag = language_tag(owner)
    if not tag:
        raise TiadError(
            f"--columns: {text[:40]!r} is no language and no role. Give each column a language such as en, "
            f"or {', '.join(_OPTION_ROLES)}, or - to leave it out."
        )
    return Column(role, "", tag)
