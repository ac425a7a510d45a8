"""Joining RDF files that make one dictionary only together, such as lexicons and a translation set."""

from collections.abc import Sequence
from dataclasses import replace

from tiad_rdf.store import reading
from tiad_rdf.store.contents import new_key
from tiad_rdf.store.reading import Reading, ReadingJob


def completed(jobs: Sequence[ReadingJob], readings: Sequence[Reading]) -> list[tuple[ReadingJob, Reading]]:
    """Read again the RDF whose translations lead into other files, together with those files."""
    done = list(zip(jobs, readings, strict=True))
    joined: set[str] = set()
    for place, (job, outcome) in enumerate(done):
        if not outcome.missing or (outcome.part.sizes and len(job.source.files) > 1):
            continue
        others = [
            (other, read)
            for other, read in zip(jobs, readings, strict=True)
            if other is not job and other.nodes_file.exists()
            if not outcome.missing.isdisjoint(other.nodes_file.read_bytes().decode().split("\n"))
        ]
        if others:
            # A translation leads to senses, and those to entries, which may be in yet other files.
            others += [
                (other, read)
                for other, read in zip(jobs, readings, strict=True)
                if other is not job and other.nodes_file.exists() and not read.missing
                if not (read.part.sizes or read.runs) and (other, read) not in others
            ]
            lexicons = [other for other, read in others if not (read.part.sizes or read.missing or read.runs)]
            files = job.source.files + tuple(file for other in lexicons for file in other.source.files)
            describers = tuple(other.source for other, _ in others if other not in lexicons)
            job = replace(job, source=replace(job.source, files=files), describers=describers)
            done[place] = job, reading.read(replace(job, part=replace(job.part, key=new_key())))
            joined.update(other.part.key for other in lexicons)
    return [(job, outcome) for job, outcome in done if job.part.key not in joined]
