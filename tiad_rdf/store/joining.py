"""Joining RDF files that make one dictionary only together, such as lexicons and a translation set."""

from collections.abc import Sequence
from dataclasses import replace

from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.store import reading
from tiad_rdf.store.contents import new_key
from tiad_rdf.store.parts import PartFiles
from tiad_rdf.store.reading import Reading, ReadingJob


def completed(jobs: Sequence[ReadingJob], readings: Sequence[Reading]) -> list[tuple[ReadingJob, Reading]]:
    """Read again the RDF whose translations lead into other files, together with those files."""
    done = list(zip(jobs, readings, strict=True))
    lacking = [
        place
        for place, (job, read) in enumerate(done)
        if read.missing and not (read.part.sizes and len(job.source.files) > 1)
    ]
    missing = {node for place in lacking for node in readings[place].missing}
    rdf = [(job, read) for job, read in done if lacking and read.part.has_statements]
    offered = {
        job.part.key: _described(PartFiles(job.folder, read.part), missing - read.missing)
        for job, read in rdf
    }
    joined: set[str] = set()
    for place in lacking:
        job, outcome = done[place]
        others = [(other, read) for other, read in rdf if offered[other.part.key] & outcome.missing]
        if others:
            # A translation leads to senses, and those to entries, which may be in yet other files.
            others += [
                (other, read) for other, read in rdf if _is_lexicon(read) and (other, read) not in others
            ]
            lexicons = [other for other, read in others if _is_lexicon(read)]
            files = job.source.files + tuple(file for other in lexicons for file in other.source.files)
            describers = tuple(other.source for other, _ in others if other not in lexicons)
            job = replace(job, source=replace(job.source, files=files), describers=describers)
            done[place] = job, reading.read(replace(job, part=replace(job.part, key=new_key())))
            joined.update(other.part.key for other in lexicons)
    return [(job, outcome) for job, outcome in done if job.part.key not in joined]


def _is_lexicon(read: Reading) -> bool:
    return not (read.part.sizes or read.missing or read.runs)


@without_collector()
def _described(files: PartFiles, nodes: set[str]) -> set[str]:
    """Return which of some nodes a source describes. Only the blocks that mention one are parsed."""
    facts, terms = Facts(), {node.encode() for node in nodes}
    for block in files.read_given() if nodes else ():
        if not terms.isdisjoint(block.split()):
            facts.add(block)
    return facts.described & nodes
