"""What `infer` returns."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Self

from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import Pair, Verdict, pair
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf.iris import normal_base
from tiad_rdf.rdf.licenses import license_iri
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.writers import writer_for


class Result(Run):
    """An inferred dictionary. Iterating over it gives its translations."""

    def __iter__(self) -> Iterator[Translation]:
        return iter(self.translations)

    def __len__(self) -> int:
        return len(self.translations)

    def write(self, path: StrPath) -> None:
        """Write it, whole or not at all, in the format that the file's name gives.

        The formats are `.tsv` (TIAD's), `.csv`, `.dix`, `.ttl`, `.nt`, `.jsonld` and `.rdf`.
        A further `.gz`, `.bz2` or `.xz` compresses the file.
        """
        writer = writer_for(path)
        with write_whole(path) as file, without_collector():
            writer(self, file)

    def above(self, threshold: float) -> Self:
        """Return it with only the translations whose confidence is at least a threshold."""
        kept = tuple(row for row in self.translations if row.confidence >= threshold)
        earlier = float(self.settings.get("threshold", 0))
        return replace(
            self, translations=kept, settings={**self.settings, "threshold": max(earlier, threshold)}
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
    """Return a result with the verdicts on its language pair, and without the pairs that they reject."""
    languages = {result.source, result.target}
    own = {
        words: verdict
        for words, verdict in verdicts.items()
        if {word.language for word in words} == languages
    }
    rejected = {words for words, verdict in own.items() if not verdict.accepted}
    kept = result.translations
    if rejected:
        kept = tuple(row for row in kept if pair(row.source, row.target) not in rejected)
    return replace(result, translations=kept, verdicts=own)
