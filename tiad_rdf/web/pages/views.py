"""The pages of words, runs and source dictionaries, the downloads and the query editor."""

import os
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.run import reviewed
from tiad_rdf.model.typed import fold
from tiad_rdf.model.words import Word
from tiad_rdf.rdf.vocab import PREFIXES
from tiad_rdf.runtime.resources import QUERIES
from tiad_rdf.runtime.wording import hundredths
from tiad_rdf.store.concepts import ConceptTable
from tiad_rdf.store.parts import Part
from tiad_rdf.web.limits import MB
from tiad_rdf.web.parameters import confidence_in, paged, run_of
from tiad_rdf.web.rendering import attachment, page
from tiad_rdf.web.review.precision import random_order
from tiad_rdf.web.runs import STEPS, ServedRun
from tiad_rdf.web.site import Site, site_of
from tiad_rdf.writers import OUTPUTS

_MARGIN = 12
_FIRST_EXAMPLE = "translations-of-a-word"


def home(request: Request) -> Response:
    site = site_of(request)
    return page(
        request, "home", dictionaries=site.snapshot.contents.of_kind("dictionary"), starters=site.starters
    )


def word_page(request: Request, word: Word) -> Response:
    site, chosen = site_of(request), request.query_params.get("run")
    sections = [
        (language, runs, next((run for run in runs if run.result.name == chosen), runs[0]))
        for language, runs in site.runs_of(word).items()
    ]
    others = site.homographs(word)
    codes = {run.other_language(word) or "" for run in site.runs.values()} - {""}
    return page(request, "word", word=word, sections=sections, homographs=others, languages=sorted(codes))


def dictionary_page(request: Request, part: Part) -> Response:
    """Show a source dictionary's words in the alphabet's order, from `?start=` on, in either direction."""
    site, asked = site_of(request), request.query_params
    languages = sorted({code for codes in part.sizes for code in codes})
    language = asked.get("language") if asked.get("language") in languages else next(iter(languages), "")
    entries = site.kept(("entries", part.key, language), lambda: _entries(site, part, language))
    start = fold(normal_form(asked.get("start", "")[:200]))
    place = bisect_left(entries, start, key=lambda entry: fold(entry[0].form))
    sought = entries[place][0] if start and place < len(entries) else None
    shown = paged(request, entries, place)
    return page(
        request, "dictionary", part=part, languages=languages, chosen=language, shown=shown, sought=sought
    )


def run_page(request: Request, run: ServedRun) -> Response:
    site, threshold = site_of(request), _threshold(request, run)
    verdicts = site.verdicts.now()
    held, steps = run.download(verdicts), [step / STEPS for step in range(STEPS + 1)]
    kept, dropped = held.margin(threshold, _MARGIN)
    estimates = random_order(site, run).estimates(verdicts, steps) if held.accepted + held.rejected else []
    return page(
        request,
        "run",
        run=run,
        threshold=threshold,
        held=held,
        estimates=[estimate.summary for estimate in estimates],
        outputs=OUTPUTS,
        kept=kept,
        dropped=dropped,
    )


def download(request: Request) -> Response:
    run, suffix = run_of(request), f".{request.query_params.get('format', 'tsv')}"
    if suffix not in OUTPUTS:
        raise HTTPException(
            400, f"The format must be one of {', '.join(name.lstrip('.') for name in OUTPUTS)}."
        )
    threshold = _threshold(request, run)
    result = reviewed(run.result, site_of(request).verdicts.now().all).above(threshold)
    file = tempfile.TemporaryFile()  # noqa: SIM115
    OUTPUTS[suffix].write(result, file)
    headers = {"Content-Length": str(file.seek(0, os.SEEK_END)), **attachment(run.result.key, suffix)}
    return StreamingResponse(_blocks(file), headers=headers, media_type=OUTPUTS[suffix].media_type)


def query_editor(request: Request) -> Response:
    paths = sorted(QUERIES.glob("examples/*.rq"), key=lambda path: (path.stem != _FIRST_EXAMPLE, path))
    examples = [(path.stem.replace("-", " ").capitalize(), path.read_text("utf-8")) for path in paths]
    return page(request, "query", examples=examples, prefixes=PREFIXES)


def _threshold(request: Request, run: ServedRun) -> float:
    """Return `?threshold=`, or else the highest hundredth that keeps every row."""
    return confidence_in(request, "threshold", float(hundredths(run.queue[0].confidence)) if run.queue else 0)


def _entries(site: Site, part: Part, language: str | None) -> list[tuple[Word, list[Word]]]:
    others = defaultdict(set)
    for link in ConceptTable(site.snapshot.contents.files(part).link_table()).all_links():
        for one, other in ((link.left.word, link.right.word), (link.right.word, link.left.word)):
            if one.language == language:
                others[one].add(other)
    return [(word, sorted(others[word])) for word in sorted(others, key=lambda word: (fold(word.form), word))]


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, MB), b"")
