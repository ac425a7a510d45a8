"""A source dictionary as OntoLex, for those that came in another shape or format."""

from collections.abc import Collection, Iterable, Iterator

from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris, short_digest
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.turtle import entry_turtle, parsed, pieces, sense_turtle, text_property, translation_turtle


def dictionary_statements(
    name: str, pairs: Collection[tuple[str, str]], links: Iterable[Link], iris: Iris
) -> Iterator[bytes]:
    """Yield a dictionary's lexicons, entries and translations as blocks of N-Triples.

    `pairs` are its pairs of languages, each in alphabetical order.
    """
    return ntriples.blocks_of(parsed(pieces(_paragraphs(iris.dictionary(name), pairs, links, iris))))


def _paragraphs(
    dictionary: str, pairs: Collection[tuple[str, str]], links: Iterable[Link], iris: Iris
) -> Iterator[str]:
    # TIAD's OTIC client finds a translation set by its two languages, so each pair has a set of its own.
    sets = {
        pair: f"<{dictionary}/{'-'.join(pair)}>" if len(pairs) > 1 else f"<{dictionary}>" for pair in pairs
    }
    for (first, second), node in sets.items():
        yield f"{node} a vartrans:TranslationSet ; lime:language {literal(first)}, {literal(second)} .\n"
        if len(pairs) > 1:
            yield f"<{dictionary}> dct:hasPart {node} .\n"
    for language in sorted({language for pair in pairs for language in pair}):
        yield f"<{iris.lexicon(language)}> a lime:Lexicon ; lime:language {literal(language)} .\n"
    seen: set[Entry] = set()
    first_variants: dict[tuple[Word, Word], tuple[str, ...]] = {}
    for link in links:
        for entry in (link.left, link.right):
            if entry not in seen:
                seen.add(entry)
                node = _entry_node(entry, iris)
                yield f"<{iris.lexicon(entry.word.language)}> lime:entry {node} .\n"
                yield entry_turtle(node, f"<{entry.form_iri or iris.form(entry.word)}>", entry)
        left, right = link.left.word, link.right.word
        # Two words may be linked several times, with other tags or in other senses. Each is a translation.
        variant = link.left.analysis, link.right.analysis, link.direction, link.sense + link.place
        minted = iris.translation(left, right)
        if first_variants.setdefault((left, right), variant) != variant:
            minted += f"/{short_digest(variant)}"
        languages = min(left.language, right.language), max(left.language, right.language)
        yield _translation(link, sets[languages], minted, iris)


def _translation(link: Link, member_of: str, minted: str, iris: Iris) -> str:
    node = f"<{link.iri or minted}>"
    source, target = (
        f"<{link.left_sense or minted + '/source'}>",
        f"<{link.right_sense or minted + '/target'}>",
    )
    direction, label = (
        text_property("tiad:direction", link.direction),
        text_property("tiad:senseLabel", link.sense),
    )
    if link.place:
        sense, place = link.place.split(".")
        label += f"{text_property('tiad:gloss', link.gloss)} ; tiad:senseNumber {sense} ; tiad:place {place}"
    left, right = (text_property("tiad:analysis", entry.analysis) for entry in (link.left, link.right))
    return (
        translation_turtle(member_of, node, source, target, "vartrans:Translation", direction)
        + sense_turtle(source, _entry_node(link.left, iris), left + label)
        + sense_turtle(target, _entry_node(link.right, iris), right)
    )


def _entry_node(entry: Entry, iris: Iris) -> str:
    return f"<{entry.iri or iris.word(entry.word)}>"
