"""A small feed-forward network over a table's columns, kept as plain arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.scoring.ranker.features import FeatureTable, mirrored

_BATCH_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is a matrix of weights, with the biases as its last row."""

    columns: tuple[str, ...]
    """The names of the inputs. One that a table lacks counts as 0."""
    layers: tuple[Floats, ...]
    """The hidden layers, which ReLU follows."""

    def outputs(self, table: FeatureTable, head: Floats) -> Floats:
        """Return rows × outputs under a last layer, as the mean over the two orders of each pair's words."""
        names = [name for name in self.columns if name in table.columns]
        places = {name: place for place, name in enumerate(self.columns)}
        starts = [self.layers[0][[*(places[order(n)] for n in names), -1]] for order in (str, mirrored)]
        found = np.empty((len(table), head.shape[1]), np.float32)
        # On matrices this small, more threads cost more than they save.
        with threadpool_limits(1, "blas"):
            for start in range(0, len(table), _BATCH_ROWS):
                rows = slice(start, start + _BATCH_ROWS)
                inputs = np.array([table.columns[name][rows] for name in names], np.float32).T
                one, other = (_forward(inputs, first, *self.layers[1:]) for first in starts)
                found[rows] = (one + other) / 2 @ head[:-1] + head[-1]
        return found

    def save(self, path: Path, **more: np.ndarray) -> None:
        layers = {f"layer{depth}": layer for depth, layer in enumerate(self.layers)}
        with write_whole(path) as file:
            np.savez_compressed(file, allow_pickle=False, columns=np.array(self.columns), **layers, **more)

    @classmethod
    def load(cls, path: Path) -> tuple["Network", dict[str, np.ndarray]]:
        """Return a saved network, and the other arrays that were saved with it."""
        with np.load(path) as file:
            arrays = dict(file)
        layers = tuple(arrays.pop(name) for name in sorted(arrays) if name.startswith("layer"))
        return cls(tuple(arrays.pop("columns").tolist()), layers), arrays


def _forward(signal: Floats, *layers: Floats) -> Floats:
    for layer in layers:
        signal = signal @ layer[:-1]
        signal += layer[-1]
        np.maximum(signal, 0, out=signal)
    return signal
