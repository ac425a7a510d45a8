"""Turning what a user names into parts: files, endpoints, other stores and exports."""

import filecmp
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.rdf import ntriples
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.workers import spread
from tiad_rdf.sources.apertium.dix import NotBilingualError
from tiad_rdf.sources.endpoint.reader import Endpoint, EndpointReader
from tiad_rdf.sources.locate import Source, locate
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import ReadOptions
from tiad_rdf.sources.rdf.shapes import Facts
from tiad_rdf.store import engine, exchange, layer, manifest, reading, runs
from tiad_rdf.store.contents import Contents, new_key
from tiad_rdf.store.description import Description
from tiad_rdf.store.disk import Folder, link_or_copy
from tiad_rdf.store.joining import completed
from tiad_rdf.store.parts import Part
from tiad_rdf.store.reading import Job, Reading

_log = logging.getLogger(__name__)

Place = StrPath | Endpoint

_BYTES_WORTH_WORKERS = 1 << 20


@dataclass
class Loader:
    """One load: it adds parts to some contents, which the caller then commits or drops."""

    contents: Contents
    options: ReadOptions = field(default_factory=ReadOptions)
    license: str = ""
    credit: str = ""
    replacing: bool = False
    """Whether a dictionary replaces its namesake from another place."""
    touching: frozenset[str] | None = None
    """If given, only the dictionaries that hold one of these languages are kept."""
    adopts_base: bool = False
    """Whether the base IRI is still free, so that a store or export that is loaded first may set it."""
    verdicts: list[Verdict] = field(default_factory=list)
    """Those that came with the sources."""
    seen_languages: set[str] = field(default_factory=set)
    """Including those of dictionaries that were not kept."""
    _added: set[str] = field(default_factory=set)

    def load(self, places: Sequence[Place]) -> None:
        scratch = self.contents.folder / new_key()
        scratch.mkdir()
        paths = [place for place in places if not isinstance(place, Endpoint)]
        stores = [path for path in paths if manifest.is_store(Path(path))]
        for path in stores:
            self._store(Folder(Path(path)))
        sources = []
        for source in locate([path for path in paths if path not in stores], scratch):
            if len(source.files) == 1 and exchange.is_export(source.files[0]):
                self._adopt(exchange.unpack(source.files[0], scratch), whole=False)
            elif self._needs(languages_in_name(source.name) if source.name.startswith("apertium-") else None):
                sources.append(source)
        self._files(sources)
        for place in places:
            if isinstance(place, Endpoint):
                self._endpoint(EndpointReader(place))

    def _needs(self, languages: Iterable[str] | None) -> bool:
        if languages is None:
            return True
        self.seen_languages.update(languages)
        return self.touching is None or not self.touching.isdisjoint(languages)

    def _files(self, sources: Sequence[Source]) -> None:
        setting = self.contents.folder, self.contents.iris, self.options
        jobs = [Job(source, self._draft(source.name, source.origin), *setting) for source in sources]
        sizes = [_stored_size(source) for source in sources]
        readings = []
        with progress.step("Reading dictionaries", sum(sizes)) as advance:
            known = frozenset() if self._has_options() else self._known()
            outcomes = spread(partial(_read, known), jobs, worthwhile=sum(sizes) > _BYTES_WORTH_WORKERS)
            for outcome, size in zip(outcomes, sizes, strict=True):
                readings.append(outcome)
                advance(size)
        empty = []
        for job, outcome in completed(jobs, readings):
            if outcome is None:
                _log.info("%s is already in the store.", job.source.label)
                self._added.add(job.part.name)
            elif outcome.part.sizes:
                self._admit(outcome.part, job.source.label)
            elif outcome.runs:
                self._runs_file(job, outcome)
            else:
                empty.append((job.source, outcome))
        for source, outcome in empty:
            if source.named or not (self._added or self.seen_languages):
                raise TiadError(_nothing_in(source, outcome))
            _log.warning("%s", _nothing_in(source, outcome))

    def _has_options(self) -> bool:
        return bool(self.options != ReadOptions() or self.license or self.credit)

    def _known(self) -> frozenset[tuple[str, str]]:
        return frozenset((part.name, part.digest) for part in self.contents.of_kind("dictionary"))

    def _draft(self, name: str, origin: str) -> Part:
        name = normal_form(name.encode(errors="replace").decode().replace("/", "-")) or "dictionary"
        origin = reading.origin_hash(origin)
        return Part(name, "dictionary", new_key(), origin=origin, license=self.license, credit=self.credit)

    def _admit(self, part: Part, label: str) -> None:
        """Add a dictionary that has been read, unless the store has it. An update replaces."""
        if not self._needs({language for pair in part.sizes for language in pair}):
            return
        held = self.contents.of_kind("dictionary")
        twin = next((old for old in held if self._same(old, part)), None)
        if (
            twin
            and twin.license == (part.license or twin.license)
            and twin.credit == (part.credit or twin.credit)
        ):
            if twin.name not in self._added:
                _log.info("%s is already in the store, as %s.", label, twin.name)
            self._added.add(twin.name)
            return
        earlier = [old for old in held if old.name not in self._added]
        old = twin or next((old for old in earlier if part.origin and old.origin == part.origin), None)
        old = old or next((old for old in earlier if self.replacing and old.name == part.name), None)
        name = old.name if old else self.contents.free_name(part.name)
        if old:
            _log.info("Replacing %s with %s.", name, label)
        elif name != part.name and part.name not in self._added:
            _log.warning(
                "The store has another %s, so %s is named %s. To replace instead, use --replace.",
                part.name,
                label,
                name,
            )
        if twin:
            part = replace(part, license=part.license or twin.license, credit=part.credit or twin.credit)
        self.contents.parts[name] = replace(part, name=name)
        self._added.add(name)
        if part.skipped:
            _log.info("%s: skipped %s.", label, reasons(part))

    def _same(self, old: Part, new: Part) -> bool:
        # A table's languages may come from its name, so equal bytes are not enough.
        if (old.digest, old.sizes) != (new.digest, new.sizes):
            return False
        links = self.contents.files(old).links, self.contents.files(new).links
        return not old.origin or not new.origin or filecmp.cmp(*links, shallow=False)

    def _runs_file(self, job: Job, outcome: Reading) -> None:
        if len(outcome.runs) > 1:
            self.contents.parts[self.contents.free_name(job.part.name)] = replace(
                outcome.part, name=self.contents.free_name(job.part.name), in_ontolex=True
            )
            return
        try:
            self._run(list(ntriples.read_blocks([job.files.given])))
        except TiadError as error:
            raise TiadError(f"{job.source.label}: {error}") from error

    def _run(self, blocks: list[bytes]) -> None:
        description = Description(blocks)
        run = description.run()
        first, second = sorted((run.source, run.target))
        runs.put(self.contents, Part(run.key, "run", new_key(), sizes={(first, second): len(run)}), blocks)
        self.verdicts += description.verdicts()
        self._added.add(run.key)

    def _endpoint(self, endpoint: EndpointReader) -> None:
        pairs = endpoint.language_pairs()
        if not pairs:
            raise TiadError(
                f"{endpoint.label}: no translations found. Check the address and the named graphs."
            )
        for pair in filter(self._needs, pairs):
            part = self._draft("-".join(pair), f"{endpoint.label} {endpoint.graphs} {pair}")
            files, skipped = self.contents.files(part), Counter[str]()
            part = reading.spool(part, files, sorted(endpoint.links(pair, skipped)), skipped)
            digest = ntriples.digest(ntriples.read_blocks([files.links]))
            if part.sizes:
                self._admit(
                    replace(part, digest=digest, in_ontolex=False), f"{part.name} at {endpoint.label}"
                )

    def _store(self, folder: Folder) -> None:
        snapshot = folder.snapshot()
        self._adopt(snapshot.contents, whole=True)
        self.verdicts += folder.verdicts.all().values()

    def _adopt(self, other: Contents, *, whole: bool) -> None:
        """Take over the parts of another store, which are `whole`, or of an export."""
        if self.adopts_base and not self.contents.parts:
            self.contents.base_iri = other.base_iri
        base = self.contents.base_iri
        for old in other.parts.values():
            blocks = (other.iris.rebase_lines(block, base) for block in engine.statements(other, [old]))
            if old.kind == "run":
                self._run(list(blocks))
            elif old.kind == "verdicts":
                self.verdicts += [] if whole else Description(blocks).verdicts()
            elif self._needs({language for pair in old.sizes for language in pair}):
                part = replace(old, key=new_key(), origin="")
                if whole and base == other.base_iri:
                    files = other.files(old)
                    for path in set(files.existing()) - {files.layer, files.derived}:
                        link_or_copy(path, self.contents.folder / path.name.replace(old.key, part.key))
                else:
                    part = self._extract(part, map(layer.without_layer, blocks))
                self._admit(part, old.name)

    def _extract(self, part: Part, blocks: Iterable[bytes]) -> Part:
        facts, files, skipped = Facts(), self.contents.files(part), Counter[str]()
        with ntriples.create(files.given) as given:
            for block in blocks:
                given.write(block)
                facts.add(block)
        read = reading.spool(part, files, facts.links(None, skipped), skipped)
        return replace(read, skipped=part.skipped, in_ontolex=True)


def reasons(part: Part) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in part.skipped.items())


def _stored_size(source: Source) -> int:
    path = Path(source.origin)
    return path.stat().st_size if path.is_file() else _BYTES_WORTH_WORKERS // 4


def _read(known: frozenset[tuple[str, str]], job: Job) -> Reading | None:
    """Read a source, unless the store has its name and digest."""
    if (job.part.name, job.source.fingerprint[0]) in known:
        return None
    try:
        return reading.read(job)
    except NotBilingualError:
        if job.source.named:
            raise
        return Reading(replace(job.part, skipped={"monolingual dictionary": 1}))


def _nothing_in(source: Source, outcome: Reading) -> str:
    if outcome.missing:
        return f"{source.label}: no translations found, as it lacks their entries. Give its lexicons too."
    if outcome.part.skipped:
        return f"{source.label}: no translations found. Skipped {reasons(outcome.part)}."
    advice = (
        "If it is a lexicon, give its translation set too."
        if source.kind == "rdf"
        else "It holds no word pair."
    )
    return f"{source.label}: no translations found. {advice}"
