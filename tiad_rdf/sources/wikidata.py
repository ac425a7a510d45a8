"""Wikidata's lexemes as JSON: single entities, the API's answers and the dump."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.rdf.iris import valid_iri
from tiad_rdf.rdf.licenses import CC0
from tiad_rdf.sources.jsonl import Record, from_records
from tiad_rdf.sources.links import LinkMaker, reader
from tiad_rdf.sources.locate import Source, joined
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.rdf.roles import WIKIDATA, WIKIDATA_GENDERS, WIKIDATA_POS

CREDIT = "Wikidata's contributors"
_GENDER, _ITEM_FOR_SENSE, _TRANSLATION = "P5185", "P5137", "P5972"


class _Sense(NamedTuple):
    """A sense, or a lexeme as a whole, since a translation is at times stated there."""

    id: str
    lemmas: list[Entry]
    items: list[str]
    translations: list[str]


def join_lexemes(sources: list[Source]) -> list[Source]:
    return [joined("wikidata-lexemes", sources)]


@reader
def read_lexemes(files: Sequence[InputFile], maker: LinkMaker) -> Iterator[Link]:
    """Yield the stated translations, and keep each item as a concept for each part of speech."""
    maker.findings.license, maker.findings.credit = CC0, CREDIT
    lemmas: dict[str, list[Entry]] = {}
    stated: list[tuple[str, str]] = []
    concepts: dict[str, list[Entry]] = {}
    for sense in (sense for file in files for sense in _senses(file, maker)):
        lemmas[sense.id] = sense.lemmas
        stated += [(sense.id, other) for other in sense.translations]
        for item in sense.items:
            for lemma in sense.lemmas:
                concepts.setdefault(f"{item} {lemma.word.pos}".strip(), []).append(lemma)
    for sense_id, other in stated:
        if other not in lemmas:
            maker.skipped["translations into a lexeme that was not given"] += 1
        yield from maker.links(lemmas[sense_id], lemmas.get(other, ()), sense_id)
    for key, entries in concepts.items():
        maker.add_concept(key, entries)


def lexeme_entries(file: InputFile) -> Iterator[Entry]:
    """Yield each lemma of each lexeme, with the lexeme's IRI."""
    for sense in _senses(file, LinkMaker(ReadOptions(), Findings())):
        if "-" not in sense.id:
            yield from sense.lemmas


def _senses(file: InputFile, maker: LinkMaker) -> Iterator[_Sense]:
    return from_records(file, "Wikidata's lexemes", partial(_in_record, maker))


def _in_record(maker: LinkMaker, record: Record) -> Iterator[_Sense]:
    lexemes: Iterable[Record] = record["entities"].values() if "entities" in record else [record]
    for lexeme in (lexeme for lexeme in lexemes if "lemmas" in lexeme):
        pos = WIKIDATA_POS.get(lexeme.get("lexicalCategory", ""), "")
        genders = {WIKIDATA_GENDERS[item] for item in _claims(lexeme, _GENDER) if item in WIKIDATA_GENDERS}
        entries = (
            maker.entry(lemma["value"], lemma["language"], pos, " ".join(sorted(genders)))
            for lemma in lexeme["lemmas"].values()
        )
        iri = valid_iri(WIKIDATA + lexeme["id"])
        lemmas = [entry._replace(iri=iri) for entry in entries if entry]
        for sense in (lexeme, *(lexeme.get("senses") or ())):
            yield _Sense(
                str(sense["id"]), lemmas, _claims(sense, _ITEM_FOR_SENSE), _claims(sense, _TRANSLATION)
            )


def _claims(entity: Record, property_: str) -> list[str]:
    """Return the entities that a property leads to. Wikidata writes an entity with no claims as `[]`."""
    claims = (entity.get("claims") or {}).get(property_, ())
    snaks = (claim["mainsnak"] for claim in claims if claim.get("rank") != "deprecated")
    return [str(snak["datavalue"]["value"]["id"]) for snak in snaks if "datavalue" in snak]
