"""A run's rows as JSON Lines, with all that is known of each."""

import json
from typing import IO

from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import pair
from tiad_rdf.writers.entries import genders_in


def write_jsonl(run: Run, file: IO[bytes]) -> None:
    genders, encode = genders_in(run), json.JSONEncoder(ensure_ascii=False).encode
    for row in run.translations:
        verdict = run.verdicts.get(pair(row.source, row.target))
        record = {
            "source": row.source.form,
            "target": row.target.form,
            "pos": row.pos,
            "confidence": row.confidence,
            "source_language": run.source,
            "target_language": run.target,
            "source_gender": genders.get(row.source, ""),
            "target_gender": genders.get(row.target, ""),
            "sense": row.sense,
            "known": row.known,
            "verdict": verdict and ("added" if verdict.added else "accepted"),
            "preferred": verdict is not None and run.source in verdict.preferred_for,
            "paths": [[pivot._asdict() for pivot in path] for path in row.paths],
        }
        file.write(f"{encode(record)}\n".encode())
