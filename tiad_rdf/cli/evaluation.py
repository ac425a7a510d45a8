"""The commands evaluate and holdout."""

import json
from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli import options as shared
from tiad_rdf.cli.options import picked, ranker_options, source_options, store_from
from tiad_rdf.cli.reports import Systems, comparison_table, details, evaluation_text, reports, titled
from tiad_rdf.scoring.named import usable_scorers


@click.command()
@click.argument("predictions", nargs=-1, required=True)
@click.argument("gold")
@click.option(
    "--threshold",
    metavar="X",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Drop predictions with a lower confidence.",
)
@click.option(
    "--source-only",
    is_flag=True,
    help="Judge each prediction whose source is in the gold (TIAD 2019). By default its target must be too.",
)
@click.option("--ignore-pos", is_flag=True, help="Compare words without their parts of speech.")
@click.option("--words", metavar="FILE", help="Judge only the source words in this file, one a line.")
@click.option("--pos", metavar="NAME", multiple=True, help="Judge only this part of speech. Repeatable.")
@click.option("--sweep", is_flag=True, help="Also give the measures at thresholds 0, 0.1, ... 1.")
@click.option("--plot", metavar="FILE", help="Draw precision against recall, as .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON: an object, or a list for several systems.")
def evaluate(
    predictions: tuple[str, ...], gold: str, sweep: bool, plot: str | None, as_json: bool, **options: Any
) -> None:
    """Score predictions against a gold dictionary, as TIAD does.

    Each file of PREDICTIONS has the columns source, target, part of speech and confidence. GOLD has the first
    three. Either may be a folder, such as a submission, whose files have their languages in their names.
    Several systems are compared with the first, by a paired bootstrap.

    \b
    Example:
      tiad-rdf evaluate oneta.tsv otic.tsv gold.tsv --sweep --plot curves.png
    """
    from tiad_rdf.evaluation.folders import match_files
    from tiad_rdf.evaluation.plot import check_plot_path, plot_precision_recall

    if plot is not None:
        check_plot_path(plot)
    names = list(dict.fromkeys(predictions))
    matches = match_files(names, gold)
    systems: Systems = {name: {} for name in names}
    for place, name in enumerate(names):
        for match in matches:
            systems[name][match.label] = tiad_rdf.evaluate(match.predictions[place], match.gold, **options)
    if plot is not None:
        plot_precision_recall(titled(systems), plot)
    if as_json:
        summaries = reports(systems)
        objects = [
            {"predictions": name, **summaries[name], **details(systems[name], sweep)} for name in predictions
        ]
        click.echo(json.dumps(objects if len(predictions) > 1 else objects[0], indent=2))
    else:
        click.echo(evaluation_text(systems, sweep))


@click.command()
@shared.pair_options
@click.option(
    "--scorer",
    "scorers",
    multiple=True,
    type=shared.SCORER_NAMES,
    help="Compare only this scorer. Repeatable. [default: all]",
)
@shared.pivot_option
@shared.corpus_option
@ranker_options
@click.option("--source-only", is_flag=True, help="Judge by TIAD 2019's filter, as evaluate does.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object with each scorer's measures.")
@source_options
def holdout(scorers: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Hide a dictionary, and see how well each scorer infers it.

    A dictionary that lists few synonyms counts the others as errors, so compare the scorers with each other.

    \b
    Example:
      tiad-rdf holdout --from en --to es
    """
    chosen = shared.scorers_from(scorers or usable_scorers(), options)
    asked = picked(options, "source", "target", "pivots", "source_only")
    results = tiad_rdf.holdout(store_from(options), scorers=chosen, **asked)
    systems = {name: {"": evaluation} for name, evaluation in results.items()}
    click.echo(json.dumps(reports(systems), indent=2) if as_json else comparison_table(systems))
