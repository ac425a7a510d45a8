"""tiad-rdf complete"""

import json
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.comparison import aligned
from tiad_rdf.cli.options import (
    check_saving,
    filter_options,
    filters_from,
    scorer_from,
    scoring_options,
    source_options,
    store_from,
)

if TYPE_CHECKING:
    from tiad_rdf.inference.completion import Completion


@click.command()
@click.option("-o", "--output", "folder", metavar="DIR", help="Write each dictionary here, as en-fr.tsv.")
@click.option("--save", is_flag=True, help="Save each as a run into the store that is the SOURCE.")
@click.option(
    "--language",
    "among",
    multiple=True,
    metavar="LANG",
    help="Only the pairs among these languages, or with this one if it is alone. Repeatable.",
)
@click.option("--name", metavar="TEXT", help="The name of the saved runs. [default: the scorer's]")
@click.option("--replace", is_flag=True, help="Overwrite files that were edited, or that it did not make.")
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="Processes. [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Infer on this Dask cluster.")
@click.option("--json", "as_json", is_flag=True, help="Print the closing table as a JSON list.")
@filter_options
@scoring_options
@source_options
def complete(folder: str | None, save: bool, among: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Infer every dictionary that the sources lack.

    After an interruption, the same command takes up where it stopped.

    \b
    Example:
      tiad-rdf complete apertium-rdf/ -o dictionaries/
    """
    from tiad_rdf.files.outputs import check_folder
    from tiad_rdf.inference import completion
    from tiad_rdf.inference.pipeline import languages_in

    if folder is None and not save:
        raise click.UsageError("The dictionaries need somewhere to go. Give -o DIR, or --save with a store.")
    if save:
        check_saving(options)
    if folder is not None:
        check_folder(folder)
    among = languages_in(tag for tags in among for tag in tags.split(","))
    scorer, asked = scorer_from(options), filters_from(options)
    asked |= {
        name: options[name] for name in ("pivots", "threshold", "name", "workers", "scheduler", "replace")
    }

    store = store_from(options, among if among[1:] and not scorer.whole_graph else None)
    report = completion.complete(store, folder, save=save, languages=among, scorer=scorer, **asked)
    if as_json:
        click.echo(json.dumps([pair._asdict() for pair in report], indent=2))
    elif report:
        click.echo("\n".join(_table(report)))
    if failed := [f"{pair.source}-{pair.target}" for pair in report if pair.error]:
        raise click.ClickException(
            f"{len(failed)} of the {len(report)} dictionaries failed: {', '.join(failed)}. "
            "The warnings above say why."
        )


def _table(report: list["Completion"]) -> list[str]:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    rows = [["pair", "translations", "source words", "mean confidence", "expected precision"]]
    for pair in report:
        shares = map(share, (pair.mean_confidence, pair.expected_precision))
        cells = ["failed"] if pair.error else [f"{pair.size:,}", f"{pair.words:,}", *shares]
        rows.append([f"{pair.source}-{pair.target}", *cells])
    lines = [aligned([*rows, ["all", f"{sum(pair.size for pair in report):,}"]], names=1)]
    if any(pair.size and pair.expected_precision is None for pair in report):
        lines.append("This scorer's confidences are not probabilities, so they predict no precision.")
    return lines
