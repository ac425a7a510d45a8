"""The model: a small feed-forward network, trained by scikit-learn and kept as plain arrays."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from tiad_rdf.model.wordgraph import Flags, Floats, Ids

_HIDDEN = (64, 32)
_BATCH = 256
_ROUND = 64 * _BATCH
"""Examples between two looks at the weights."""
_EPOCHS = 5
_MIN_STEPS = 400
_PREDICTED_ROWS = 8192
_LEAST_WEIGHT = 1e-8
"""Unused weights would decay into subnormal numbers, which processors multiply many times more slowly."""

Examples = tuple[Floats, Flags]


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer is a matrix of weights, with the biases as its last row."""

    layers: tuple[Floats, ...]
    mirror: Ids

    def logits(self, values: Floats) -> Floats:
        """Return each row's log-odds: the mean over the two orders of its words."""
        found = np.zeros(len(values))
        with _one_thread():
            for start in range(0, len(values), _PREDICTED_ROWS):
                rows = values[start : start + _PREDICTED_ROWS].astype(np.float32)
                found[start : start + len(rows)] = self._forward(rows) + self._forward(rows[:, self.mirror])
        return found / 2

    def _forward(self, signal: Floats) -> Floats:
        *hidden, last = self.layers
        for layer in hidden:
            signal = np.maximum(signal @ layer[:-1] + layer[-1], 0)
        return np.asarray(signal @ last[:-1, 0] + last[-1, 0])

    def scaled(self, slope: float, shift: float) -> "Network":
        """Return the network whose log-odds are slope × these + shift."""
        last = self.layers[-1] * np.float32(slope)
        last[-1] += shift
        return Network((*self.layers[:-1], last), self.mirror)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"mirror": self.mirror, **{f"layer{depth}": layer for depth, layer in enumerate(self.layers)}}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Network":
        return cls(tuple(arrays[f"layer{depth}"] for depth in range(len(_HIDDEN) + 1)), arrays["mirror"])


def _one_thread() -> threadpool_limits:
    """On matrices this small, more threads cost more than they save."""
    return threadpool_limits(1, "blas")


def train(stages: Sequence[Examples], mirror: Ids, seed: int = 0) -> Network:
    """Train on each set of examples in turn. The same examples give the same network."""
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(seed)
    glimpse = np.vstack([values[:: len(values) // 20_000 + 1] for values, _ in stages]).astype(np.float32)
    glimpse = np.vstack([glimpse, glimpse[:, mirror]])
    centre, spread = glimpse.mean(axis=0, dtype=np.float64), glimpse.std(axis=0, dtype=np.float64)
    # A feature that never varied in training must have no say later.
    scale = np.where(spread > 1e-6, 1 / (spread + 0.02), 0)
    batch = min(_BATCH, *(len(labels) for _, labels in stages))
    model = MLPClassifier(
        _HIDDEN, alpha=0.1, batch_size=batch, learning_rate_init=0.003, shuffle=False, random_state=seed
    )
    for values, labels in stages:
        epochs = max(_EPOCHS, -(-_MIN_STEPS * batch // len(labels)))
        order = np.concatenate([random.permutation(len(labels)) for _ in range(epochs)])
        history = []
        for rows in np.array_split(order, max(len(order) // _ROUND, 8)):
            inputs = values[rows].astype(np.float32)
            inputs[::2] = inputs[::2][:, mirror]
            inputs = (inputs - centre.astype(np.float32)) * scale.astype(np.float32)
            with warnings.catch_warnings(), _one_thread():
                # scikit-learn turns Ctrl-C into a warning, and would hand back a half-trained model.
                warnings.filterwarnings("error", "Training interrupted")
                try:
                    model.partial_fit(inputs, labels[rows], classes=[False, True])
                except UserWarning as warning:
                    raise KeyboardInterrupt from warning
            for weights in model.coefs_:
                np.copysign(np.maximum(np.abs(weights), _LEAST_WEIGHT), weights, out=weights)
            history.append([np.vstack(layer) for layer in zip(model.coefs_, model.intercepts_, strict=True)])
    # The mean of the later weights is steadier than the last of them (Polyak and Juditsky, 1992).
    first, *rest = (np.mean(layer, axis=0) for layer in zip(*history[len(history) // 2 :], strict=True))
    weights = first[:-1] * scale[:, None]
    return Network((np.vstack([weights, first[-1] - centre @ weights]).astype(np.float32), *rest), mirror)
