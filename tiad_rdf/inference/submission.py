"""A submission to TIAD: the six dictionaries between English, French and Portuguese."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.inference.pipeline import infer
from tiad_rdf.model.run import in_order
from tiad_rdf.model.words import Translation
from tiad_rdf.scoring.named import scorer_for
from tiad_rdf.scoring.protocol import Scorer
from tiad_rdf.store.handle import Store
from tiad_rdf.writers.tables import write_tsv

TIAD_LANGUAGES = ("en", "fr", "pt")


def submit(
    store: Store,
    folder: StrPath,
    *,
    pivots: Iterable[str] = (),
    scorer: str | Scorer = "oneta",
    threshold: float | None = None,
) -> list[Path]:
    """Write the six files of a TIAD submission, `trans_en-fr.tsv` to `trans_pt-fr.tsv`, and return them."""
    check_folder(folder)
    scorer, pivots = scorer_for(scorer), [pivots] if isinstance(pivots, str) else list(pivots)
    results = []
    for source, target in combinations(TIAD_LANGUAGES, 2):
        result = infer(store, source=source, target=target, pivots=pivots, scorer=scorer, threshold=threshold)
        # Every scorer is symmetric, so the other direction needs no run of its own.
        rows = sorted((Translation(row.target, row.source, row.confidence) for row in result), key=in_order)
        results += [result, replace(result, source=target, target=source, translations=tuple(rows))]
    Path(folder).mkdir(parents=True, exist_ok=True)
    files = {Path(folder) / f"trans_{result.source}-{result.target}.tsv": result for result in results}
    with ExitStack() as stack:  # No file takes its name before all are written.
        for path, result in files.items():
            write_tsv(result, stack.enter_context(write_whole(path)))
    return sorted(files)


def check_folder(folder: StrPath) -> None:
    """Raise now the error that making the folder would raise after long work."""
    path = Path(folder).absolute()
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        cause = "is not writable" if nearest.is_dir() else "is a file"
        raise TiadError(f"Cannot write into {folder}: {nearest} {cause}. Choose another folder.")
