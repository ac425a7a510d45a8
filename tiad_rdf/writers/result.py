"""What `infer` returns."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run, in_order
from tiad_rdf.model.verdicts import Pair, Verdict
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.rdf.runs import turtle
from tiad_rdf.rdf.turtle import parsed
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers import writer_for

if TYPE_CHECKING:
    import rdflib


class Result(Run):
    """An inferred dictionary. Iterating over it gives its translations."""

    def __iter__(self) -> Iterator[Translation]:
        return iter(self.translations)

    def __len__(self) -> int:
        return len(self.translations)

    def write(self, path: StrPath) -> None:
        """Write it, whole or not at all, in the format that the file's name gives.

        `.tsv` is TIAD's format, and `.ttl` is OntoLex. docs/formats.md lists them all.
        A further `.gz`, `.bz2` or `.xz` compresses the file.
        """
        writer = writer_for(path)
        with write_whole(path) as file, without_collector():
            writer(self, file)

    def to_records(self) -> list[dict[str, str | float | int | bool | None]]:
        """Return a flat dict for each translation, as `pandas.DataFrame` takes them."""
        return [
            {
                "source": row.source.form,
                "target": row.target.form,
                "pos": row.pos,
                "confidence": row.confidence,
                "source_language": self.source,
                "target_language": self.target,
                "sense": row.sense,
                "known": row.known,
                "paths": len(row.paths),
                "pivots": "; ".join(" > ".join(f"{w.form}@{w.language}" for w in path) for path in row.paths),
            }
            for row in self.translations
        ]

    def to_graph(self) -> "rdflib.Graph":
        """Return the statements of its Turtle file as a new rdflib graph, which you may change."""
        import rdflib

        graph = rdflib.Graph()
        with without_collector():
            for block in ntriples.blocks_of(parsed(turtle(self))):
                graph.parse(data=block, format="nt")
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace, replace=True)
        return graph

    def above(self, threshold: float) -> Self:
        """Return it with only the translations whose confidence is at least a threshold."""
        kept, overruled = (
            tuple(row for row in rows if row.confidence >= threshold)
            for rows in (self.translations, self.overruled)
        )
        earlier = float(self.settings.get("threshold", 0))
        return replace(
            self,
            translations=kept,
            overruled=overruled,
            settings={**self.settings, "threshold": max(earlier, threshold)},
        )

    def described(
        self,
        *,
        title: str | None = None,
        publisher: str | None = None,
        license: str | None = None,
        base_iri: str | None = None,
    ) -> Self:
        """Return it with other metadata for its RDF. A licence is an IRI or an SPDX identifier."""
        return replace(
            self,
            title=normal_form(title) if title else self.title,
            publisher=normal_form(publisher) if publisher else self.publisher,
            license=license_iri(license) if license else self.license,
            base_iri=normal_base(base_iri) if base_iri else self.base_iri,
        )


def reviewed(result: Result, verdicts: Mapping[Pair, Verdict]) -> Result:
    """Return a result with these verdicts laid over the scorer's rows, in place of any earlier ones.

    Rejected pairs go. Added and preferred ones have confidence 1, and the preferred one is its word's first.
    """
    result, languages = unreviewed(result), {result.source, result.target}
    own = {words: verdict for words, verdict in verdicts.items() if {w.language for w in words} == languages}
    rejected = {_ends(result, verdict) for verdict in own.values() if not verdict.accepted}
    certain = {_ends(result, v): v for v in own.values() if v.is_certain_from(result.source)}
    if not rejected and not certain:
        return replace(result, verdicts=own)
    overruled = {row[:2]: row for row in result if row[:2] in rejected or row[:2] in certain}
    raised = [overruled.get(ends, Translation(*ends, 0))._replace(confidence=1.0) for ends in certain]
    preferred = {ends for ends, verdict in certain.items() if result.source in verdict.preferred_for}
    rows = sorted(
        [*(row for row in result if row[:2] not in overruled), *raised],
        key=lambda row: (row.source.form, row.pos, row[:2] not in preferred, in_order(row)),
    )
    return replace(result, translations=tuple(rows), verdicts=own, overruled=tuple(overruled.values()))


def unreviewed(result: Result) -> Result:
    """Return a result as its scorer gave it, with no verdicts."""
    certain = {_ends(result, v) for v in result.verdicts.values() if v.is_certain_from(result.source)}
    rows = result.translations
    if certain or result.overruled:
        rows = tuple(
            sorted([*(row for row in rows if row[:2] not in certain), *result.overruled], key=in_order)
        )
    return replace(result, translations=rows, verdicts={}, overruled=())


def _ends(run: Run, verdict: Verdict) -> Pair:
    """Return a verdict's words as the run's source and target."""
    first, second = verdict.first, verdict.second
    return (first, second) if first.language == run.source else (second, first)
