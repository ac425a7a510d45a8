"""The words or senses that a reviewer works through, in order, narrowed by filters or a pasted list."""

import hashlib
import json
import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.pos import find_pos
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.scoring.ranker.frequencies import Frequencies
from tiad_rdf.web.access import posting
from tiad_rdf.web.endpoint.protocol import read_body
from tiad_rdf.web.parameters import confidence_in, run_or_first
from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import Site
from tiad_rdf.web.verdicts import VerdictState

EVERYDAY_ZIPF = 4
"""Ten times in a million words."""
BEST_CONNECTED = 1000
"""How many words stand in for the everyday ones in a language whose frequencies are unknown."""
_DOUBT = 2
"""How many powers of ten a word is taken to be rarer than its doubtful frequency says."""


class Commonness(NamedTuple):
    words: list[Word]
    everyday: frozenset[Word]
    is_counted: bool
    """Whether frequencies gave the order. Otherwise the number of translations in the dictionaries did."""


def commonness(site: Site, language: str) -> Commonness:
    return site.kept(("commonness", language), lambda: _commonness(site, language))


def _commonness(site: Site, language: str) -> Commonness:
    span = site.graph.span(language)
    given = site.graph.words(np.arange(span.start, span.stop))
    links = dict(zip(given, np.diff(site.graph.adjacency.indptr)[span].tolist(), strict=True))
    inferred = {word for run in site.runs.values() for word in run.by_word if word.language == language}
    words = given + sorted(inferred.difference(links))
    counts = np.array([links.get(word, 1) for word in words], float)
    zipf = Frequencies().of([word.form for word in words], language)
    if zipf is None:
        ordered = [words[place] for place in np.argsort(-counts, kind="stable")]
        return Commonness(ordered, frozenset(ordered[:BEST_CONNECTED]), is_counted=False)
    # Frequencies know neither part of speech nor case, so the noun `in` would rank with the preposition.
    share = np.log10(np.append(site.graph.share_of_form(language), np.ones(len(words) - len(given))))
    # A phrase's frequency is only a guess from its parts, and that of `WHO` is that of `who`.
    share -= [_DOUBT if _is_phrase_or_acronym(word.form) else 0 for word in words]
    ordered = [words[place] for place in np.lexsort((-counts, -(zipf.lemma + share)))]
    everyday = (words[place] for place in np.flatnonzero(zipf.form + share >= EVERYDAY_ZIPF))
    return Commonness(ordered, frozenset(everyday), is_counted=True)


def _is_phrase_or_acronym(form: str) -> bool:
    return " " in form or (form.isupper() and len(form) > 1)


ORDERS = {
    "common": "Commonest words first",
    "senses": "Least certain senses first",
    "missing": "Common words with no translation",
    "weakest": "Single pairs, least certain first",
}
_MOST_LISTS = 64
_lists: OrderedDict[str, str] = OrderedDict()


class Listed(NamedTuple):
    words: dict[Word, None]
    unknown: list[str]


class Question(NamedTuple):
    """What a page asks about at one time: a word with all its senses, or the sense with some key."""

    word: Word
    sense: str = ""

    def holds(self, row: Translation) -> bool:
        return self.sense in ("", row.sense_key)


class Selection(NamedTuple):
    run: ServedRun
    order: str
    pos: str
    lowest: float
    highest: float
    list_name: str

    @classmethod
    def of(cls, request: Request) -> "Selection":
        asked = request.query_params
        order = asked.get("order", "weakest" if "at" in asked or "threshold" in asked else "common")
        if order not in ORDERS:
            raise HTTPException(400, f"The order must be one of {', '.join(ORDERS)}.")
        pos = find_pos(asked.get("pos", "")[:100])
        if pos is None:
            raise HTTPException(400, "That is not a part of speech. Use a name such as noun or verb.")
        bounds = confidence_in(request, "threshold", 0), confidence_in(request, "highest", 1)
        return cls(run_or_first(request), order, pos, min(bounds), max(bounds), asked.get("list", ""))

    @property
    def pasted(self) -> str:
        """The text of its word list, which is "" also when the server no longer has it."""
        return _lists.get(self.list_name, "")

    @property
    def is_narrowed(self) -> bool:
        return bool(self.pos or self.lowest or self.highest < 1 or self.list_name)

    def query(self, **more: str | int) -> str:
        """Return the query of an address that keeps this selection."""
        fields = {
            "run": self.run.result.key,
            "order": self.order,
            "pos": self.pos,
            "threshold": self.lowest or "",
            "highest": self.highest if self.highest < 1 else "",
            "list": self.list_name,
        }
        return "?" + urlencode({name: value for name, value in fields.items() if value} | more)

    def listed(self, site: Site) -> Listed | None:
        if not self.list_name:
            return None
        language, text = self.run.result.source, self.pasted
        return site.kept(("list", language, text), lambda: _listed(site, text, language))

    def in_range(self, row: Translation) -> bool:
        """The top of the range is that of the hundredth, as the pages show confidences."""
        return self.lowest <= row.confidence < round(self.highest + 0.01, 6)

    def questions(self, site: Site) -> dict[Question, int]:
        """Return what it asks about, in order, each with its place."""

        def numbered() -> dict[Question, int]:
            return {question: place for place, question in enumerate(self._questions(site))}

        return site.kept(("questions", self, bool(self.pasted)), numbered)

    def is_waiting(self, question: Question, verdicts: VerdictState) -> bool:
        """Tell whether a question has a candidate in range with no verdict, or else lacks a translation."""
        word, rows = question.word, self._scored(question)
        if self.order == "missing" or not rows:
            is_translated = self.run.has_translation(word, verdicts)
            return not is_translated or bool(self.run.untranslated_senses(word, verdicts))
        return any(self.in_range(row) and not verdicts.on_row(row) for row in rows)

    def row_test(self, site: Site) -> Callable[[Translation], bool]:
        """Return the test of whether it holds a single row."""
        listed = self.listed(site)

        def holds(row: Translation) -> bool:
            is_listed = listed is None or row.source in listed.words
            return is_listed and self.pos in ("", row.pos) and self.in_range(row)

        return holds

    def _scored(self, question: Question) -> list[Translation]:
        return [row for row in self.run.by_word.get(question.word, ()) if question.holds(row)]

    def _questions(self, site: Site) -> list[Question]:
        listed = self.listed(site)
        words = [word for word in commonness(site, self.run.result.source).words if self._has(word, listed)]
        if self.order != "senses":
            return [Question(word) for word in words]
        by_sense = dict.fromkeys(
            Question(word, row.sense_key)
            for word in words
            for row in self.run.by_word.get(word, ())
            if self.in_range(row)
        )
        return sorted(by_sense, key=self._certainty)

    def _has(self, word: Word, listed: Listed | None) -> bool:
        if listed is not None and word not in listed.words:
            return False
        rows = self.run.by_word.get(word, ())
        if self.pos and self.pos != word.pos and not any(row.pos == self.pos for row in rows):
            return False
        if self.order == "missing":
            return True
        return any(map(self.in_range, rows)) if rows else listed is not None

    def _certainty(self, question: Question) -> float:
        """Return the confidence of the best word of a question's weakest sense."""
        best: dict[int | None, float] = defaultdict(float)
        for row in self._scored(question):
            best[row.sense] = max(best[row.sense], row.confidence)
        return min(best.values())


async def post_list(request: Request) -> Response:
    """Keep a pasted list, given as a JSON string, for as long as the server runs. Answer with its name."""
    posting(request)
    try:
        text = json.loads(await read_body(request, refusal="A word list may have at most 1 MB."))
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
    except (ValueError, AttributeError, RecursionError):
        raise HTTPException(400, "This is not a list of words.") from None
    _lists[name] = text
    _lists.move_to_end(name)
    if len(_lists) > _MOST_LISTS:
        _lists.popitem(last=False)
    return JSONResponse(name)


def _listed(site: Site, text: str, language: str) -> Listed:
    def find(item: str) -> list[Word]:
        words = [word for word in site.spelt(item) if word.language == language]
        return [word for word in words if word.form == item] or words

    listed = Listed({}, [])
    for line in text.splitlines():
        # A line is a word, or else words between commas or cells, with perhaps their numbers and quotes.
        cells = [line] if find(normal_form(line)) else re.split(r"[,;\t]|^\s*(?:\d+[.)]?|[-*•])\s", line)
        for item in (normal_form(cell.strip(' "')) for cell in cells):
            found = find(item)
            if found:
                listed.words.update(dict.fromkeys(found))
            elif any(map(str.isalpha, item)):
                listed.unknown.append(item)
    return listed
