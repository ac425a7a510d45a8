"""The commands evaluate and holdout, and the tables and JSON that they print."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

import tiad_rdf
from tiad_rdf.cli import options as shared
from tiad_rdf.cli.options import picked, ranker_options, source_options, store_from
from tiad_rdf.runtime.wording import aligned
from tiad_rdf.scoring.named import usable_scorers

if TYPE_CHECKING:
    from tiad_rdf.evaluation.comparison import Comparison
    from tiad_rdf.evaluation.measures import Evaluation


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
    # By system, then by pair of languages.
    found = {
        name: {
            match.label: tiad_rdf.evaluate(match.predictions[at], match.gold, **options) for match in matches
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
    rows = [
        (f"{p.threshold:g}", *(f"{x:.3f}" for x in p[1:5]), f"{p.kept:,}", f"{p.correct:,}") for p in points
    ]
    table = aligned([("threshold", "precision", "recall", "F1", "coverage", "kept", "correct"), *rows], 0)
    return (
        f"{click.format_filename(path)}, against {result.gold_size:,} gold translations\n{table}\n"
        f"First choice {result.first_choice:.3f}; average precision {result.average_precision:.3f}; "
        f"recall at precision 0.9: {result.recall_at(0.9):.3f}"
    )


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
    made = shared.scorers_from(scorers or usable_scorers(), options)
    asked = picked(options, "source", "target", "pivots", "source_only")
    results = tiad_rdf.holdout(store_from(options), scorers=made, **asked)
    systems = {name: [evaluation] for name, evaluation in results.items()}
    click.echo(json.dumps(reports(systems), indent=2) if as_json else comparison_table(systems))


Systems = Mapping[str, Sequence["Evaluation"]]
"""Each system's evaluation on each gold dictionary."""

LABELS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "coverage": "coverage",
    "first_choice": "first choice",
    "average_precision": "average precision",
    "recall_at_p90": "recall at precision 0.9",
}
"""The measures by their keys in JSON."""


def figures(evaluation: "Evaluation") -> dict[str, Any]:
    return {
        **evaluation.at(evaluation.threshold)._asdict(),
        "gold_size": evaluation.gold_size,
        "average_precision": evaluation.average_precision,
        "recall_at_p90": evaluation.recall_at(0.9),
        "first_choice": evaluation.first_choice,
    }


def overall(evaluations: Sequence["Evaluation"]) -> dict[str, Any]:
    """Return the means of the measures, and the sums of the counts."""
    each = list(map(figures, evaluations))
    joined = {key: (fmean if key in LABELS else sum)([own[key] for own in each]) for key in each[0]}
    return joined | {"threshold": each[0]["threshold"]}


def reports(systems: Systems) -> dict[str, dict[str, Any]]:
    """Return each system's figures for JSON, with their intervals and their differences from the first's."""
    found = {}
    for place, (name, own) in enumerate(tiad_rdf.compare(systems).items()):
        found[name] = overall(systems[name]) | {"intervals": {key: c.interval for key, c in own.items()}}
        if place:
            found[name]["against_first"] = {
                key: {"difference": c.difference, "interval": c.difference_interval, "p": c.p}
                for key, c in own.items()
            }
    return found


def comparison_table(systems: Systems) -> str:
    """Return one table of every measure of every system, each set against the first system."""
    from tiad_rdf.evaluation.comparison import SAMPLES, compare

    compared, values = compare(systems), {name: overall(own) for name, own in systems.items()}
    names = short_names(systems)
    cut = {"threshold": "threshold"} if any(own["threshold"] for own in values.values()) else {}
    rows = [["measure", "system", "value", "95% interval", "difference", "95% interval", "p"]]
    for key, label in (cut | LABELS).items():
        for place, name in enumerate(systems):
            cells = _uncertainty(compared[name][key]) if key in compared[name] else []
            shown = "" if place else label, names[name], f"{values[name][key]:.3f}"
            rows.append([*shown, *(cells if place else cells[:1])])
    first, evaluations = next(iter(systems.items()))
    words = sum(len(evaluation.by_word.words) for evaluation in evaluations)
    note = f"Intervals come from {SAMPLES:,} bootstrap samples of the gold's {words:,} source words."
    if len(systems) == 1:
        return f"{aligned(row[:4] for row in rows)}\n{note}"
    return f"{aligned(rows)}\n{note}\nEach difference is from {names[first]}, on the same samples."


def short_names(systems: Iterable[str]) -> dict[str, str]:
    """Return what to call each system in a table: its file's own name, if those tell them apart."""
    short = {name: click.format_filename(Path(name).name or name) for name in systems}
    distinct = len(set(short.values())) == len(short)
    return short if distinct else {name: click.format_filename(name) for name in short}


def _uncertainty(measure: "Comparison") -> list[str]:
    return [
        "{:.3f} to {:.3f}".format(*measure.interval),
        f"{measure.difference:+.3f}",
        "{:+.3f} to {:+.3f}".format(*measure.difference_interval),
        "<0.001" if measure.p < 0.001 else f"{measure.p:.3f}",
    ]
