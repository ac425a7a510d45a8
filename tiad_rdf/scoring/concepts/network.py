"""The small network that turns a candidate's features into a confidence. scripts/fit_concepts.py fits it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tiad_rdf.inventory.arrays import Array, from_lines, save_arrays, to_lines
from tiad_rdf.runtime.resources import MODEL

NETWORK = MODEL.with_name("concepts.npz")


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of rectified units, and a logistic output."""

    features: list[str]
    hidden_weights: Array
    hidden_biases: Array
    output_weights: Array
    output_bias: Array

    def confidences(self, features: Mapping[str, Array]) -> Array:
        """Return for each candidate the probability that a dictionary's author would write that very word."""
        inputs = np.column_stack([features[name] for name in self.features]).astype(np.float32)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        logits = (hidden @ self.output_weights + self.output_bias).astype(float)
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))

    def save(self, path: Path) -> None:
        save_arrays(path, vars(self) | {"features": from_lines(self.features)})

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as saved:
            weights = {name: saved[name] for name in saved.files if name != "features"}
            return cls(to_lines(saved["features"]), **weights)


@cache
def bundled_network() -> Network:
    return Network.load(NETWORK)
