"""Measure recorded suggestions as a witness, with the hidden-gloss measure.

python benchmarks/witnesses.py

Each lexicon is translated by a network that was fitted on the other works.
"""

import random
from dataclasses import replace
from statistics import mean

import hidden_glosses
from hidden_glosses import Prepared, items
from measure import real_data, table_row

from tiad_rdf.inference.ranking import Ranking
from tiad_rdf.inference.suggested import weighed_by
from tiad_rdf.model.words import Sense, Translation
from tiad_rdf.scoring.concepts import chosen
from tiad_rdf.scoring.concepts.choice import FURTHER_WORD
from tiad_rdf.witnesses.suggestions import SuggestionTable


def ranking_of(rows: list[Translation], target: str) -> Ranking:
    return Ranking(
        source=rows[0].source.language,
        target=target,
        size=len(rows),
        threshold=FURTHER_WORD,
        settings={},
        headwords=list,
        kept=lambda: chosen(rows),
        candidates=lambda words: [row for row in rows if row.source in words],
    )


def shuffled(table: SuggestionTable) -> SuggestionTable:
    targets = random.Random(0).sample([row.target for row in table.rows], len(table.rows))
    rows = [row._replace(target=target) for row, target in zip(table.rows, targets, strict=True)]
    return replace(table, rows=rows)


def figures(ranking: Ranking, right: dict[Sense, set[str]]) -> list[str]:
    """Return how often the first word is right: in all senses, and in the more confident half of them.

    The last figure is the gap between confidence and precision, over ten bins weighted by their size.
    """
    firsts = {row.source_sense: row for row in sorted(ranking.kept(), key=lambda row: row.confidence)}
    outcomes = [(0.0, False)] * (len(right) - len(firsts))
    for sense, row in firsts.items():
        outcomes.append((row.confidence, not right[sense].isdisjoint(items(row.target.form)[:1])))
    outcomes.sort(key=lambda outcome: -outcome[0])
    gaps = [0.0] * 11
    for confidence, is_right in outcomes:
        gaps[int(confidence * 10)] += confidence - is_right
    hits = [is_right for _, is_right in outcomes]
    shares = mean(hits), mean(hits[: len(hits) // 2]), sum(map(abs, gaps)) / len(hits)
    return [f"{share:.3f}" for share in shares]


def print_rows(one: Prepared, prepared: list[Prepared]) -> None:
    work, target = one.job.work, one.job.target
    network = hidden_glosses.fitted(other for other in prepared if other.job.work != work)
    alone = ranking_of(one.rows(network), target)
    table = SuggestionTable.read(real_data() / "two-glosses" / work / f"model.en-{target}.tsv")
    witness = table.witness_into(target)
    suggested = {sense: witness.for_sense(sense)[:1] for sense in one.right}
    hits = [
        any(not one.right[sense].isdisjoint(items(first.form)[:1]) for first in firsts)
        for sense, firsts in suggested.items()
    ]
    table_row(f"`{work}`", "The model alone", f"{mean(hits):.3f}", "", "")
    table_row("", "No suggestions", *figures(alone, one.right))
    for name, given in (("With the suggestions", table), ("With them shuffled", shuffled(table))):
        ranking = weighed_by(given.witness_into(target), alone, list(one.right), is_cut_by_user=False)
        table_row("", name, *figures(ranking, one.right))


def main() -> None:
    prepared = hidden_glosses.prepare(hidden_glosses.JOBS)
    table_row("Lexicon", "Evidence", "First word", "In the more confident half", "Calibration error")
    for one in prepared:
        if one.job in hidden_glosses.MAIN and one.job.work in ("hdi", "sena"):
            print_rows(one, prepared)


if __name__ == "__main__":
    main()
