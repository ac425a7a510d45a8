"""What `infer` returns, and its RDF in each syntax."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Self

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run, reviewed, unreviewed
from tiad_rdf.model.verdicts import key_of
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.rdf.runs import turtle
from tiad_rdf.rdf.turtle import SYNTAXES, parsed, write_rdf
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers import writer_for
from tiad_rdf.writers.tables import details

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

        `.tsv` is TIAD's format, and `.ttl` is OntoLex. docs/outputs.md lists them all.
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
                "oneta": row.oneta,
                "paths": len(row.paths),
                "pivots": "; ".join(" > ".join(f"{w.form}@{w.language}" for w in path) for path in row.paths),
                **details(row),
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
        """Return it with only the translations that reach a threshold, or that a reviewer has accepted."""
        plain = unreviewed(self)
        accepted = {key_of(row) for row in self if row.checked}
        rows = (row for row in plain if row.confidence >= threshold or key_of(row) in accepted)
        settings = {**self.settings, "threshold": max(float(self.settings.get("threshold", 0)), threshold)}
        return reviewed(replace(plain, translations=tuple(rows), settings=settings), self.verdicts)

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


def write_ontolex(suffix: str, run: Run, file: IO[bytes]) -> None:
    write_rdf(turtle(run), file, SYNTAXES[suffix])
