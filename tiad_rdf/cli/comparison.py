"""Evaluations as the tables and the JSON that `evaluate` and `holdout` print."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from tiad_rdf.evaluation.comparison import Comparison
    from tiad_rdf.evaluation.measures import Evaluation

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
    from tiad_rdf.evaluation.comparison import compare

    found = {}
    for place, (name, own) in enumerate(compare(systems).items()):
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


def aligned(rows: Iterable[Sequence[str]], names: int = 2) -> str:
    """Return rows as columns under the first: some of names, set left, and then figures, set right."""
    table = list(rows)
    widths = [max(len(row[at]) for row in table if at < len(row)) for at in range(len(table[0]))]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[at]) if at < names else cell.rjust(widths[at]) for at, cell in enumerate(row)
        ).rstrip()
        for row in table
    )
