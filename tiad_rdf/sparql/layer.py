"""The normalised layer: a node for each word, and a property for each direction of each language pair."""

import re
from collections.abc import Iterable, Iterator

from tiad_rdf.model.pos import POS_KINDS
from tiad_rdf.model.words import Word
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import pieces
from tiad_rdf.rdf.vocab import LEXINFO, RDFS, TIAD
from tiad_rdf.store.concepts import ConceptTable
from tiad_rdf.store.tables import LinkTable

_LINK = r"<\S*/link/[\w-]+/[\w-]+>"
_LAYER_STARTS = (
    rf"\S+ <{TIAD}(form|partOfSpeech|entry|kindOf)>",
    rf"<\S*/word/\S*> {_LINK}",
    rf"{_LINK} (<{TIAD}\w+>|\S+ <{TIAD}link>)",
)
_LAYER_LINE = re.compile(f"(?m)^({'|'.join(_LAYER_STARTS)}) .*\n".encode())


def statements(pairs: Iterable[tuple[str, str]], table: LinkTable, iris: Iris) -> Iterator[bytes]:
    """Yield the layer of a dictionary with some language pairs, as blocks of lines."""
    return map(str.encode, pieces(_lines(pairs, table, iris)))


def words(some: Iterable[Word], iris: Iris) -> Iterator[bytes]:
    """Yield the nodes of some words alone."""
    yield "".join(_word_lines(word, f"<{iris.word(word)}>") for word in some).encode()


def kinds() -> Iterator[bytes]:
    """Yield which parts of speech are kinds of a more general one."""
    pairs = sorted(POS_KINDS)
    yield "".join(
        f"<{LEXINFO}{kind}> <{TIAD}kindOf> <{LEXINFO}{general}> .\n" for general, kind in pairs
    ).encode()


def without_layer(block: bytes) -> bytes:
    """Drop the layer from statements that were exported, since a store holds only the layer that it made."""
    return _LAYER_LINE.sub(b"", block) if TIAD.encode() in block or b"/link/" in block else block


def _lines(pairs: Iterable[tuple[str, str]], table: LinkTable, iris: Iris) -> Iterator[str]:
    links = {ends: f"<{iris.link(*ends)}>" for pair in pairs for ends in (pair, pair[::-1])}
    for (source, target), link in links.items():
        yield (
            f"{link} <{RDFS}subPropertyOf> <{TIAD}link> .\n"
            f"{link} <{TIAD}sourceLanguage> {literal(source)} .\n"
            f"{link} <{TIAD}targetLanguage> {literal(target)} .\n"
        )
    words = table.words
    nodes = [f"<{iris.word(word)}>" for word in words]
    yield from map(_word_lines, words, nodes)
    for number, iri in table.of_words("iri"):
        yield f"{nodes[number]} <{TIAD}entry> {f'<{iri}>' if iri else nodes[number]} .\n"
    for one, other in ConceptTable(table).all_pairs():
        languages = words[one].language, words[other].language
        yield (
            f"{nodes[one]} {links[languages]} {nodes[other]} .\n"
            f"{nodes[other]} {links[languages[::-1]]} {nodes[one]} .\n"
        )


def _word_lines(word: Word, node: str) -> str:
    pos = f"{node} <{TIAD}partOfSpeech> <{LEXINFO}{word.pos}> .\n" if word.pos else ""
    return f"{node} <{TIAD}form> {literal(word.form, word.language)} .\n{pos}"
