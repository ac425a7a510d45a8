"""A submission to TIAD: the six dictionaries between English, French and Portuguese."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_folder, write_whole
from tiad_rdf.inference.grounds import grounds_for
from tiad_rdf.inference.pipeline import run_on
from tiad_rdf.inference.request import Request
from tiad_rdf.inventory import without_offence
from tiad_rdf.model.run import in_order, reviewed, unreviewed
from tiad_rdf.model.words import Translation
from tiad_rdf.open_store import Store, verdicts_of, wishes_of
from tiad_rdf.runtime.garbage import without_collector
from tiad_rdf.scoring.custom import is_symmetric
from tiad_rdf.scoring.named import DEFAULT_SCORER
from tiad_rdf.scoring.protocol import ScorerLike
from tiad_rdf.writers.result import Result
from tiad_rdf.writers.tables import write_tsv

_log = logging.getLogger(__name__)

TIAD_LANGUAGES = ("en", "fr", "pt")

_OUTSIDE_KNOWLEDGE = {
    "topics": "the corpus",
    "encoder": "the encoder",
    "frequencies": "the word frequencies",
    "evidence": "the scores",
    "train_gold": "the training dictionary",
}
"""The settings of a run that name data from outside the dictionaries."""


@without_collector()
def submit(
    store: Store,
    folder: StrPath,
    *,
    pivots: Iterable[str] = (),
    scorer: ScorerLike = DEFAULT_SCORER,
    threshold: float | None = None,
) -> list[Path]:
    """Write the six files of a TIAD submission, `trans_en-fr.tsv` to `trans_pt-fr.tsv`, and return them."""
    check_folder(folder)
    if wishes_of(store).inventory:
        raise TiadError("The sense inventory holds direct translations, which TIAD forbids. Leave it out.")
    request = Request.given(scorer, pivots=pivots, threshold=threshold)

    def run(source: str, target: str) -> Result:
        grounds = grounds_for(store, request, source, target, inventory_by_default=False)
        return run_on(grounds, request, verdicts_of(store).all())

    results = []
    for source, target in combinations(TIAD_LANGUAGES, 2):
        forth = run(source, target)
        back = _mirrored(forth, request) if is_symmetric(request.scorer) else run(target, source)
        results += [forth, back]
    Path(folder).mkdir(parents=True, exist_ok=True)
    files = {Path(folder) / f"trans_{result.source}-{result.target}.tsv": result for result in results}
    with ExitStack() as stack:  # No file takes its name before all are written.
        for path, result in files.items():
            write_tsv(result, stack.enter_context(write_whole(path)))
    _remind(results, request)
    return sorted(files)


def _mirrored(result: Result, request: Request) -> Result:
    """Return the other direction's words and confidences. A preference holds in one direction only."""
    plain = unreviewed(result)
    rows = [Translation(row.target, row.source, row.confidence) for row in plain.pairs()]
    rows = sorted(without_offence(rows) if request.ranker else rows, key=in_order)
    mirror = replace(plain, source=result.target, target=result.source, translations=tuple(rows), senses=())
    return reviewed(mirror, result.verdicts)


def _remind(results: list[Result], request: Request) -> None:
    """Name what an entrant must declare to the organisers."""
    used: dict[str, None] = {}
    for result in results:
        for setting, label in _OUTSIDE_KNOWLEDGE.items():
            value = result.settings.get(setting, "dictionaries")
            if value != "dictionaries":
                used[f"{label} ({value})"] = None
    if request.ranker:
        used["lists of offensive words and of words for one sex, from Wiktionary and WordNet"] = None
    if any(result.verdicts for result in results):
        used["reviewers' verdicts"] = None
    if used:
        _log.warning(
            "Declare in your system description: %s. TIAD allows outside knowledge, but no direct "
            "translation between its languages.",
            "; ".join(used),
        )
