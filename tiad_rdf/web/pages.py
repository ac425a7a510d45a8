"""The pages for finding and reading words, and the downloads."""

import math
import re
import tempfile
from collections.abc import Iterator
from typing import IO, NamedTuple
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from tiad_rdf.model.normal import find_language
from tiad_rdf.model.verdicts import pair
from tiad_rdf.model.words import Word
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime.resources import QUERIES
from tiad_rdf.web.rendering import language_name, page, pos_name, word_path
from tiad_rdf.web.search import fold
from tiad_rdf.web.shelf import ShelvedRun
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.web.turns import need_turn
from tiad_rdf.writers import WRITERS
from tiad_rdf.writers.result import reviewed

_SUGGESTIONS = 8
_MATCHES = 60
_SAMPLE = 12
_DOWNLOADS = {
    "tsv": "text/tab-separated-values",
    "csv": "text/csv",
    "dix": "application/xml",
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdf": "application/rdf+xml",
}


class Example(NamedTuple):
    title: str
    query: str


def home(request: Request) -> Response:
    site = site_of(request)
    return page(
        request, "home", dictionaries=site.snapshot.contents.of_kind("dictionary"), starters=site.starters
    )


def search(request: Request) -> Response:
    site, (text, language) = site_of(request), _asked(request)
    words = site.index.starting(text, language, _MATCHES + 1)
    if len(words) == 1 and fold(words[0].form) == fold(text):
        return RedirectResponse(word_path(words[0]), 303)
    near = [] if words else site.index.resembling(text, language, _SAMPLE)
    matches = [(word, _gloss(site, word)) for word in (words or near)[:_MATCHES]]
    return page(
        request, "search", text=text, chosen=language, matches=matches, near=near, more=len(words) > _MATCHES
    )


def suggest(request: Request) -> Response:
    site = site_of(request)
    return JSONResponse(
        [
            {
                "form": word.form,
                "language": word.language,
                "about": f"{language_name(word.language)} {pos_name(word.pos)}".strip(),
                "gloss": ", ".join(other.form for other in _gloss(site, word)[:3]),
                "path": word_path(word),
            }
            for word in site.index.starting(*_asked(request), _SUGGESTIONS)
        ]
    )


def word_page(request: Request, word: Word) -> Response:
    site = site_of(request)
    held = [run for run in site.runs.values() if word in run.by_word]
    # A run is read backwards only where it was not also made in this direction.
    forward = {(run.result.target, run.result.name) for run in held if run.result.source == word.language}
    held = [
        run
        for run in held
        if run.result.source == word.language or (run.result.source, run.result.name) not in forward
    ]
    inferred: dict[str, list[ShelvedRun]] = {}
    for run in held:
        other = run.result.target if run.result.source == word.language else run.result.source
        inferred.setdefault(other, []).append(run)
    chosen = request.query_params.get("run")
    sections = [
        (language, runs, next((run for run in runs if run.result.name == chosen), runs[0]))
        for language, runs in inferred.items()
    ]
    return page(request, "word", word=word, sections=sections, homographs=site.index.homographs(word))


def run_page(request: Request, run: ShelvedRun) -> Response:
    threshold = threshold_of(request, run)
    verdicts, place = site_of(request).verdicts.all(), run.place(threshold)
    return page(
        request,
        "run",
        run=run,
        threshold=threshold,
        tally=run.tally(verdicts),
        kept=run.queue[place : place + _SAMPLE][::-1],
        dropped=run.queue[max(place - _SAMPLE, 0) : place][::-1],
    )


def download(request: Request) -> Response:
    run, suffix = run_of(request), request.query_params.get("format", "tsv")
    if suffix not in _DOWNLOADS:
        raise HTTPException(400, f"The format must be one of {', '.join(_DOWNLOADS)}.")
    threshold = threshold_of(request, run)
    need_turn()
    file = tempfile.TemporaryFile()  # noqa: SIM115
    WRITERS[f".{suffix}"](reviewed(run.result, site_of(request).verdicts.all()).above(threshold), file)
    name = quote(re.sub(r"[^\w-]+", "-", run.result.key), safe="")
    headers = {
        "Content-Length": str(file.tell()),
        "Content-Disposition": f"attachment; filename*=UTF-8''{name}.{suffix}",
    }
    return StreamingResponse(_blocks(file), headers=headers, media_type=_DOWNLOADS[suffix])


def query_editor(request: Request) -> Response:
    examples = []
    for path in sorted(
        (QUERIES / "examples").glob("*.rq"), key=lambda path: (path.stem != "translations-of-a-word", path)
    ):
        text = path.read_text(encoding="utf-8")
        examples.append(Example(path.stem.replace("-", " ").capitalize(), text))
    return page(request, "query", examples=examples, prefixes=PREFIXES)


def run_of(request: Request) -> ShelvedRun:
    """Return the run that `?run=` names."""
    runs, key = site_of(request).runs, request.query_params.get("run", "")
    if key not in runs:
        raise HTTPException(404, f"The store has no run named {key!r}. It has: {', '.join(runs) or 'none'}.")
    return runs[key]


def threshold_of(request: Request, run: ShelvedRun) -> float:
    """Return `?threshold=`, or else the highest hundredth that keeps every row."""
    lowest = math.floor(round(run.queue[0].confidence * 100, 6)) / 100 if run.queue else 0
    try:
        threshold = float(request.query_params.get("threshold", lowest))
    except ValueError:
        threshold = math.nan
    if not 0 <= threshold <= 1:
        raise HTTPException(400, "The threshold must be a number from 0 to 1, such as 0.5.")
    return threshold


def _asked(request: Request) -> tuple[str, str]:
    language = request.query_params.get("language", "")
    return request.query_params.get("q", "")[:200].strip(), language and (
        find_language(language[:35]) or language
    )


def _gloss(site: Site, word: Word) -> list[Word]:
    """Return a few of a word's translations in one language: the best inferred ones, or else given ones."""
    verdicts = site.verdicts.all()
    rows = [row for run in site.runs.values() for row in run.by_word.get(word, ())]
    rows = [row for row in rows if not (verdict := verdicts.get(pair(*row[:2]))) or verdict.accepted]
    rows.sort(key=lambda row: (row.source != word, row.target.language, row.source.language, -row.confidence))
    others = [row.target if row.source == word else row.source for row in rows]
    others = others or [other for words in site.given(word).values() for other in words]
    return list({other.form: other for other in others if other.language == others[0].language}.values())[:5]


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 20):
            yield block
