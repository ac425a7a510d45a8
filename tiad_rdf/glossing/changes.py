"""Deciding what to change in one sense of a LIFT, TEI or Toolbox file."""

from collections.abc import Sequence
from typing import NamedTuple

from tiad_rdf.model.words import Translation
from tiad_rdf.sources.marks import Mark


class Change(NamedTuple):
    """What is to be done to a sense, in the language that is added."""

    added: Sequence[Translation] = ()
    replaces: bool = False
    """Whether the words and the mark that are there now give way to the added words and their mark."""


def change_for(
    rows: Sequence[Translation], written: Sequence[str], mark: Mark | None, new_mark: str
) -> Change:
    """Return the change that gives a sense its rows. No word that a person wrote or checked is removed.

    `written` and `mark` are what the sense has now, and `new_mark` is the text of the mark for the rows.
    """
    if mark is None:
        return Change() if written or not rows else Change(rows, replaces=True)
    # Without a mark's text, nothing tells whether a person has edited the words.
    is_untouched = bool(mark.text) and not mark.is_checked and tuple(written) == mark.words
    if not is_untouched:
        return Change([row for row in rows if row.checked and row.target.form not in written])
    return Change() if new_mark == mark.text else Change(rows, replaces=True)
