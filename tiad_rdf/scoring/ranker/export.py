"""The table of evidence as a file, for those who fit models of their own."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.scoring.ranker.features import FeatureTable
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.writers.tables import as_text

_BATCH_ROWS = 10_000


def write_features(folder: Path, pairing: Pairing, table: FeatureTable, confidence: Floats) -> None:
    """Write `en-fr.features.csv.gz`, with a header, and a row for each candidate."""
    folder.mkdir(parents=True, exist_ok=True)
    # A feature has 16 bits, so all its possible values can be spelt beforehand.
    texts = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(str).astype(object)
    with write_whole(folder / f"{'-'.join(pairing.languages)}.features.csv.gz") as file:
        file.write(_lines([[*pairing.languages, "pos", "confidence", *table.columns]]))
        for start in range(0, len(table), _BATCH_ROWS):
            rows = slice(start, start + _BATCH_ROWS)
            words = pairing.graph.words(table.first[rows]), pairing.graph.words(table.second[rows])
            values = texts[np.array([column[rows] for column in table.columns.values()]).view(np.uint16).T]
            cells = zip(*words, confidence[rows].tolist(), values.tolist(), strict=True)
            file.write(
                _lines(
                    [as_text(one.form), as_text(other.form), one.pos or other.pos, f"{score:.6f}", *own]
                    for one, other, score, own in cells
                )
            )


def _lines(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
