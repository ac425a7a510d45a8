"""The tables and the JSON that the commands evaluate and holdout print."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

import tiad_rdf
from tiad_rdf.runtime.wording import aligned

if TYPE_CHECKING:
    from tiad_rdf.evaluation.comparison import Comparison
    from tiad_rdf.evaluation.measures import Evaluation

ByPair = dict[str, "Evaluation"]
"""One system's evaluation on each gold dictionary, by that dictionary's two languages."""
Systems = Mapping[str, ByPair]
"""The evaluations of each system, by its name. The others are compared with the first."""

LABELS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "coverage": "coverage",
    "first_choice": "first choice",
    "average_precision": "average precision",
    "recall_at_p90": "recall at precision 0.9",
}
"""What a table calls each measure, by its key in JSON."""


def titled(systems: Systems) -> dict[str, "Evaluation"]:
    """Return every evaluation by a title, which names its languages only if there are several pairs."""
    evaluations = {}
    for name, by_pair in systems.items():
        for pair, evaluation in by_pair.items():
            title = f"{name}, {pair}" if len(by_pair) > 1 else name
            evaluations[title] = evaluation
    return evaluations


def reports(systems: Systems) -> dict[str, dict[str, Any]]:
    """Return each system's figures for JSON, with their intervals and their differences from the first's."""
    first = next(iter(systems))
    found = {}
    for name, comparisons in _comparisons(systems).items():
        report = _overall(systems[name])
        report["intervals"] = {key: measure.interval for key, measure in comparisons.items()}
        if name != first:
            report["against_first"] = {
                key: {
                    "difference": measure.difference,
                    "interval": measure.difference_interval,
                    "p": measure.p,
                }
                for key, measure in comparisons.items()
            }
        found[name] = report
    return found


def details(by_pair: ByPair, sweep: bool) -> dict[str, Any]:
    """Return the rest of a system's JSON: the figures of each pair if it has several, and any sweep."""

    def swept(evaluation: "Evaluation") -> dict[str, Any]:
        return {"sweep": [point._asdict() for point in evaluation.sweep()]} if sweep else {}

    if len(by_pair) == 1:
        (evaluation,) = by_pair.values()
        return swept(evaluation)
    return {"pairs": {pair: _figures(evaluation) | swept(evaluation) for pair, evaluation in by_pair.items()}}


def evaluation_text(systems: Systems, sweep: bool) -> str:
    """Return the tables that suit the number of systems and of pairs."""
    evaluations = titled(systems)
    tables = []
    if sweep or len(evaluations) == 1:
        tables += [_threshold_table(title, evaluation, sweep) for title, evaluation in evaluations.items()]
    if any(len(by_pair) > 1 for by_pair in systems.values()):
        tables.append(_pair_table(systems))
    if len(systems) > 1:
        tables.append(comparison_table(systems))
    return "\n\n".join(tables)


def comparison_table(systems: Systems) -> str:
    """Return one table of every measure of every system, each set against the first system."""
    from tiad_rdf.evaluation.comparison import SAMPLES

    first = next(iter(systems))
    comparisons = _comparisons(systems)
    figures = {name: _overall(by_pair) for name, by_pair in systems.items()}
    names = _short_names(systems)
    labels = LABELS
    if any(figures[name]["threshold"] for name in systems):
        labels = {"threshold": "threshold", **LABELS}

    header = ["measure", "system", "value", "95% interval"]
    if len(systems) > 1:
        header += ["difference", "95% interval", "p"]
    rows = [header]
    for key, label in labels.items():
        for name in systems:
            row = [label if name == first else "", names[name], f"{figures[name][key]:.3f}"]
            measure = comparisons[name].get(key)
            if measure:
                row.append("{:.3f} to {:.3f}".format(*measure.interval))
            if measure and name != first:
                row += _difference_cells(measure)
            rows.append(row)

    words = sum(len(evaluation.by_word.words) for evaluation in systems[first].values())
    lines = [
        aligned(rows),
        f"Intervals come from {SAMPLES:,} bootstrap samples of the gold's {words:,} source words.",
    ]
    if len(systems) > 1:
        lines.append(f"Each difference is from {names[first]}, on the same samples.")
    return "\n".join(lines)


def _threshold_table(title: str, evaluation: "Evaluation", sweep: bool) -> str:
    points = {evaluation.at(evaluation.threshold)}
    if sweep:
        points.update(evaluation.sweep())
    rows = [["threshold", "precision", "recall", "F1", "coverage", "kept", "correct"]]
    for point in sorted(points):
        shares = [f"{share:.3f}" for share in (point.precision, point.recall, point.f1, point.coverage)]
        rows.append([f"{point.threshold:g}", *shares, f"{point.kept:,}", f"{point.correct:,}"])
    return (
        f"{click.format_filename(title)}, against {evaluation.gold_size:,} gold translations\n"
        f"{aligned(rows, names=0)}\n"
        f"First choice {evaluation.first_choice:.3f}; average precision {evaluation.average_precision:.3f}; "
        f"recall at precision 0.9: {evaluation.recall_at(0.9):.3f}"
    )


def _pair_table(systems: Systems) -> str:
    names = _short_names(systems)
    rows = [["system", "pair", *LABELS.values()]]
    for name, by_pair in systems.items():
        figures_by_pair = {pair: _figures(evaluation) for pair, evaluation in by_pair.items()}
        figures_by_pair["mean"] = _overall(by_pair)
        for pair, figures in figures_by_pair.items():
            rows.append([names[name], pair, *(f"{figures[key]:.3f}" for key in LABELS)])
    return aligned(rows)


def _difference_cells(measure: "Comparison") -> list[str]:
    return [
        f"{measure.difference:+.3f}",
        "{:+.3f} to {:+.3f}".format(*measure.difference_interval),
        "<0.001" if measure.p < 0.001 else f"{measure.p:.3f}",
    ]


def _comparisons(systems: Systems) -> dict[str, dict[str, "Comparison"]]:
    return tiad_rdf.compare({name: list(by_pair.values()) for name, by_pair in systems.items()})


def _figures(evaluation: "Evaluation") -> dict[str, Any]:
    return {
        **evaluation.at(evaluation.threshold)._asdict(),
        "gold_size": evaluation.gold_size,
        "average_precision": evaluation.average_precision,
        "recall_at_p90": evaluation.recall_at(0.9),
        "first_choice": evaluation.first_choice,
    }


def _overall(by_pair: ByPair) -> dict[str, Any]:
    """Return a system's figures over all pairs: the means of the measures, and the sums of the counts."""
    figures_of_pairs = [_figures(evaluation) for evaluation in by_pair.values()]
    overall = dict(figures_of_pairs[0])
    for key in LABELS:
        overall[key] = fmean(figures[key] for figures in figures_of_pairs)
    for key in ("kept", "correct", "gold_size"):
        overall[key] = sum(figures[key] for figures in figures_of_pairs)
    return overall


def _short_names(systems: Iterable[str]) -> dict[str, str]:
    """Return what to call each system in a table: its file's name alone, if those tell them apart."""
    short = {name: click.format_filename(Path(name).name or name) for name in systems}
    if len(set(short.values())) == len(short):
        return short
    return {name: click.format_filename(name) for name in short}
