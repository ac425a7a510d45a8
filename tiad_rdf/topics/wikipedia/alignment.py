"""Joining the articles that links connect into topics."""

import logging
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tiad_rdf.model.wordgraph import Ids
from tiad_rdf.topics.wikipedia.extraction import DumpJob, database

log = logging.getLogger(__name__)

Articles = NDArray[np.void]

_FIELDS = {"job": "i4", "wiki": "i2", "place": "i4", "title": "i8", "page": "i8", "item": "i8", "words": "i4"}
_ARTICLE = np.dtype(list(_FIELDS.items()))


class Alignment:
    """The topics with an article in two wikis or more: those in the most wikis first, then the longest."""

    def __init__(self, jobs: Sequence[DumpJob], links: Ids, min_words: int, max_topics: int | None) -> None:
        self._jobs = jobs
        articles = _latest(np.concatenate([_index(number, job) for number, job in enumerate(jobs)]))
        topics = _components(articles, links)

        _, sides, rivals = np.unique(
            topics * len(jobs[0].wikis) + articles["wiki"], return_inverse=True, return_counts=True
        )
        is_clear = rivals[sides] == 1
        unclear = int((~is_clear).sum())
        if unclear:
            log.warning("%s", f"Left out {unclear:,} articles that links join to another of their own wiki.")
        is_long = articles["words"] >= min_words
        short = int((~is_long).sum())
        if short:
            log.info("%s", f"Left out {short:,} articles with too little text or unreadable markup.")
        kept = is_clear & is_long
        articles, topics = articles[kept], topics[kept]

        order = np.lexsort((articles["wiki"], topics))
        self._articles = articles[order]
        _, starts, sizes = np.unique(topics[order], return_index=True, return_counts=True)
        shortest = np.minimum.reduceat(self._articles["words"], starts)
        best = np.lexsort((self._articles["title"][starts], -shortest, -sizes))
        best = best[sizes[best] > 1][:max_topics]
        self._starts, self._sizes = starts[best], sizes[best]

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[dict[str, tuple[str, str]]]:
        """Yield each topic's title and text by wiki."""
        with ExitStack() as stack:
            files = [stack.enter_context(database(job.result)) for job in self._jobs]
            for start, size in zip(self._starts, self._sizes, strict=True):
                topic = {}
                articles = self._articles[start : start + size]
                for job, place in zip(articles["job"].tolist(), articles["place"].tolist(), strict=True):
                    found = files[job].execute("SELECT title, text FROM articles WHERE place = ?", (place,))
                    title, text = found.fetchone()
                    topic[self._jobs[job].dump.wiki] = title, zlib.decompress(text).decode()
                yield topic


def _index(number: int, job: DumpJob) -> Articles:
    with database(job.result) as articles:
        rows: Any = articles.execute(
            "SELECT ?, ?, place, title_key, page_key, item_key, words FROM articles ORDER BY place",
            (number, job.wikis.index(job.dump.wiki)),
        )
        return np.fromiter(rows, _ARTICLE)


def _latest(articles: Articles) -> Articles:
    """Of an article that several dumps hold, keep the last, whose file name has the latest date."""
    _, places = np.unique(articles["title"][::-1], return_index=True)
    return articles[::-1][places]


def _components(articles: Articles, links: Ids) -> Ids:
    """Return the same number for articles that a chain of links joins."""
    names = [
        np.stack([articles["title"], articles[name]], 1)[articles[name] != 0] for name in ("page", "item")
    ]
    ends = np.concatenate([links, *names])
    keys = np.unique(np.concatenate([ends.ravel(), articles["title"]]))
    left, right = keys.searchsorted(ends).astype(np.int32).T
    graph = sparse.coo_array((np.ones(len(ends), bool), (left, right)), shape=(len(keys), len(keys)))
    _, components = connected_components(graph, directed=False)
    return np.asarray(components[keys.searchsorted(articles["title"])], np.int64)
