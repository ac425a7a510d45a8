"""tiad-rdf evaluate"""

import json
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from tiad_rdf.evaluation.measures import Evaluation


@click.command()
@click.argument("predictions", nargs=-1, required=True)
@click.argument("gold")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="X",
    help="Drop predictions with a lower confidence.",
)
@click.option(
    "--source-only",
    is_flag=True,
    help="Judge each prediction whose source is in the gold (TIAD 2019). By default its target must be too.",
)
@click.option("--ignore-pos", is_flag=True, help="Compare words without their parts of speech.")
@click.option("--sweep", is_flag=True, help="Also give the measures at thresholds 0, 0.1, ... 1.")
@click.option("--plot", metavar="FILE", help="Draw precision against recall, as .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON: an object, or a list for several systems.")
def evaluate(
    predictions: tuple[str, ...],
    gold: str,
    threshold: float,
    source_only: bool,
    ignore_pos: bool,
    sweep: bool,
    plot: str | None,
    as_json: bool,
) -> None:
    """Score predictions against a gold dictionary, as TIAD does.

    Each file of PREDICTIONS has the columns source, target, part of speech and confidence. GOLD has the first
    three.

    \b
    Example:
      tiad-rdf evaluate oneta.tsv otic.tsv gold.tsv --sweep --plot curves.png
    """
    from tiad_rdf.evaluation import measures
    from tiad_rdf.evaluation.plot import check_plot_path, plot_precision_recall

    if plot is not None:
        check_plot_path(plot)
    systems = {
        path: measures.evaluate(
            path, gold, threshold=threshold, source_only=source_only, ignore_pos=ignore_pos
        )
        for path in predictions
    }
    if plot is not None:
        plot_precision_recall(systems, plot)
    if as_json:
        reports = [_report(path, result, sweep) for path, result in systems.items()]
        click.echo(json.dumps(reports if len(predictions) > 1 else reports[0], indent=2))
    else:
        click.echo("\n\n".join(_text(path, result, sweep) for path, result in systems.items()))


def _report(path: str, result: "Evaluation", sweep: bool) -> dict[str, Any]:
    report = {
        "predictions": path,
        **result.at(result.threshold)._asdict(),
        "gold_size": result.gold_size,
        "average_precision": result.average_precision,
        "recall_at_p90": result.recall_at(0.9),
    }
    return report | {"sweep": [point._asdict() for point in result.sweep()]} if sweep else report


def _text(path: str, result: "Evaluation", sweep: bool) -> str:
    points = sorted({result.at(result.threshold), *(result.sweep() if sweep else ())})
    return "\n".join(
        [
            f"{click.format_filename(path)}, against {result.gold_size:,} gold translations",
            "threshold  precision  recall     F1  coverage      kept   correct",
            *(
                f"{p.threshold:9g}  {p.precision:9.3f}  {p.recall:6.3f}  {p.f1:5.3f}  {p.coverage:8.3f}"
                f"  {p.kept:8,}  {p.correct:8,}"
                for p in points
            ),
            f"Average precision {result.average_precision:.3f}; "
            f"recall at precision 0.9: {result.recall_at(0.9):.3f}",
        ]
    )
