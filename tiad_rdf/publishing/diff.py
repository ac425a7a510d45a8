"""Finding what changed between two results, stores, releases, RDF files or tables."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.run import Run
from tiad_rdf.open_store import Store
from tiad_rdf.publishing.changes import DictionaryDiff, Diff, FirstChoice, Move, SenseChange, Setting
from tiad_rdf.publishing.release.folder import DESCRIPTION, dump_stems, is_release
from tiad_rdf.publishing.selection import Publishable, chosen, offered_runs
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.vocab import TIAD, VARTRANS
from tiad_rdf.runtime import progress
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.rdf.parsing import SYNTAXES
from tiad_rdf.sources.tables.rows import Row, read_rows
from tiad_rdf.store.inferred import Description
from tiad_rdf.store.manifest import is_store

_log = logging.getLogger(__name__)

MIN_MOVE = 0.1

_STATES_A_SENSE = f"> <{TIAD}sourceSense> <".encode()
_STATES_A_MEMBER = f"> <{VARTRANS}trans> <".encode()


class _Pair(NamedTuple):
    source: str
    target: str
    pos: str


_Confidences = Mapping[_Pair, float]


@dataclass(frozen=True)
class Compared:
    """One dictionary on one side of a comparison."""

    name: str
    languages: tuple[str, str] | None
    confidences: _Confidences
    """Of two translations with equal confidence, the first choice comes first."""
    run: Run | None = None
    """For its inputs, settings and senses, which a table lacks."""

    @classmethod
    def of(cls, run: Run, rows: Iterable[Row] | None = None) -> "Compared":
        """Take a run, with its own pairs or with those of its table."""
        if rows is None:
            rows = (Row(row.source.form, row.target.form, row.pos, row.confidence) for row in run.pairs())
        return cls(run.key, (run.source, run.target), _best(rows), run)


Sides = tuple[Compared | None, Compared | None]
"""A dictionary as it was and as it is. One side may lack it."""


def diff(
    old: Publishable,
    new: Publishable,
    *,
    old_run: str | None = None,
    new_run: str | None = None,
    min_move: float = MIN_MOVE,
) -> Diff:
    """Compare two results, stores, release folders, RDF files that `infer` wrote, or scored tables.

    `old_run` and `new_run` choose among a side's runs, as `en-fr/oneta`, `en-fr` or `oneta`. A change in
    confidence of at least `min_move` is a large move.
    """
    if not 0 <= min_move <= 1:
        raise TiadError(f"A large move is a change in confidence, from 0 to 1, not {min_move}.")
    with progress.step("Reading both sides"):
        olds, news = read_side(old, old_run), read_side(new, new_run)
    pairs = list(paired(olds, news))
    if not any(before and after for before, after in pairs):
        old_names = ", ".join(dictionary.name for dictionary in olds)
        new_names = ", ".join(dictionary.name for dictionary in news)
        raise TiadError(
            f"Cannot tell what to compare, with {old_names} on one side and {new_names} on the other. Give "
            "dictionaries of the same languages in the same direction, and choose among several runs with "
            "--run."
        )
    return compare(pairs, min_move)


def read_side(source: Publishable, name: str | None) -> list[Compared]:
    """Return a source's dictionaries, or the runs among them that a name chooses."""
    names = [name] if name else []
    if not isinstance(source, Run | Store) and not is_store(Path(source)):
        path = Path(source)
        if is_release(path):
            return chosen([(dictionary.name, dictionary) for dictionary in read_release(path)], names)
        if path.is_dir():
            raise TiadError(
                f"{path} is neither a store nor a release, which has a {DESCRIPTION} and a SHA256SUMS. "
                "Give one of those, or a file that `infer` wrote."
            )
        if not path.exists():
            raise TiadError(f"{path}: no such file or folder. Check the path.")
        file = InputFile.at(path)
        if file.suffix not in SYNTAXES:
            rows = sorted(read_rows(path, scored=True))
            return [Compared(file.label, languages_in_name(file.plain_name), _best(rows))]
    return [Compared.of(read()) for read in chosen(list(offered_runs(source)), names)]


def read_release(folder: Path) -> list[Compared]:
    """Take each run's pairs from its table, and the rest from its dump."""
    found = []
    for stem in dump_stems(folder):
        lines = (folder / f"{stem}.tsv").read_bytes().decode().split("\n")
        cells = (line.split("\t") for line in lines if line)
        rows = (Row(source, target, pos, float(confidence)) for source, target, pos, confidence in cells)
        found.append(Compared.of(_run_in_dump(folder / f"{stem}.nt.gz"), rows))
    return found


def _run_in_dump(dump: Path) -> Run:
    """Read a dump whole if it states senses. Otherwise its first lines say all that its table does not."""
    if any(_STATES_A_SENSE in block for block in ntriples.read_blocks([dump])):
        return Description(ntriples.read_blocks([dump])).run()
    start = next(ntriples.read_blocks([dump])).partition(_STATES_A_MEMBER)[0]
    whole_lines = start[: start.rfind(b"\n") + 1]
    return Description([whole_lines]).run()


def _best(rows: Iterable[Row]) -> dict[_Pair, float]:
    """A pair that is given twice counts once, with its higher confidence."""
    best: dict[_Pair, float] = {}
    for row in rows:
        pair = _Pair(row.source, row.target, row.pos)
        best[pair] = max(row.confidence, best.get(pair, row.confidence))
    return best


def paired(olds: Sequence[Compared], news: Sequence[Compared]) -> Iterator[Sides]:
    """Pair dictionaries by name, and the rest by their languages wherever that leaves no choice."""
    olds, news = list(olds), list(news)
    for fit in (_have_one_name, _have_the_same_languages, _lack_languages):
        for old in list(olds):
            matches = [new for new in news if fit(old, new)]
            if len(matches) == 1 and sum(fit(rival, matches[0]) for rival in olds) == 1:
                olds.remove(old)
                news.remove(matches[0])
                yield old, matches[0]
    yield from ((old, None) for old in olds)
    yield from ((None, new) for new in news)


def _have_one_name(old: Compared, new: Compared) -> bool:
    return old.name == new.name


def _have_the_same_languages(old: Compared, new: Compared) -> bool:
    return old.languages == new.languages


def _lack_languages(old: Compared, new: Compared) -> bool:
    return old.languages is None or new.languages is None


def compare(pairs: Sequence[Sides], min_move: float = MIN_MOVE) -> Diff:
    return Diff(tuple(_dictionary(old, new, min_move) for old, new in pairs), min_move)


def _dictionary(old: Compared | None, new: Compared | None, min_move: float) -> DictionaryDiff:
    before = old.confidences if old else {}
    after = new.confidences if new else {}
    if _is_reversed(before, after):
        _log.warning("One side seems to have source and target the other way round.")
    # Confidences have six decimals, and 0.3 - 0.2 must count as 0.1.
    steps = {pair: round(abs(after[pair] - before[pair]), 6) for pair in before.keys() & after.keys()}
    moved = [pair for pair, step in steps.items() if step]
    large = sorted((pair for pair in moved if steps[pair] >= min_move), key=lambda pair: (-steps[pair], pair))
    runs = [side.run for side in (old, new) if side and side.run is not None]
    are_both_runs = len(runs) == 2
    return DictionaryDiff(
        old=old.name if old else None,
        new=new.name if new else None,
        old_size=len(before),
        new_size=len(after),
        added=_only(after, before),
        removed=_only(before, after),
        first_choices=_changed_first_choices(before, after),
        moved=tuple(Move(*pair, before[pair], after[pair]) for pair in large),
        small_moves=len(moved) - len(large),
        inputs=_inputs(*runs) if are_both_runs else None,
        settings=_settings(*runs) if are_both_runs else (),
        senses=_senses(*runs) if are_both_runs else (),
    )


def _is_reversed(before: _Confidences, after: _Confidences) -> bool:
    turned = sum(_Pair(pair.target, pair.source, pair.pos) in after for pair in before)
    return turned > 2 * len(before.keys() & after.keys())


def _only(these: _Confidences, others: _Confidences) -> tuple[Row, ...]:
    rows = (Row(*pair, confidence) for pair, confidence in these.items() if pair not in others)
    return tuple(sorted(rows, key=lambda row: (-row.confidence, row)))


def _changed_first_choices(before: _Confidences, after: _Confidences) -> tuple[FirstChoice, ...]:
    """Return the words whose best translation is another, those with the most confident new one first."""
    was, now = _first_choices(before), _first_choices(after)
    changed = [word for word in was.keys() & now.keys() if was[word] != now[word]]
    changed.sort(key=lambda word: (-after[now[word]], word))
    return tuple(FirstChoice(*word, was[word].target, now[word].target) for word in changed)


def _first_choices(confidences: _Confidences) -> dict[tuple[str, str], _Pair]:
    """Return the best pair of each source form and part of speech."""
    first: dict[tuple[str, str], _Pair] = {}
    for pair in sorted(confidences, key=confidences.__getitem__, reverse=True):
        first.setdefault((pair.source, pair.pos), pair)
    return first


def _senses(old: Run, new: Run) -> tuple[SenseChange, ...]:
    """Return the senses that differ. If only one side states senses, all of its own do."""
    before, after = _translations_by_sense(old), _translations_by_sense(new)
    old_glosses = {sense.key: sense.gloss for sense in old.senses}
    senses = {sense.key: sense for sense in (*old.senses, *new.senses)}
    return tuple(
        SenseChange(sense.headword.form, sense.headword.pos, sense.gloss, before.get(key), after.get(key))
        for key, sense in senses.items()
        if before.get(key) != after.get(key) or old_glosses.get(key) != sense.gloss
    )


def _translations_by_sense(run: Run) -> dict[str, str]:
    forms = defaultdict(list)
    for row in run.translations:
        forms[row.sense_key].append(row.target.form)
    return {sense.key: "; ".join(forms[sense.key]) for sense in run.senses}


def _inputs(old: Run, new: Run) -> dict[str, str]:
    before = {source.name: source.digest for source in old.inputs}
    after = {source.name: source.digest for source in new.inputs}
    changes = {}
    for name in sorted({*before, *after}):
        if name not in before:
            changes[name] = "added"
        elif name not in after:
            changes[name] = "removed"
        elif before[name] != after[name]:
            changes[name] = "changed"
    return changes


def _settings(old: Run, new: Run) -> tuple[Setting, ...]:
    before, after = ({"scorer": run.scorer, "tiad-rdf": run.version, **run.settings} for run in (old, new))
    names = (name for name in before | after if before.get(name) != after.get(name))
    return tuple(Setting(name, before.get(name), after.get(name)) for name in names)
