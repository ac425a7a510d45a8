"""Turning what a user names into parts: files, endpoints, rdflib graphs, other stores and exports."""

import logging
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash, stream_digest, user_cache
from tiad_rdf.files.folders import link_or_copy
from tiad_rdf.files.inputs import unprotect
from tiad_rdf.loading import dictionaries, imports
from tiad_rdf.loading.dictionaries import ParsedFile, Reading, ReadingJob, completed
from tiad_rdf.loading.replacing import Merge
from tiad_rdf.model.normal import TooManyMarksError, normal_form
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.model.words import Link
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.runtime.wording import counted
from tiad_rdf.runtime.workers import Workers
from tiad_rdf.sources.graphs import is_graph, write_graph
from tiad_rdf.sources.locate import Source, locate
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import INFERRED, Findings, ReadOptions
from tiad_rdf.sparql import links
from tiad_rdf.store import manifest, runs
from tiad_rdf.store.concepts import ConceptTable
from tiad_rdf.store.format1 import stored_code
from tiad_rdf.store.inferred import Description, lines_for_runs, lines_of_runs
from tiad_rdf.store.parts import Contents, Part, PartFiles, new_key
from tiad_rdf.store.transactions import Folder
from tiad_rdf.version import __version__
from tiad_rdf.writers.result import Result

if TYPE_CHECKING:
    from tiad_rdf.sources.endpoint.reader import Endpoint, EndpointReader

_log = logging.getLogger(__name__)


_BYTES_WORTH_WORKERS = 1 << 20
_SHARED_BY_COPIES = 0.7
"""Two dictionaries that have this share of their pairs in common are versions of one."""
_MAX_WORKERS = 4
"""Each holds a whole dictionary in memory."""


@dataclass
class Loader:
    """One load: it adds parts to some contents, which the caller then commits or drops."""

    merge: Merge
    store: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    touching: frozenset[str] | None = None
    """If given, only the dictionaries that hold one of these languages are kept."""
    adopts_base: bool = False
    """Whether the base IRI is still free, so that a store or export that is loaded first may set it."""
    verdicts: list[Verdict] = field(default_factory=list)
    """Those that came with the sources."""
    seen_languages: set[str] = field(default_factory=set)
    """Including those of dictionaries that were not kept."""
    _runs: list[tuple[Result, Part, str]] = field(default_factory=list)

    @property
    def contents(self) -> Contents:
        return self.merge.contents

    def load(self, places: Sequence[Any]) -> None:
        """Read paths, URLs, endpoints, rdflib graphs and the `Folder`s of open stores."""
        scratch = self._scratch()
        paths, sources, endpoints = [], [], []
        for place in places:
            if isinstance(place, Folder):
                self._adopt_store(place)
            elif endpoint := _endpoint_in(place):
                endpoints.append(endpoint)
            elif is_graph(place):
                (source,) = locate([write_graph(place, scratch)], scratch)
                file = replace(source.files[0], label="The rdflib graph")
                sources.append(replace(source, files=(file,), origin=""))
            elif place == DICTIONARIES:
                bundled = self._bundled()
                if bundled:
                    self._adopt(bundled, "the bundled dictionaries")
                else:
                    paths.append(place)
            elif manifest.is_store(as_path(place)):
                self._adopt_store(Folder(Path(place)))
            else:
                paths.append(place)
        for source in locate(paths, scratch):
            trusted = source.name.startswith("apertium-") or _is_bundled(source)
            if len(source.files) == 1 and imports.is_export(source.files[0]):
                self._adopt(imports.restore(source.files[0], scratch), source.label)
            elif self._needs(languages_in_name(source.name) if trusted else None):
                sources.append(source)
        self._files(sources)
        for endpoint in endpoints:
            from tiad_rdf.sources.endpoint.reader import EndpointReader

            self._endpoint(EndpointReader(endpoint, endpoints))
        # A run notes the state of its dictionaries, so it is written after them.
        for run, draft, label in self._runs:
            self.merge.add_run(replace(runs.write(self.contents, run), origins=draft.origins), label)

    def load_parsed(self, parsed: ParsedFile) -> None:
        """Add a file that has been read, in place of any other version of it."""
        keys = {sense.key for sense in parsed.findings.senses}
        for old in self.contents.of_kind("dictionary"):
            if any(sense.key in keys for sense in self.contents.files(old).link_table().senses):
                del self.contents.parts[old.name]
        draft = self._draft(parsed.source.name, parsed.source.origin)
        draft = replace(draft, name=self.contents.free_name(draft.name), is_lexicon=True)
        reading = dictionaries.keep_parsed(self.contents.files(draft), parsed)
        self.verdicts += reading.verdicts
        self._add(reading.part, parsed.source.label)

    def drop_copies(self, links: Sequence[Link]) -> None:
        """Take out each dictionary that is a version of the one with these links."""
        pairs = set(map(_forms, links))
        languages = {tuple(sorted((link.left.word.language, link.right.word.language))) for link in links}
        for old in self.contents.of_kind("dictionary"):
            if not languages.isdisjoint(old.sizes):
                table = self.contents.files(old).link_table()
                held = set(map(_forms, ConceptTable(table).all_links()))
                if len(held & pairs) >= _SHARED_BY_COPIES * max(len(held), len(pairs)):
                    del self.contents.parts[old.name]

    def load_links(self, places: Sequence[Any]) -> None:
        """Read lexicons to link to, and the user's own links."""
        scratch = self._scratch()
        paths = [write_graph(place, scratch) if is_graph(place) else place for place in places]
        for path in paths:
            as_path(path)
        for source in locate(paths, scratch):
            draft = replace(self._draft(source.name, source.origin), kind="links", has_statements=True)
            files = self.contents.files(draft)
            files.write_given(links.source_statements(source, self.contents.iris))
            read = links.Links.read(files.read_given(), label=source.label)
            part = replace(
                draft,
                digest=source.digest,
                files=tuple(file.name for file in source.files),
                understood=read.summary,
                license=read.license,
                credit=read.credit,
            )
            if self.merge.add(part, source.label):
                _log.info("%s: %s.", source.label, part.understood)

    def _scratch(self) -> Path:
        scratch = self.contents.folder / new_key()
        scratch.mkdir()
        return scratch

    def _needs(self, languages: Iterable[str] | None) -> bool:
        if languages is None:
            return True
        self.seen_languages.update(languages)
        touching = self.touching
        return touching is None or any(stored_code(language, touching) in touching for language in languages)

    def _draft(self, name: str, origin: str) -> Part:
        name = normal_form(name.encode(errors="replace").decode().replace("/", "-")) or "dictionary"
        places = [origin] if origin else []
        if Path(origin).is_absolute():
            # This stays the same when a folder that holds both the store and its sources is moved.
            with suppress(ValueError):  # On Windows they may be on two drives.
                places.append(Path(os.path.relpath(origin, self.store.resolve())).as_posix())
        return Part(name, "dictionary", new_key(), origins=tuple(map(short_hash, places)))

    def _job(self, source: Source) -> ReadingJob:
        options = ReadOptions() if _is_bundled(source) else self.options
        part = replace(
            self._draft(source.name, source.origin),
            method=short_hash([options, __version__]),
            is_bundled=_is_bundled(source),
        )
        options = replace(options, skip_inferred=not source.named)
        same_name = () if self.merge.replacing else self.merge.named(part.name)
        return ReadingJob(source, part, self.contents.folder, self.contents.iris, options, same_name)

    def _files(self, sources: Sequence[Source]) -> None:
        jobs, found, total = list(map(self._job, sources)), {}, sum(map(_stored_size, sources))
        with progress.step("Reading dictionaries", total) as advance:
            for job, outcome in Workers(limit=_MAX_WORKERS).results(
                dictionaries.read_unless_held, jobs, worthwhile=total > _BYTES_WORTH_WORKERS
            ):
                found[job.part.key] = outcome
                advance(_stored_size(job.source))
        readings = [found[job.part.key] for job in jobs]
        empty = []
        for job, outcome in completed(jobs, readings):
            source, part = job.source, outcome.part
            self.verdicts += outcome.verdicts
            if outcome.runs:
                part = self._take_runs(source, outcome)
            if part.sizes:
                label = source.label if len(source.files) == 1 else source.name
                self._add(part, label, quietly=_is_bundled(source))
            elif not outcome.runs:
                empty.append((source, outcome))
        for source, outcome in empty:
            if source.named or not (self.merge.added or self._runs or self.seen_languages):
                raise TiadError(_nothing_in(source, outcome))
            _log.warning("%s", _nothing_in(source, outcome))
            if INFERRED in outcome.part.skipped:
                unprotect(Path(source.label))
        if all(outcome.used is not None for outcome in readings):
            used = {name for outcome in readings for name in outcome.used or ()}
            self.options.warn_unused(used, [outcome.part.sizes for outcome in readings])

    def _add(self, part: Part, label: str, *, quietly: bool = False) -> None:
        if self._needs(part.languages) and self.merge.add(part, label) and not quietly:
            _log.info("%s: %s, %s.", label, part.understood, counted(part.size, "pair"))
            if part.skipped:
                _log.info("%s: skipped %s.", label, _reasons(part))

    def _take_runs(self, source: Source, outcome: Reading) -> Part:
        """Take the runs and verdicts in an RDF file, and return the dictionary that is left."""
        part = outcome.part
        description = description_in(self.contents.files(part), outcome.runs)
        try:
            self._runs += [(run, part, source.label) for run in description.runs()]
        except TiadError as error:
            if not part.sizes:
                raise TiadError(f"{source.label}: {error}") from error
            _log.warning("%s: its inferred translations are not taken as a run. %s", source.label, error)
            return part
        self.verdicts += description.verdicts()
        return without_runs(self.contents, part, outcome.runs) if part.sizes else part

    def _endpoint(self, endpoint: "EndpointReader") -> None:
        pairs = endpoint.language_pairs()
        if not pairs:
            raise TiadError(
                f"{endpoint.label}: no translations found. Check the address and the named graphs."
            )
        for pair in filter(self._needs, pairs):
            draft = self._draft("-".join(pair), f"{endpoint.label} {endpoint.graphs} {pair}")
            findings = Findings()
            try:
                links = sorted(endpoint.links(pair, findings.skipped))
            except TooManyMarksError as error:
                raise error.at(endpoint.label) from None
            part = dictionaries.keep_links(self.contents.files(draft), links, findings)
            if part.sizes:
                digest = stream_digest(ascii(tuple(link)).encode() for link in links)
                self._add(replace(part, digest=digest, in_ontolex=False), f"{part.name} at {endpoint.label}")

    def _bundled(self) -> Contents | None:
        """Return the bundled dictionaries from a store in the user's cache, which the first call makes."""
        files = sorted(
            (path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in DICTIONARIES.iterdir()
        )
        root = user_cache() / "bundled"
        folder = Folder(root / short_hash([__version__, files]))
        if self.store.parent == root:
            return None
        try:
            if not (folder.path / manifest.FILE_NAME).exists():
                with folder.change() as contents:
                    Loader(Merge(contents), folder.path).load([] if contents.parts else [DICTIONARIES])
            contents = folder.snapshot().contents
            for part in contents.parts.values():
                contents.files(part).check()
        except TiadError:
            shutil.rmtree(folder.path, ignore_errors=True)
            return None
        parts = {
            name: replace(
                part, origins=self._draft(name, str(DICTIONARIES.resolve() / part.files[0])).origins
            )
            for name, part in contents.parts.items()
        }
        return replace(contents, parts=parts, base_iri=self.contents.base_iri)

    def _adopt_store(self, folder: Folder) -> None:
        contents = folder.snapshot().contents
        parts = {name: replace(part, origins=()) for name, part in contents.parts.items()}
        contents = replace(contents, parts=parts, verdicts=tuple(folder.verdicts.all().values()))
        self._adopt(contents, "the store" if folder.temporary else str(folder.path))

    def _adopt(self, other: Contents, label: str) -> None:
        if self.adopts_base and not self.contents.parts:
            self.contents.base_iri = other.base_iri
        self.verdicts += other.verdicts
        for old in other.parts.values():
            if old.kind == "run":
                self.merge.add_run(imports.adopted(old, other, self.contents), label)
            elif old.kind == "links" or self._needs(old.languages):
                self.merge.add(imports.adopted(old, other, self.contents), f"{old.name} of {label}")


def _forms(link: Link) -> frozenset[str]:
    """Return the two sides of a link as they are written, in no order."""
    return frozenset((link.left.word.form, link.gloss or link.right.word.form))


def as_path(place: Any) -> Path:
    if not isinstance(place, str | os.PathLike):
        raise TiadError(
            f"A {type(place).__name__} is no source here. Give each source by itself: a path, a URL or an "
            "rdflib graph, or for dictionaries also a Store or an Endpoint."
        )
    return Path(place)


def _endpoint_in(place: Any) -> "Endpoint | None":
    """Return an `Endpoint`, or that of a SPARQLWrapper. Both need a library that is slow to import."""
    if "SPARQLWrapper" not in sys.modules:
        return None
    from tiad_rdf.sources.endpoint.reader import Endpoint, endpoint_of

    if isinstance(place, sys.modules["SPARQLWrapper"].SPARQLWrapper):
        return endpoint_of(place)
    return place if isinstance(place, Endpoint) else None


def _is_bundled(source: Source) -> bool:
    return Path(source.origin).parent == DICTIONARIES.resolve()


def _reasons(part: Part) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in part.skipped.items())


def _stored_size(source: Source) -> int:
    with suppress(OSError, ValueError):
        return Path(source.origin).stat().st_size if source.origin else 0
    return _BYTES_WORTH_WORKERS // 4


def _nothing_in(source: Source, outcome: Reading) -> str:
    if outcome.missing:
        return f"{source.label}: no translations found, as it lacks their entries. Give its lexicons too."
    if outcome.part.skipped:
        advice = ""
        if INFERRED in outcome.part.skipped and source.kind != "rdf":
            advice = " To use them all the same, name the file itself."
        return f"{source.label}: no translations found. It holds only {_reasons(outcome.part)}.{advice}"
    advice = (
        "If it is a lexicon, give its translation set too. To link to it, give --links."
        if source.kind == "rdf"
        else "It holds no word pair."
    )
    return f"{source.label}: no translations found. {advice}"


def description_in(files: PartFiles, runs: Iterable[str]) -> Description:
    """Return what given statements say of some runs, of the verdicts, and of entries, which runs cite."""
    if not files.part.sizes:
        return Description(files.read_given())
    line = lines_for_runs(runs)
    return Description(b"".join(match[0] for match in line.finditer(block)) for block in files.read_given())


def without_runs(contents: Contents, part: Part, runs: Iterable[str]) -> Part:
    """Return a dictionary without the statements of some runs, which verdicts could not otherwise change."""
    line = lines_of_runs(runs)
    old, new = contents.files(part), contents.files(replace(part, key=new_key()))
    new.write_given(line.sub(b"", block) for block in old.read_given())
    link_or_copy(old.table, new.table)
    return new.part
