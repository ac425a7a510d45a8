"""IRIs that last: a published run takes over the names that its earlier release gave to the same things."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import off_page, row_path, run_path, short_digest, slug
from tiad_rdf.rdf.run_iris import Group, RunIris, group_names
from tiad_rdf.rdf.vocab import ONTOLEX, TIAD, VARTRANS

MAIN = "main"
"""What stands in the IRIs of a run that has no name but its scorer's."""

_SOURCE = f"<{VARTRANS}source>"
_IN_GROUP = f"<{ONTOLEX}isLexicalizedSenseOf>"
_SCORER = f"<{TIAD}scorer>"


class EarlierRow(NamedTuple):
    """A published translation, by the parts of its IRIs."""

    source: str
    """The `slug` of its source word."""
    target: str
    sense_key: str
    """That of its source sense, or "" if it had a sense of its own."""
    is_qualified: bool
    """Whether its IRI ends in that key."""
    group: str
    """The last segment of its group's IRI, or "" if it was in none."""


class EarlierRun(NamedTuple):
    """How a run was named when it was last published."""

    path: str
    """That of its translation set under the base, such as `run/en-fr/main`."""
    has_fragments: bool
    """Whether its IRIs stand behind the `#` of pages, as those of every series since 0.3 do."""
    rows: Sequence[EarlierRow] = ()

    @classmethod
    def of_activity(cls, iri: str, base: str) -> "EarlierRun":
        """Return what the IRI of a run's activity tells of the run."""
        path = iri.removeprefix(base)
        return cls(off_page(path).removesuffix("/activity"), "#" in path)

    @classmethod
    def of_dump(cls, blocks: Iterable[bytes], base: str) -> "EarlierRun":
        """Read a run's dump, given as blocks of N-Triples."""

        def path_of(node: str) -> str:
            return off_page(ntriples.value(node).removeprefix(base))

        activity = ""
        source_senses: dict[str, str] = {}
        groups: dict[str, str] = {}
        for subject, predicate, value in chain.from_iterable(map(ntriples.statements, blocks)):
            if predicate == _SOURCE:
                source_senses[path_of(subject)] = path_of(value)
            elif predicate == _IN_GROUP:
                groups[path_of(subject)] = path_of(value).rpartition("/")[2]
            elif predicate == _SCORER:
                activity = ntriples.value(subject)
        rows = []
        for path, sense in source_senses.items():
            _run, _languages, _name, source, target, *qualifier = path.split("/")
            sense_key = sense.rpartition("/")[2] if sense.startswith("word/") else ""
            group = groups.get(f"{path}/target", "")
            rows.append(EarlierRow(source, target, sense_key, bool(qualifier), group))
        return cls.of_activity(activity, base)._replace(rows=rows)


def lasting_iris(
    runs: Sequence[Run], earlier: Mapping[str, EarlierRun], taken: Collection[str] = ()
) -> dict[str, RunIris]:
    """Return the IRIs of each run, by its key.

    `earlier` gives, by the same keys, what each run follows. `taken` are the paths of other published runs.
    """
    used = {*taken, *(before.path for before in earlier.values())}
    language_pairs = Counter((run.source, run.target) for run in runs)
    names = {}
    for run in runs:
        before = earlier.get(run.key)
        if before is None:
            is_only_run = language_pairs[run.source, run.target] == 1
            path = next(path for path in _possible_paths(run, is_only_run) if path not in used)
            used.add(path)
            before = EarlierRun(path, has_fragments=True)
        groups = _inherited_groups(run, before.rows)
        names[run.key] = RunIris(run.base_iri + before.path, groups, _unqualified(run, before.rows))
    return names


def _possible_paths(run: Run, is_only_run: bool) -> Iterator[str]:
    """Yield the paths that a new run may take, best first. Only a scorer's name can tell two runs apart."""
    if is_only_run and run.name == run.scorer:
        yield run_path(f"{run.source}-{run.target}/{MAIN}")
    yield run_path(run.key)
    yield from (run_path(f"{run.key}-{number}") for number in count(2))


def _unqualified(run: Run, earlier: Sequence[EarlierRow]) -> set[str]:
    """Return the `row_path` of each row that keeps its pair's IRI, which has no sense in it."""
    if not run.senses:
        return set()
    rows_of: dict[tuple[str, str], list[Translation]] = defaultdict(list)
    for row in run.translations:
        rows_of[slug(row.source), slug(row.target)].append(row)
    paths = set()
    for old in earlier:
        rows = rows_of.get((old.source, old.target), [])
        if old.is_qualified or not all(row.source_sense for row in rows):
            continue
        heirs = [row for row in rows if old.sense_key in ("", row.sense_key)]
        if heirs:
            paths.add(row_path(max(heirs, key=lambda row: row.confidence)))
    return paths


def _inherited_groups(run: Run, earlier: Sequence[EarlierRow]) -> dict[Group, str]:
    """Name each group after the earlier group of its sense, or else after that which it most resembles."""
    rows = [*run.translations, *run.overruled]
    names = group_names(rows)
    if not earlier:
        return names
    by_sense = {old.sense_key: old.group for old in earlier if old.sense_key and old.group}
    inherited = {
        (row.source, row.sense): by_sense[row.sense_key]
        for row in rows
        if row.sense is not None and row.sense_key in by_sense
    }
    given = {(slug(word), name) for (word, _), name in inherited.items()}
    for group, name in _resemblances(rows, earlier):
        word, _ = group
        if group not in inherited and (slug(word), name) not in given:
            inherited[group] = name
            given.add((slug(word), name))
    for group, name in names.items():
        word, _ = group
        if group not in inherited:
            # Another group may have taken over the name that these very words once gave it.
            inherited[group] = short_digest([name]) if (slug(word), name) in given else name
    return inherited


def _resemblances(rows: Iterable[Translation], earlier: Iterable[EarlierRow]) -> list[tuple[Group, str]]:
    """Pair groups with the earlier ones that share at least half of the smaller's words, most alike first."""
    old_groups: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for old in earlier:
        if old.group and not old.sense_key:
            old_groups[old.source][old.group].add(old.target)
    new_groups: dict[Group, set[str]] = defaultdict(set)
    for row in rows:
        if row.sense is not None:
            new_groups[row.source, row.sense].add(slug(row.target))
    likeness: dict[tuple[Group, str], float] = {}
    for (word, number), targets in new_groups.items():
        for name, old_targets in old_groups.get(slug(word), {}).items():
            shared = len(targets & old_targets)
            if 2 * shared >= min(len(targets), len(old_targets)):
                likeness[(word, number), name] = shared / len(targets | old_targets)
    return sorted(likeness, key=lambda pair: (-likeness[pair], pair))
