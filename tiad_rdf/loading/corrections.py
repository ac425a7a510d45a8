"""Taking what a person changed or checked in a glossed file as verdicts."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from tiad_rdf.model.verdicts import Verdict, pair
from tiad_rdf.model.words import Marked, Sense, Word
from tiad_rdf.sources.protocol import Findings
from tiad_rdf.store.verdicts import now


def corrections(findings: Findings, name: str, origin: str = "") -> list[Verdict]:
    """Return the verdicts in a file whose glosses have been parsed. Its name stands for the reviewer's.

    They date from the last change of the file at `origin`, so that an old copy overrules no later review.
    """
    time = now()
    with suppress(OSError, ValueError):
        if origin:
            changed = datetime.fromtimestamp(Path(origin).stat().st_mtime, UTC)
            time = min(time, changed.isoformat(timespec="seconds").replace("+00:00", "Z"))
    verdicts = {
        verdict.key: verdict
        for marked in findings.marked
        if not marked.is_guess
        for sense in findings.slots.get(marked.slot, ())
        for verdict in _verdicts_on(sense, marked, time, name)
    }
    return list(verdicts.values())


def _verdicts_on(sense: Sense, marked: Marked, time: str, reviewer: str) -> Iterator[Verdict]:
    """The words that stand there are accepted, and the first is preferred. Ours that went are rejected."""
    headword = sense.headword
    for form in dict.fromkeys((*marked.written, *marked.suggested)):
        is_first = form in marked.written[:1]
        yield Verdict(
            *pair(headword, Word(form, headword.pos, marked.language)),
            accepted=form in marked.written,
            time=time,
            reviewer=reviewer,
            added=form not in marked.suggested,
            preferred_for=(headword.language,) if is_first else (),
            sense=sense.key,
        )
