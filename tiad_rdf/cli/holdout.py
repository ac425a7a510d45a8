"""tiad-rdf holdout"""

import json
from typing import Any

import click

from tiad_rdf.cli import options as shared
from tiad_rdf.cli.comparison import comparison_table, reports
from tiad_rdf.cli.options import ranker_options, source_options, store_from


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
    from tiad_rdf.scoring.named import usable_scorers

    made = shared.scorers_from(scorers or usable_scorers(), options)
    results = compare(
        store_from(options),
        source=source,
        target=target,
        pivots=options["pivots"],
        scorers=made,
        source_only=source_only,
    )
    systems = {name: [evaluation] for name, evaluation in results.items()}
    click.echo(json.dumps(reports(systems), indent=2) if as_json else comparison_table(systems))
