"""What a dictionary claims: that some word translates a headword, or another of its glosses."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.words import Entry, Gloss, Link, Sense, Term, Word, sense_key
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.store.concepts import ConceptTable


class Claim(NamedTuple):
    """One row of a dictionary, with its translations into one language."""

    headword: Word
    meaning: Sense
    """What is translated: the headword itself or, if we do not know its language, its first gloss."""
    translations: tuple[Word, ...]
    states_gender: bool
    """Whether a tag gives the gender, as in Apertium's `hermano<n><f>`, in place of the lemma."""

    @property
    def terms(self) -> list[Word]:
        """The words of its meaning."""
        (gloss,) = self.meaning.glosses
        return [Word(term.form, self.headword.pos, gloss.language) for term in gloss.terms]


def links_in(path: StrPath, options: ReadOptions) -> list[Link]:
    """Return a dictionary's links in the file's order, with any glosses as they are written."""
    links: list[Link] = []
    with tempfile.TemporaryDirectory() as scratch:
        sources = locate([path], Path(scratch))
        if all(source.kind in READERS for source in sources):
            links = [link for one in sources for link in READERS[one.kind](one.files, options, Findings())]
    if links:
        return links
    # RDF and concepts give their pairs only through a store.
    store = Store.from_sources(path, languages=options.languages, headwords=options.headwords)
    return [link for table in snapshot_of(store).tables() for link in ConceptTable(table).all_links()]


def claims_in(
    links: Sequence[Link], is_known: Callable[[str], bool], options: ReadOptions
) -> dict[tuple[str, str], list[Claim]]:
    """Return the claims for each language of a meaning with each language of translations, in order."""
    on_left = Counter(link.left.word.language for link in links)
    language = options.headwords or max(on_left, key=on_left.__getitem__)
    tagged = {
        entry.word
        for link in links
        if "<f>" in link.left.analysis + link.right.analysis
        for entry in (link.left, link.right)
    }
    claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for headword, glosses in _rows(links, language, splits=options.split is not False):
        meaning, *others = glosses
        if not is_known(language) and len(others) > 1:
            meaning, *others = others
        sense = Sense(headword, sense_key(headword, "", meaning.text), 1, (meaning,))
        for gloss in others:
            words = tuple(Word(term.form, headword.pos, gloss.language) for term in gloss.terms)
            if words and gloss.language != meaning.language:
                claim = Claim(headword, sense, words, headword in tagged)
                claims[meaning.language, gloss.language].append(claim)
    return claims


def _rows(links: Iterable[Link], language: str, *, splits: bool) -> Iterator[tuple[Word, list[Gloss]]]:
    """Yield each sense's headword, with a gloss for that headword and then one for each other language."""
    rows: dict[tuple[Word, str | int], list[Gloss]] = {}
    for number, link in enumerate(links):
        head, other = (
            (link.left, link.right) if link.left.word.language == language else (link.right, link.left)
        )
        if head.word.language == language:
            is_free_text = splits and bool(link.gloss)
            key = head.word, link.slot or number
            if key not in rows:
                rows[key] = [_gloss(head, is_free_text)]
            rows[key].append(_gloss(other, is_free_text))
    for (headword, _), glosses in rows.items():
        yield headword, glosses


def _gloss(entry: Entry, is_free_text: bool) -> Gloss:
    word = entry.word
    if is_free_text:
        return read_gloss(word.form, word.language, word.pos)
    return Gloss(word.language, word.form, (Term(word.form),))
