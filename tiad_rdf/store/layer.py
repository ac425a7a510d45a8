"""The statements made from a dictionary's links: the normalised layer, and OntoLex where it had none."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import DCT, LEXINFO, LIME, ONTOLEX, RDF, RDFS, TIAD, VARTRANS
from tiad_rdf.store.parts import Part, PartFiles

_A = f"<{RDF}type>"
_LINK = r"<\S*/link/[\w-]+/[\w-]+>"
_LAYER_STARTS = (
    rf"\S+ <{TIAD}(form|partOfSpeech|entry)>",
    rf"<\S*/word/\S*> {_LINK}",
    rf"{_LINK} (<{TIAD}\w+>|\S+ <{TIAD}link>)",
)
_LAYER_LINE = re.compile(f"(?m)^({'|'.join(_LAYER_STARTS)}) .*\n".encode())


def write_layer(files: PartFiles, iris: Iris) -> None:
    """Write what the path queries read: each word's form and part of speech, and its links both ways."""
    with ntriples.create(files.layer) as file:
        file.writelines(_blocks(_layer(files.read_links(), iris)))


def derive(part: Part, files: PartFiles, iris: Iris) -> None:
    """Write a dictionary's other statements, which only users' queries read."""
    with ntriples.create(files.derived) as file:
        file.write(link_properties(part.sizes, iris))
        file.writelines(_blocks(chain(_description(part, iris), _entries(part, files.read_links(), iris))))


def link_properties(pairs: Iterable[tuple[str, str]], iris: Iris) -> bytes:
    """Declare the property for each direction of some language pairs."""
    return "".join(
        f"<{iris.link(source, target)}> <{RDFS}subPropertyOf> <{TIAD}link> .\n"
        f"<{iris.link(source, target)}> <{TIAD}sourceLanguage> {literal(source)} .\n"
        f"<{iris.link(source, target)}> <{TIAD}targetLanguage> {literal(target)} .\n"
        for pair in pairs
        for source, target in (pair, pair[::-1])
    ).encode()


def without_layer(block: bytes) -> bytes:
    """Drop the layer from statements that were exported, since a store holds only the layer that it made."""
    return _LAYER_LINE.sub(b"", block) if TIAD.encode() in block or b"/link/" in block else block


def _entry(entry: Entry, iris: Iris) -> Iterator[str]:
    node, form = f"<{entry.iri or iris.word(entry.word)}>", f"<{entry.form_iri or iris.form(entry.word)}>"
    if entry.word.pos:
        yield f"{node} <{LEXINFO}partOfSpeech> <{LEXINFO}{entry.word.pos}> .\n"
    yield (
        f"{node} {_A} <{ONTOLEX}LexicalEntry> .\n"
        f"{node} <{ONTOLEX}lexicalForm> {form} .\n"
        f"{form} {_A} <{ONTOLEX}Form> .\n"
        f"{form} <{ONTOLEX}writtenRep> {literal(entry.literal, entry.tag or entry.word.language)} .\n"
    )


def _blocks(lines: Iterator[str]) -> Iterator[bytes]:
    while block := "".join(islice(lines, 10_000)):
        yield block.encode()


def _description(part: Part, iris: Iris) -> Iterator[str]:
    node = f"<{iris.dictionary(part.name)}>"
    yield f"{node} {_A} <{TIAD}SourceDictionary> .\n"
    yield f"{node} <{DCT}title> {literal(part.name)} .\n"
    if part.license:
        yield f"{node} <{DCT}license> <{part.license}> .\n"
    if part.credit:
        yield f"{node} <{TIAD}credit> {literal(part.credit)} .\n"


def _layer(links: Iterable[Link], iris: Iris) -> Iterator[str]:
    nodes: dict[Word, str] = {}
    for link in links:
        left, right = link.left.word, link.right.word
        for word in (left, right):
            if word not in nodes:
                node = nodes[word] = f"<{iris.word(word)}>"
                yield f"{node} <{TIAD}form> {literal(word.form, word.language)} .\n"
                if word.pos:
                    yield f"{node} <{TIAD}partOfSpeech> <{LEXINFO}{word.pos}> .\n"
        yield (
            f"{nodes[left]} <{iris.link(left.language, right.language)}> {nodes[right]} .\n"
            f"{nodes[right]} <{iris.link(right.language, left.language)}> {nodes[left]} .\n"
        )


def _entries(part: Part, links: Iterable[Link], iris: Iris) -> Iterator[str]:
    dictionary = iris.dictionary(part.name)
    if not part.in_ontolex:
        yield f"<{dictionary}> {_A} <{VARTRANS}TranslationSet> .\n"
        for language in sorted({language for pair in part.sizes for language in pair}):
            yield f"<{dictionary}/{language}> {_A} <{LIME}Lexicon> .\n"
            yield f"<{dictionary}/{language}> <{LIME}language> {literal(language)} .\n"
    seen: set[Entry] = set()
    for link in links:
        for entry in (link.left, link.right):
            if entry not in seen:
                seen.add(entry)
                word = iris.word(entry.word)
                yield f"<{word}> <{TIAD}entry> <{entry.iri or word}> .\n"
                if not part.in_ontolex:
                    yield f"<{dictionary}/{entry.word.language}> <{LIME}entry> <{entry.iri or word}> .\n"
                    yield from _entry(entry, iris)
        if not part.in_ontolex:
            yield from _translation(link, dictionary, iris)


def _translation(link: Link, dictionary: str, iris: Iris) -> Iterator[str]:
    minted = iris.translation(link.left.word, link.right.word)
    node = f"<{link.iri or minted}>"
    yield f"<{dictionary}> <{VARTRANS}trans> {node} .\n{node} {_A} <{VARTRANS}Translation> .\n"
    for role, entry, given in (
        ("source", link.left, link.left_sense),
        ("target", link.right, link.right_sense),
    ):
        sense = f"<{given}>" if given else f"<{minted}/{role}>"
        yield (
            f"{node} <{VARTRANS}{role}> {sense} .\n"
            f"{sense} {_A} <{ONTOLEX}LexicalSense> .\n"
            f"{sense} <{ONTOLEX}isSenseOf> <{entry.iri or iris.word(entry.word)}> .\n"
        )
    if link.direction:
        yield f"{node} <{TIAD}direction> {literal(link.direction)} .\n"
