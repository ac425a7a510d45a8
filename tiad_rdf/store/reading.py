"""Reading one dictionary into the files of a part."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tiad_rdf.model.words import Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.apertium.bundled import bundled_rights
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.rdf.parsing import read_statements
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.store import layer
from tiad_rdf.store.parts import Part, PartFiles


@dataclass(frozen=True)
class Job:
    """All that a worker process needs to read a dictionary."""

    source: Source
    part: Part
    """Its name, key and origin, with any licence and credit that the user gave."""
    folder: Path
    iris: Iris
    options: ReadOptions
    lenders: tuple[Source, ...] = ()
    """Other dictionaries, which describe entries that this one only points to."""

    @property
    def files(self) -> PartFiles:
        return PartFiles(self.folder, self.part.key)

    @property
    def nodes_file(self) -> Path:
        """Where the nodes that it describes are listed, until the load ends."""
        return self.folder / f"{self.part.key}.nodes"


@dataclass(frozen=True)
class Reading:
    """What came of a job."""

    part: Part
    missing: frozenset[str] = frozenset()
    """The nodes that its translations lead to and that it does not describe."""
    runs: tuple[str, ...] = ()
    """The IRIs of the inferred translation sets in it."""


@without_collector()
def read(job: Job) -> Reading:
    digest, _ = job.source.fingerprint
    license_, credit = bundled_rights(job.source.name, digest)
    part = replace(job.part, digest=digest, files=tuple(file.name for file in job.source.files))
    skipped: Counter[str] = Counter()
    if job.source.kind == "rdf":
        facts = _read_rdf(job)
        languages = languages_in_name(job.source.name) or job.options.languages
        part = spool(part, job.files, facts.links(languages, skipped), skipped)
        part = replace(part, in_ontolex=part.in_ontolex and facts.in_ontolex and not job.lenders)
        job.nodes_file.write_bytes("\n".join(facts.described).encode())
        license_, credit = facts.rights()
        reading = Reading(part, frozenset(facts.missing), tuple(facts.instances(f"{TIAD}Run")))
    else:
        findings = Findings(skipped)
        links = READERS[job.source.kind](job.source.files, job.options, findings)
        reading = Reading(replace(spool(part, job.files, links, skipped), in_ontolex=False))
        license_, credit = license_ or findings.license, credit or findings.credit
    part = replace(reading.part, license=part.license or license_, credit=part.credit or credit)
    return replace(reading, part=part)


def spool(part: Part, files: PartFiles, links: Iterable[Link], skipped: Counter[str]) -> Part:
    """Write a dictionary's distinct links, and return its part with their counts."""
    sizes: Counter[tuple[str, str]] = Counter()
    complete = True

    def distinct() -> Iterator[Link]:
        nonlocal complete
        seen: set[Link] = set()
        pairs: set[tuple[Word, Word]] = set()
        for link in links:
            left, right = link.left.word, link.right.word
            if left.language == right.language:
                skipped["pairs within one language"] += 1
            elif link not in seen:
                seen.add(link)
                complete &= all((link.left.tag, link.right.tag, link.left_sense, link.right_sense))
                pair = (left, right) if left.language < right.language else (right, left)
                if pair not in pairs:
                    pairs.add(pair)
                    sizes[pair[0].language, pair[1].language] += 1
                yield link

    files.write_links(distinct())
    return replace(
        part, sizes=dict(sorted(sizes.items())), skipped=dict(skipped.most_common()), in_ontolex=complete
    )


def origin_hash(place: str) -> str:
    """Stand for a path or URL in a manifest, which may be passed on and should not show either."""
    return hashlib.sha256(place.encode(errors="surrogateescape")).hexdigest()[:16]


def _read_rdf(job: Job) -> Facts:
    facts = Facts()
    with ntriples.create(job.files.given) as given:
        for block in _statements(job.source, job.iris):
            given.write(block)
            facts.add(block)
    for lender in job.lenders:
        for block in _statements(lender, job.iris):
            facts.borrow(block)
    return facts


def _statements(source: Source, iris: Iris) -> Iterator[bytes]:
    for number, file in enumerate(source.files, 1):
        yield from map(
            layer.without_layer, read_statements(file, f"{iris.nodes(source.fingerprint[0])}{number}/")
        )
