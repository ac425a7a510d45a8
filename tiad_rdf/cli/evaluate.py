"""tiad-rdf evaluate"""

import json
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.comparison import LABELS, aligned, comparison_table, figures, overall, reports, short_names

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
@click.option("--words", metavar="FILE", help="Judge only the source words in this file, one a line.")
@click.option("--pos", multiple=True, metavar="NAME", help="Judge only this part of speech. Repeatable.")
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
    from tiad_rdf.evaluation import measures
    from tiad_rdf.evaluation.folders import match_files
    from tiad_rdf.evaluation.plot import check_plot_path, plot_precision_recall

    if plot is not None:
        check_plot_path(plot)
    names = list(dict.fromkeys(predictions))
    matches = match_files(names, gold)
    # By system, then by pair of languages.
    found = {
        name: {
            match.label: measures.evaluate(match.predictions[at], match.gold, **options) for match in matches
        }
        for at, name in enumerate(names)
    }
    each = {
        f"{name}, {label}" if len(matches) > 1 else name: evaluation
        for name, own in found.items()
        for label, evaluation in own.items()
    }
    if plot is not None:
        plot_precision_recall(each, plot)
    systems = {name: list(own.values()) for name, own in found.items()}
    if as_json:
        whole = reports(systems)
        listed = [{"predictions": name} | whole[name] | _details(found[name], sweep) for name in predictions]
        click.echo(json.dumps(listed if len(predictions) > 1 else listed[0], indent=2))
        return
    parts = [_text(name, own, sweep) for name, own in each.items() if sweep or len(each) == 1]
    if len(matches) > 1:
        parts.append(_by_pair(found))
    if len(names) > 1:
        parts.append(comparison_table(systems))
    click.echo("\n\n".join(parts))


def _details(by_pair: dict[str, "Evaluation"], sweep: bool) -> dict[str, Any]:
    def swept(evaluation: "Evaluation") -> dict[str, Any]:
        return {"sweep": [point._asdict() for point in evaluation.sweep()]} if sweep else {}

    if len(by_pair) == 1:
        return swept(*by_pair.values())
    return {"pairs": {label: figures(own) | swept(own) for label, own in by_pair.items()}}


def _by_pair(found: dict[str, dict[str, "Evaluation"]]) -> str:
    rows = [["system", "pair", *LABELS.values()]]
    for name, by_pair in found.items():
        lines = {label: figures(own) for label, own in by_pair.items()}
        for label, values in (lines | {"mean": overall(list(by_pair.values()))}).items():
            rows.append([short_names(found)[name], label, *(f"{values[key]:.3f}" for key in LABELS)])
    return aligned(rows)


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
            f"First choice {result.first_choice:.3f}; average precision {result.average_precision:.3f}; "
            f"recall at precision 0.9: {result.recall_at(0.9):.3f}",
        ]
    )
