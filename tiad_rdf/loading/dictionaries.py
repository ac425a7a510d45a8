"""Reading one dictionary into a part, with any other RDF files that hold its entries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.loading.corrections import corrections
from tiad_rdf.model.normal import TooManyMarksError
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Link
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import TIAD
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.sources.apertium.dix import NotBilingualError
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.glosses import parsed_links, restored_senses
from tiad_rdf.sources.locate import Source
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings, ReadOptions, sample_pair
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.sparql import layer
from tiad_rdf.sparql.links import source_statements
from tiad_rdf.store import tables
from tiad_rdf.store.concepts import ConceptTable, table_of
from tiad_rdf.store.parts import Part, PartFiles, new_key


@dataclass(frozen=True)
class ReadingJob:
    """All that a worker process needs to read a dictionary."""

    source: Source
    part: Part
    """The part to fill in, which so far has only its name, key, origins and method."""
    folder: Path
    iris: Iris
    options: ReadOptions
    same_name: tuple[Part, ...] = ()
    """The store's dictionaries that may be this one already."""
    describers: tuple[Source, ...] = ()
    """Other dictionaries, which describe entries that this one only points to."""


@dataclass(frozen=True)
class Reading:
    """What came of a job."""

    part: Part
    missing: frozenset[str] = frozenset()
    """The nodes that its translations lead to and that it does not describe."""
    runs: tuple[str, ...] = ()
    """The IRIs of the inferred translation sets in it."""
    used: frozenset[str] | None = frozenset()
    """The options that applied, or None if the store had the dictionary, which was not read again."""
    verdicts: Sequence[Verdict] = ()
    """What a person corrected or checked, if it is a glossed file."""


@dataclass(frozen=True)
class ParsedFile:
    """A source that is not RDF, once it has been read and its glosses parsed."""

    source: Source
    links: Sequence[Link]
    findings: Findings


def read_unless_held(job: ReadingJob) -> Reading:
    """Read a source, unless the store has it whole, read with the same options."""
    digest = job.source.digest
    has_no_options = replace(job.options, skip_inferred=False, headwords="") == ReadOptions()
    held = [old for old in job.same_name if old.digest == digest and PartFiles(job.folder, old).is_intact()]
    same = [old for old in held if old.method == job.part.method]
    try:
        if not same:
            return read(job)
    except NotBilingualError:
        if job.source.named:
            raise
        return Reading(replace(job.part, skipped={"monolingual dictionary": 1}))
    except TiadError:
        if not (held and has_no_options):  # It may need the options that it was first read with.
            raise
    kept = same[0] if same else held[0]
    return Reading(replace(kept, name=job.part.name, origins=job.part.origins), used=None)


@without_collector()
def read(job: ReadingJob) -> Reading:
    """Read a source, and write the files of its part."""
    source = job.source
    findings = Findings()
    try:
        if source.kind == "rdf":
            reading = _read_rdf(job, job.part, findings)
            return replace(reading, part=_described_by(reading.part, source, findings))
        links = READERS[source.kind](source.files, job.options, findings)
        parsed = ParsedFile(source, list(parsed_links(links, job.options, findings)), findings)
    except TooManyMarksError as error:
        raise error.at(source.label) from None
    return keep_parsed(PartFiles(job.folder, job.part), parsed)


def keep_parsed(files: PartFiles, parsed: ParsedFile) -> Reading:
    """Write the links of a source that is not RDF."""
    source = parsed.source
    findings = parsed.findings
    part = replace(keep_links(files, parsed.links, findings), in_ontolex=False)
    verdicts = corrections(findings, source.files[0].name, source.origin)
    return Reading(_described_by(part, source, findings), used=frozenset(findings.used), verdicts=verdicts)


def _described_by(part: Part, source: Source, findings: Findings) -> Part:
    names = tuple(file.name for file in source.files)
    return replace(part, digest=source.digest, files=names, license=findings.license, credit=findings.credit)


def keep_links(files: PartFiles, links: Iterable[Link], findings: Findings) -> Part:
    """Write a dictionary's links and concepts, and return its part with what they and the findings tell."""
    links = list(_between_languages(links, findings))
    table = table_of(links, findings.senses, findings.concepts, implies_links=findings.concepts_imply_links)
    tables.write(files.table, table.columns)
    concepts = ConceptTable(table)
    first_link = next(iter(links or concepts.all_links()), None)
    sample = sample_pair(first_link) if first_link else ""
    return replace(
        files.part,
        sizes=_sizes(table, concepts),
        skipped=dict(findings.skipped.most_common()),
        understood=findings.understood or sample,
        in_ontolex=not findings.concepts and _has_tags_and_senses(table),
    )


def _sizes(table: tables.LinkTable, concepts: ConceptTable) -> dict[tuple[str, str], int]:
    """Count the distinct word pairs between each two languages, whichever of them comes first."""
    languages = table.columns["word.language"]
    directed = Counter((languages[one], languages[other]) for one, other in concepts.all_pairs())
    sizes = Counter[tuple[str, str]]()
    for pair, count in directed.items():
        sizes[min(pair), max(pair)] += count
    return dict(sorted(sizes.items()))


def _has_tags_and_senses(table: tables.LinkTable) -> bool:
    """Tell whether every entry has a language tag, and every link the IRIs of its two senses."""
    needed = "entry.tag", "link.left_sense", "link.right_sense"
    return all(name in table.columns and all(table.columns[name]) for name in needed)


def keep_statements(files: PartFiles, blocks: Iterable[bytes]) -> Facts:
    """Write a source's statements, and return those that bear on its translations."""
    facts = Facts()
    with ntriples.create(files.given) as given:
        for block in map(layer.without_layer, blocks):
            given.write(block)
            facts.add(block)
    return facts


def _between_languages(links: Iterable[Link], findings: Findings) -> Iterator[Link]:
    for link in links:
        if link.left.word.language == link.right.word.language:
            findings.skipped["pairs within one language"] += 1
        else:
            yield link


def _read_rdf(job: ReadingJob, part: Part, findings: Findings) -> Reading:
    files = PartFiles(job.folder, replace(part, has_statements=True))
    facts = keep_statements(files, source_statements(job.source, job.iris))
    for describer in job.describers:
        for block in source_statements(describer, job.iris):
            facts.borrow(block)
    languages = languages_in_name(job.source.name) or job.options.languages
    findings.concepts += facts.concepts(languages, findings.skipped)
    links = restored_senses(facts.links(languages, findings.skipped), findings)
    part = keep_links(files, links, findings)
    part = replace(part, in_ontolex=part.in_ontolex and facts.in_ontolex and not job.describers)
    findings.license, findings.credit = facts.rights()
    return Reading(part, frozenset(facts.missing), tuple(facts.instances(f"{TIAD}Run")))


def completed(jobs: Sequence[ReadingJob], readings: Sequence[Reading]) -> list[tuple[ReadingJob, Reading]]:
    """Read again the RDF whose translations lead into other files, together with those files."""
    done = list(zip(jobs, readings, strict=True))
    lacking = [place for place, (job, reading) in enumerate(done) if _needs_other_files(job, reading)]
    if not lacking:
        return done
    missing = {node for place in lacking for node in readings[place].missing}
    offers = []
    for job, reading in done:
        if reading.part.has_statements:
            nodes = _described(PartFiles(job.folder, reading.part), missing - reading.missing)
            offers.append(_Offer(job, nodes, _is_lexicon(reading)))

    absorbed_keys: set[str] = set()
    for place in lacking:
        job, reading = done[place]
        useful = [offer for offer in offers if offer.nodes & reading.missing]
        if not useful:
            continue
        describers = tuple(offer.job.source for offer in useful if not offer.is_lexicon)
        lexicons = [offer.job for offer in useful if offer.is_lexicon]
        # A translation leads to senses, and those to entries, which may be in yet other files.
        lexicons += [offer.job for offer in offers if offer.is_lexicon and offer not in useful]
        lexicon_files = tuple(file for lexicon in lexicons for file in lexicon.source.files)
        source = replace(job.source, files=job.source.files + lexicon_files)
        job = replace(job, source=source, describers=describers)
        done[place] = job, read(replace(job, part=replace(job.part, key=new_key())))
        absorbed_keys.update(lexicon.part.key for lexicon in lexicons)
    return [(job, reading) for job, reading in done if job.part.key not in absorbed_keys]


@dataclass(frozen=True, eq=False)
class _Offer:
    """What one RDF source can tell about the nodes that others lack."""

    job: ReadingJob
    nodes: set[str]
    """Those of the nodes that it describes."""
    is_lexicon: bool


def _needs_other_files(job: ReadingJob, reading: Reading) -> bool:
    """Tell whether a source lacks some nodes. One of several files that gives pairs is taken as whole."""
    is_whole = reading.part.sizes and len(job.source.files) > 1
    return bool(reading.missing) and not is_whole


def _is_lexicon(reading: Reading) -> bool:
    """Tell whether a source holds only entries, with no translation or run."""
    return not (reading.part.sizes or reading.missing or reading.runs)


@without_collector()
def _described(files: PartFiles, nodes: set[str]) -> set[str]:
    """Return which of some nodes a source describes. Only the blocks that mention one are parsed."""
    if not nodes:
        return set()
    facts = Facts()
    terms = {node.encode() for node in nodes}
    for block in files.read_given():
        if not terms.isdisjoint(block.split()):
            facts.add(block)
    return facts.described & nodes
