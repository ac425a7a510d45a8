"""tiad-rdf explain"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli import options as shared
from tiad_rdf.cli.options import EVIDENCE_SETTINGS, evidence_options, source_options, store_from
from tiad_rdf.runtime.garbage import without_collector

if TYPE_CHECKING:
    from tiad_rdf.inference.explanation import Candidate
    from tiad_rdf.model.words import Word

_VERDICTS = {None: "", True: "accepted in review", False: "rejected in review"}


@click.command()
@click.option("--word", required=True, metavar="TEXT", help="The word, in the source language.")
@shared.pair_options
@click.option("--pos", metavar="NAME", help="Only this part of speech, such as noun.")
@shared.pivot_option
@shared.corpus_option
@evidence_options
@source_options
@without_collector()
def explain(word: str, source: str, target: str, **options: Any) -> None:
    """Show a word's candidate translations, with the evidence for each.

    The first word ranks the whole language pair. A store keeps that work, so later words are quick.

    \b
    Example:
      tiad-rdf explain --word bench --from en --to fr
    """
    from tiad_rdf.inference import explanation

    asked = {name: options[name] for name in ("pos", "pivots", "corpus", "no_corpus", *EVIDENCE_SETTINGS)}
    found = explanation.explain(store_from(options), word, source=source, target=target, **asked)
    blocks = [
        "\n".join(_block(headword, list(candidates)))
        for headword, candidates in groupby(found, lambda candidate: candidate.translation.source)
    ]
    click.echo("\n\n".join(blocks) or f"{word} has no candidate in {target}: no path leads there from it.")


def _block(headword: "Word", candidates: list["Candidate"]) -> Iterator[str]:
    yield f"{headword.form} ({', '.join(filter(None, (headword.pos, headword.language)))})"
    for candidate in candidates:
        row = candidate.translation
        notes = [
            "kept" if candidate.kept else "dropped",
            "" if row.sense is None else f"sense {row.sense + 1}",
            "in the direct dictionary" if row.known else "",
            "added in review" if candidate.added else _VERDICTS[candidate.verdict],
            "preferred" if candidate.preferred else "",
        ]
        scores = ", ".join(f"{name} {value:.3f}" for name, value in candidate.scores.items())
        yield f"\n  {row.target.form}: {scores or 'no score'} ({'; '.join(filter(None, notes))})"
        for path in row.paths:
            yield f"    path: {' → '.join((headword.form, *_tagged(path), row.target.form))}"
        if scores and not row.paths:
            yield "    no path: proposed by spelling, or by evidence from outside the graph"
        if candidate.topics:
            topics = (
                f"{t.label}{f' in {t.corpus}' if t.corpus else ''} {t.weight:.2f}" for t in candidate.topics
            )
            yield f"    shared topics: {', '.join(topics)}"
    rivals = {pivot: senses for candidate in candidates for pivot, senses in candidate.rival_senses.items()}
    for pivot, senses in rivals.items():
        yield f"\n  Rival senses of the pivot {_tagged([pivot])[0]}:"
        yield from (f"    - {', '.join(_tagged(words))}" for words in senses)


def _tagged(words: Iterable["Word"]) -> list[str]:
    return [f"{word.form} ({word.language})" for word in words]
