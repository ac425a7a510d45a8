"""tiad-rdf holdout"""

import json
from typing import Any

import click

from tiad_rdf.cli import options as shared
from tiad_rdf.cli.ranker_options import ranker_options
from tiad_rdf.cli.source_options import source_options, store_from


@click.command()
@shared.pair_options
@click.option(
    "--scorer",
    "scorers",
    type=shared.SCORER_NAMES,
    multiple=True,
    help="Compare only this scorer. Repeatable. [default: all]",
)
@shared.pivot_option
@shared.corpus_option
@ranker_options
@click.option("--source-only", is_flag=True, help="Judge by TIAD 2019's filter, as evaluate does.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object with each scorer's measures.")
@source_options
def holdout(
    source: str, target: str, scorers: tuple[str, ...], source_only: bool, as_json: bool, **options: Any
) -> None:
    """Hide a dictionary, and see how well each scorer infers it.

    A dictionary that lists few synonyms counts the others as errors, so compare the scorers with each other.

    \b
    Example:
      tiad-rdf holdout --from en --to es
    """
    from tiad_rdf.evaluation.holdout import holdout as compare
    from tiad_rdf.scoring.named import scorer_table

    made = shared.scorers_from(scorers or list(scorer_table()), options)
    results = compare(
        store_from(options),
        source=source,
        target=target,
        pivots=options["pivots"],
        scorers=made,
        source_only=source_only,
    )
    if as_json:
        reports = {
            name: {**e.at(e.threshold)._asdict(), "gold_size": e.gold_size, "recall_at_p90": e.recall_at(0.9)}
            for name, e in results.items()
        }
        click.echo(json.dumps(reports, indent=2))
        return
    click.echo("scorer  threshold  precision  recall     F1  coverage  recall at precision 0.9")
    for name, e in results.items():
        click.echo(
            f"{name:6}  {e.threshold:9g}  {e.precision:9.3f}  {e.recall:6.3f}  {e.f1:5.3f}  {e.coverage:8.3f}"
            f"  {e.recall_at(0.9):23.3f}"
        )
