"""Finding the corpora in what a user names, and counting one for later runs to reuse."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import content_digest
from tiad_rdf.files.inputs import InputFile, StrPath, protect, visible_files
from tiad_rdf.files.outputs import check_writable
from tiad_rdf.model.normal import normal_language
from tiad_rdf.runtime.resources import CORPUS
from tiad_rdf.topics.aligned import Aligned
from tiad_rdf.topics.counts import CountedCorpus, count
from tiad_rdf.topics.documents import AlignedLines, AlignedText, JsonLines, named_language
from tiad_rdf.topics.fitted import SUFFIX, read_fitted, write_fitted

_log = logging.getLogger(__name__)


BUNDLED = "bundled"
"""The name that stands for the corpus in data/corpus/."""

_JSON_LINES = (".jsonl", ".ndjson", ".json")
_FORMATS = (
    f"A corpus is JSON Lines (.jsonl), fitted topics ({SUFFIX}), "
    "or line-aligned files that differ only in their language, such as news.en and news.fr."
)


class _Side(NamedTuple):
    """What the name of one file of a line-aligned corpus says."""

    stem: str
    """The folder and stem that it shares with the files of the other languages."""
    language: str


class Corpus:
    """One corpus. Each language is counted when it is first needed, and then kept."""

    def __init__(self, source: AlignedText | Path) -> None:
        self._source = source
        self._counted: CountedCorpus | None = None
        self.name = source.name
        self.paths = [source] if isinstance(source, Path) else [Path(file.label) for file in source.files]
        self.is_bundled = self.paths[0].parent == CORPUS

    def counted(self, languages: Collection[str] | None = None) -> CountedCorpus:
        """Return the counts of at least those of these languages that it has, or of all."""
        known = self._counted
        if known is not None:
            available = set(languages or known.languages).intersection(known.languages)
            languages = available.difference(known.counts)
            if not languages:
                return known
        if isinstance(self._source, Path):
            fresh = read_fitted(self._source, languages)
        else:
            fresh = count(self.name, self._source, languages)
        if known is not None and known.labels != fresh.labels:
            raise TiadError(f"The corpus {self.name} changed while it was in use. Run the command again.")
        self._counted = fresh if known is None else replace(known, counts=known.counts | fresh.counts)
        return self._counted


def find_corpora(places: Iterable[StrPath]) -> list[Corpus]:
    """Return the corpora at some paths, each once. Nothing is counted yet."""
    corpora: dict[Path, Corpus] = {}
    for place in (CORPUS if place == BUNDLED else Path(place) for place in places):
        if not place.exists():
            raise TiadError(f"The corpus {place}: no such file or folder. Check the path.")
        found = _in_folder(place) if place.is_dir() else _named(place)
        protect(place)
        if not found:
            raise TiadError(f"{place} {'holds no' if place.is_dir() else 'is not a'} corpus. {_FORMATS}")
        for corpus in map(Corpus, found):
            corpora.setdefault(corpus.paths[0].resolve(), corpus)
            for path in corpus.paths:
                protect(path)
    return list(corpora.values())


def digests(corpora: Iterable[Corpus]) -> dict[Path, str]:
    """Return the digest of each file of some corpora. For one in a zip, it is the zip's."""
    paths = (next(filter(Path.is_file, (path, *path.parents))) for corpus in corpora for path in corpus.paths)
    return {path.resolve(): content_digest([path]) for path in paths}


def align(corpora: Sequence[Corpus], first: str, second: str) -> Aligned:
    return Aligned.of([corpus.counted([first, second]) for corpus in corpora], first, second)


def required(corpora: Sequence[Corpus], first: str, second: str) -> Aligned:
    """Align two languages, or say why no topic holds both."""
    aligned = align(corpora, first, second)
    if aligned:
        return aligned
    found = sorted({language for corpus in corpora for language in corpus.counted([first]).languages})
    lacking = " or ".join(language for language in (first, second) if language not in found)
    cause = f"no text in {lacking}" if lacking else f"no topic with text in both {first} and {second}"
    raise TiadError(
        f"The corpus ({', '.join(corpus.name for corpus in corpora)}) has {cause}. "
        f"Its languages: {', '.join(found) or 'none'}. "
        "Give another corpus, or none to take topics from the dictionaries."
    )


def _named(path: Path) -> list[AlignedText | Path]:
    if not path.is_file():
        raise TiadError(f"The corpus {path} is not a regular file. Save it to one, as it may be read twice.")
    file = InputFile.on_disk(path)
    if file.suffix in _JSON_LINES:
        return [JsonLines(file)]
    if file.suffix in (SUFFIX, ".zip"):
        return _among([path])
    side = _side(file)
    if side:
        # One file of a line-aligned corpus stands for all of them.
        beside = (InputFile.on_disk(other) for other in sorted(path.parent.iterdir()) if other.is_file())
        sides = [(other, _side(other)) for other in beside]
        group = [other for other, its_side in sides if its_side and its_side.stem == side.stem]
        if len(group) < 2:
            raise TiadError(f"{path} has no file in another language beside it. {_FORMATS}")
        return list(_in_files(group))
    return []


def _in_folder(folder: Path) -> list[AlignedText | Path]:
    found = _among(visible_files(folder, "**/*"))
    fitted = {source.with_suffix(""): source for source in found if isinstance(source, Path)}
    for file in (source.files[0] for source in found if not isinstance(source, Path)):
        twin = fitted.get(Path(file.label).with_name(file.plain_name).with_suffix(""))
        if twin:
            raise TiadError(f"{file.label} and {twin} would count the same topics twice. Name one of them.")
    return found


def _among(paths: list[Path]) -> list[AlignedText | Path]:
    fitted, files = [], []
    for path in paths:
        file = InputFile.on_disk(path)
        if path.suffix.lower() == SUFFIX:
            fitted.append(path)
        else:
            files += file.zip_members() if file.suffix == ".zip" else [file]
    return [*fitted, *_in_files(files)]


def _in_files(files: list[InputFile]) -> list[AlignedText]:
    texts: list[AlignedText] = []
    groups: dict[str, dict[str, InputFile]] = {}
    for file in files:
        side = _side(file)
        if file.suffix in _JSON_LINES:
            texts.append(JsonLines(file))
        elif side:
            corpus, language = side
            other = groups.setdefault(corpus, {}).setdefault(language, file)
            if other is not file:
                raise TiadError(f"{other.label} and {file.label} are both the {language} side. Keep one.")
        elif file.suffix not in ("", ".md", ".xml", ".ids"):
            _log.info("Passed over %s: its name is not a corpus's.", file.label)
    for stem, sides in groups.items():
        if len(sides) > 1:
            texts.append(AlignedLines(PurePosixPath(stem).name, tuple(sides), tuple(sides.values())))
        else:
            _log.info("Passed over %s: it has no file in another language.", next(iter(sides.values())).label)
    return texts


def _side(file: InputFile) -> _Side | None:
    """Return what a name such as `news.en` or `news.en.txt` says, or None if it names no language."""
    name = file.plain_name[: -len(".txt")] if file.suffix == ".txt" else file.plain_name
    stem, _, tag = name.rpartition(".")
    language = named_language(tag)
    if not language:
        return None
    return _Side(f"{Path(file.label).parent.as_posix()}/{stem or 'text'}", language)


def fit_topics(corpus: StrPath, output: StrPath, *, languages: Iterable[str] = ()) -> int:
    """Count the lemmas of one aligned corpus, save them as a `.topics` file and return the number of topics.

    `Oneta` takes that file in place of the corpus and gives the same scores, with any solver. By default
    every language is counted.
    """
    if Path(output).suffix.lower() != SUFFIX:
        raise TiadError(f"Cannot write fitted topics to {output}. End its name in {SUFFIX}.")
    check_writable(output)
    wanted = set(map(normal_language, [languages] if isinstance(languages, str) else languages))
    if len(wanted) == 1:
        raise TiadError("Topics need two languages or more. Give another, or none to count them all.")
    found = find_corpora([corpus])
    if len(found) > 1:
        raise TiadError(
            f"{corpus} holds {len(found)} corpora, such as {found[0].name} and {found[1].name}. "
            "Fit each into one folder, and give that folder as the corpus."
        )
    counted = found[0].counted(wanted or None)
    lacking = sorted(wanted.difference(counted.counts))
    if lacking or len(counted.counts) < 2:
        cause = f"no text in {' or '.join(lacking)}" if lacking else "fewer than two languages"
        raise TiadError(
            f"The corpus {corpus} has {cause}. Its languages: {', '.join(counted.languages) or 'none'}."
        )
    write_fitted(counted, output)
    sizes = ", ".join(f"{len(counts.lemmas):,} in {language}" for language, counts in counted.counts.items())
    _log.info("%s", f"Fitted {len(counted.labels):,} topics. Lemmas: {sizes}.")
    return len(counted.labels)
