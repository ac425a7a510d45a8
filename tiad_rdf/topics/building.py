"""Building an aligned corpus from Wikipedia's dumps."""

import json
import logging
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash
from tiad_rdf.files.folders import try_lock
from tiad_rdf.files.inputs import StrPath, each_path
from tiad_rdf.files.outputs import check_writable, format_suffix, write_whole
from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.workers import Workers, workers_at
from tiad_rdf.topics.wikipedia.alignment import Alignment
from tiad_rdf.topics.wikipedia.dumps import Dump, find_dumps, wiki_languages
from tiad_rdf.topics.wikipedia.extraction import DumpJob, run_shown, save_keys
from tiad_rdf.version import __version__

log = logging.getLogger(__name__)

_WORTH_KEEPING = 1 << 20
"""A failed build leaves nothing behind unless it has done this many bytes of work."""


def build_corpus(
    dumps: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    links: StrPath | Iterable[StrPath] = (),
    leads_only: bool = False,
    min_words: int = 1,
    max_topics: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> int:
    """Write the articles that are in two languages or more as JSON Lines, and return the number of topics.

    `dumps` are files or folders. XML dumps need a `langlinks` or `wb_items_per_site` table, among them or in
    `links`. Work is kept beside the output until that is whole, and the same call resumes it. The corpus is
    the same with any number of `workers`, and on the Dask cluster whose address is `scheduler`.
    """
    if format_suffix(output) != ".jsonl":
        raise TiadError(f"Cannot write a corpus to {output}. End its name in .jsonl or .jsonl.gz.")
    check_writable(output)
    for name, value in (("min_words", min_words), ("max_topics", max_topics)):
        if value is not None and value < 1:
            raise TiadError(f"{name} must be at least 1, not {value}.")
    found = find_dumps([*each_path(dumps), *each_path(links)])
    languages = wiki_languages(found)
    _check_alignable(found, languages)

    with workers_at(workers, scheduler) as pool, _work_folder(Path(output)) as folder:
        wikis, tables = tuple(languages), [dump for dump in found if not dump.has_articles]
        joined = _read_links(pool, tables, wikis, folder)
        linked = folder / f"{short_hash([__version__, wikis, [table.stamp for table in tables]])}.npy"
        if not linked.exists():
            save_keys(linked, np.unique(joined))
        # Work is named after all that it depends on, so that stale work is never resumed.
        names = {
            dump: short_hash([dump, dump.stamp, linked.name, leads_only])
            for dump in found
            if dump.has_articles
        }
        jobs = [
            DumpJob(dump, folder / f"{name}.db", wikis, leads_only, linked) for dump, name in names.items()
        ]
        run_shown(pool, jobs, "Reading articles")
        with progress.step("Aligning articles"):
            topics = Alignment(jobs, joined, min_words, max_topics)
        if not topics:
            raise TiadError(
                f"No article is linked to one in another language ({', '.join(languages.values())}). "
                f"Check that the dumps and links match{', or lower --min-words' if min_words > 1 else ''}."
            )
        _write(topics, languages, output)
    return len(topics)


def _check_alignable(dumps: Sequence[Dump], languages: dict[str, str]) -> None:
    if len(languages) < 2:
        raise TiadError(
            f"A corpus needs articles in two languages, and the dumps have {''.join(languages) or 'none'}. "
            "Add another Wikipedia's, with names that start as in frwiki-."
        )
    if all(dump.has_articles for dump in dumps) and any(dump.kind == "xml" for dump in dumps):
        raise TiadError(
            "XML dumps do not say which articles belong together. Give --links a langlinks table of one of "
            "these wikis, or Wikidata's wb_items_per_site."
        )
    for dump in dumps:
        if dump.kind == "langlinks" and dump.wiki not in languages:
            raise TiadError(
                f"{dump.path} links the pages of {dump.wiki}wiki, which is not among the dumps. "
                f"Give the langlinks table of {' or '.join(f'{wiki}wiki' for wiki in languages)}."
            )


@contextmanager
def _work_folder(output: Path) -> Iterator[Path]:
    folder = output.absolute().with_name(f"{output.name}.work")
    marker = folder / "tiad-rdf.lock"
    if marker.exists():
        log.info("Resuming the work in %s.", folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TiadError(f"{folder} is in the way of this command's own work. Move it, or rename the output.")
    folder.mkdir(exist_ok=True)
    lock = try_lock(marker, shared=False)
    if lock is None:
        raise TiadError(f"Another process is building {output}. Wait for it, or rename the output.")
    keep = False
    try:
        yield folder
    except BaseException:
        kept = (path for path in folder.iterdir() if path.suffix in (".db", ".npy"))
        keep = sum(path.stat().st_size for path in kept) > _WORTH_KEEPING
        raise
    finally:
        if keep:
            log.warning(
                "The work so far is kept in %s. Run the command again to resume, or delete it.", folder
            )
        else:
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def _read_links(pool: Workers, tables: Sequence[Dump], wikis: tuple[str, ...], folder: Path) -> Ids:
    jobs = [
        DumpJob(table, folder / f"{short_hash([__version__, table, table.stamp, wikis])}.npy", wikis)
        for table in tables
    ]
    run_shown(pool, jobs, "Reading links")
    links = [np.load(job.result) for job in jobs]
    for table, found in zip(tables, links, strict=True):
        if not len(found):
            raise TiadError(f"{table.path} has no link among {', '.join(wikis)}. Give another table.")
    return np.concatenate([np.empty((0, 2), np.int64), *links])


def _write(topics: Alignment, languages: dict[str, str], output: StrPath) -> None:
    sizes = Counter(dict.fromkeys(languages, 0))
    # The field `id` is the topic's label, so Indonesian takes its three-letter code.
    fields = {wiki: "ind" if language == "id" else language for wiki, language in languages.items()}
    with progress.step("Writing topics", len(topics)) as advance, write_whole(output) as file:
        for topic in topics:
            first = "en" if "en" in topic else min(topic)
            title, _ = topic[first]
            texts = {fields[wiki]: text for wiki, (_, text) in topic.items()}
            line = json.dumps({"id": f"{first}:{title}", **texts}, ensure_ascii=False)
            file.write(f"{line}\n".encode())
            sizes.update(topic.keys())
            advance(1)
    counts = ", ".join(f"{size:,} in {languages[wiki]}" for wiki, size in sizes.items())
    log.info("%s", f"Wrote {len(topics):,} {'topic' if len(topics) == 1 else 'topics'}. Articles: {counts}.")
    idle = [languages[wiki] for wiki, size in sizes.items() if not size]
    if idle:
        log.warning("No topic has an article in %s. Check that the links cover it.", " or ".join(idle))
