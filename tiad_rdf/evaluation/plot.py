"""Precision-recall plots of evaluations."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from tiad_rdf.errors import TiadError, needs_extra
from tiad_rdf.evaluation.measures import Evaluation
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_writable, write_whole

# Each format's metadata without the date, so that the same figures give the same file.
_METADATA: dict[str, dict[str, None]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_LINES = ("-", "--", "-.", ":")


def check_plot_path(path: StrPath) -> None:
    """Raise now the error that writing a plot to this path would raise."""
    if Path(path).suffix.lower() not in _METADATA:
        raise TiadError(f"Cannot write a plot to {path}. End its name in .png, .svg or .pdf.")
    check_writable(path)


def plot_precision_recall(systems: Mapping[str, Evaluation], path: StrPath) -> None:
    """Draw each named system's curve, with a dot at its best F1, as PNG, SVG or PDF."""
    check_plot_path(path)
    with needs_extra("plot", "Plotting"):
        from matplotlib import rc_context
        from matplotlib.figure import Figure

    # A file name with dollar signs is no formula.
    with rc_context({"text.parse_math": False, "svg.hashsalt": "tiad-rdf", "svg.fonttype": "none"}):
        figure = Figure(figsize=(7, 5), dpi=150, layout="constrained")
        axes = figure.subplots()
        lines = []
        labels = []
        for number, (name, evaluation) in enumerate(systems.items()):
            curve = evaluation.curve
            best = max(curve, key=lambda point: point.f1, default=None)
            lines += axes.plot(
                [point.recall for point in curve],
                [point.precision for point in curve],
                linestyle=_LINES[number % len(_LINES)],
                marker="o",
                markevery=[] if best is None else [curve.index(best)],
                clip_on=False,
            )
            labels.append(name if best is None else f"{name} (F1 {best.f1:.3f} at {best.threshold:.2f})")
        axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
        axes.grid(alpha=0.3)
        axes.legend(lines, labels, loc="lower left", title="Dots mark the best F1 and its threshold")
        suffix = Path(path).suffix.lower()
        with write_whole(path) as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(file, format=suffix.removeprefix("."), metadata=_METADATA[suffix])
