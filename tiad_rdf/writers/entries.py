"""A run as lexicographers' formats arrange it: headwords, their senses, and a line of credits."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation, Word


class Headword(NamedTuple):
    form: str
    pos: str
    gender: str
    senses: list[list[Translation]]
    """In the run's order, so the first translation of the first sense is the best."""


def genders_in(run: Run) -> Mapping[Word, str]:
    return {word: entry.gender for word, entry in run.evidence().entries.items() if entry.gender}


def headwords(run: Run, genders: Mapping[Word, str]) -> Iterator[Headword]:
    """Yield each source word. A translation that the scorer put in no sense is a sense of its own."""
    words: dict[tuple[str, str], dict[int | Word, list[Translation]]] = {}
    for row in run.translations:
        senses = words.setdefault((row.source.form, row.pos), {})
        senses.setdefault(row.target if row.sense is None else row.sense, []).append(row)
    for (form, pos), senses in words.items():
        groups = list(senses.values())
        yield Headword(form, pos, genders.get(groups[0][0].source, ""), groups)


def title(run: Run) -> str:
    """Return the dictionary's title, escaped for XML."""
    return escape(run.title or f"{language_name(run.source)}-{language_name(run.target)} dictionary")


def provenance(run: Run) -> list[str]:
    """Return sentences, escaped for XML, that say how the run was made and credit its sources."""
    lines = [f"Inferred by tiad-rdf {run.version}, with the scorer {run.scorer}."]
    for source in run.inputs:
        rights = "; ".join(filter(None, (source.credit, source.license)))
        lines.append(f"Source: {source.name} ({rights})." if rights else f"Source: {source.name}.")
    return [escape(line) for line in lines]
