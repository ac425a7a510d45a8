"""The ranker's neural network, from a table of features to confidences."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.wordgraph import Flags, Floats
from tiad_rdf.runtime.resources import MODEL
from tiad_rdf.scoring.ranker.evidence import encoder
from tiad_rdf.scoring.ranker.features import FeatureTable, mirrored

_BATCH_ROWS = 2048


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
        first_layer, *later_layers = self.layers
        as_given = first_layer[[*(places[name] for name in names), -1]]
        swapped = first_layer[[*(places[mirrored(name)] for name in names), -1]]

        found = np.empty((len(table), head.shape[1]), np.float32)

        def fill(start: int) -> None:
            rows = slice(start, start + _BATCH_ROWS)
            inputs = np.array([table.columns[name][rows] for name in names], np.float32).T
            one, other = _forward(inputs, as_given, *later_layers), _forward(inputs, swapped, *later_layers)
            found[rows] = (one + other) / 2 @ head[:-1] + head[-1]

        # On matrices this small, the BLAS's own threads cost more than they save.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as pool:
            list(pool.map(fill, range(0, len(table), _BATCH_ROWS)))
        return found


def _forward(signal: Floats, *layers: Floats) -> Floats:
    for layer in layers:
        signal = signal @ layer[:-1]
        signal += layer[-1]
        np.maximum(signal, 0, out=signal)
    return signal


TRUSTED = 0.5
"""The trust from which an encoder's proposal supports a pair with no path."""

BLEND = np.array([0.5, 0.5], np.float32)
"""The weights of the lenient and the strict log-odds in a pair's score."""


@dataclass(frozen=True, eq=False)
class Model:
    """A network with two outputs, each the log-odds that a full dictionary lists a pair.

    The lenient one supposes that the dictionary holds both words, as TIAD's measure does. The strict one
    supposes only that it holds one of them, so a rare or absurd partner counts as wrong.
    """

    network: Network
    head: Floats
    """The last layer, with a column for each output."""
    calibration: Floats
    """The slope and shift that turn the blend of the two into calibrated log-odds."""

    @cached_property
    def digest(self) -> str:
        arrays = (*self.network.layers, self.head, self.calibration)
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()

    def confidence(self, table: FeatureTable, encoder_trust: float) -> Floats:
        outputs = self.outputs(table, self.head, encoder_trust)
        _, strict = outputs.T
        log_odds = self._calibrated(outputs)
        # Spelling alone suggests rare words by the thousand, which the lenient output never learnt to doubt.
        # It is also trusted no further than the graph confirms it in these two languages.
        doubted = np.minimum(strict, _log_odds(table, "spelling.earned"))
        log_odds = np.where(_is_supported(table, encoder_trust), log_odds, np.minimum(log_odds, doubted))
        if "glosses" in table.proposed:
            # With no path, a headword's translation is no surer than that of the gloss that it came from.
            surest = np.max(
                [_log_odds(table, f"glosses.{how}") for how in ("exact", "variant", "head word")], 0
            )
            is_joined = table.is_joined | (_log_odds(table, "glosses.joined") > 0)
            log_odds = np.where(is_joined, log_odds, np.minimum(log_odds, surest))
        return np.asarray(expit(log_odds))

    def encoder_trust(self, table: FeatureTable) -> float:
        """Return from 0 to 1 the weight of the encoder's features, by how well it agrees with the graph."""
        if "encoder" not in table.proposed or not len(table):
            return 1.0
        tried = table.rows(encoder.is_trial(table.columns))
        guesses = self._calibrated(self.outputs(tried, self.head, 0.0))
        return encoder.trust(tried.columns, expit(guesses))

    def outputs(self, table: FeatureTable, head: Floats, encoder_trust: float) -> Floats:
        """Return the network's outputs, between those with the encoder's evidence and those without."""
        parts = (encoder_trust, table), (1 - encoder_trust, table.without(["encoder"]))
        return np.asarray(sum(share * self.network.outputs(part, head) for share, part in parts if share))

    def _calibrated(self, outputs: Floats) -> Floats:
        slope, shift = self.calibration
        return np.asarray(slope * (outputs @ BLEND).astype(np.float64) + shift)

    def save(self, path: Path) -> None:
        arrays = {f"layer{depth}": layer for depth, layer in enumerate(self.network.layers)}
        arrays |= {
            "columns": np.array(self.network.columns),
            "head": self.head,
            "calibration": self.calibration,
        }
        with write_whole(path) as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            layers = tuple(arrays[name] for name in sorted(arrays) if name.startswith("layer"))
            return cls(
                Network(tuple(arrays["columns"].tolist()), layers), arrays["head"], arrays["calibration"]
            )


@cache
def shipped_model() -> Model:
    return Model.load(MODEL)


def _is_supported(table: FeatureTable, encoder_trust: float) -> Flags:
    """Tell which pairs have more than spelling for them: a path, a gloss, a corpus or an encoder."""
    kinds = {"glosses", "corpus", "encoder"} & table.proposed.keys()
    if encoder_trust < TRUSTED:
        kinds.discard("encoder")
    return np.asarray(np.any([table.is_joined, *(table.proposed[kind] for kind in kinds)], axis=0))


def _log_odds(table: FeatureTable, name: str) -> Floats:
    """Return a feature that is a chance, without the scaling that the network's inputs have."""
    chances = np.expm1(table.columns.get(name, np.zeros(len(table))), dtype=np.float64) ** 2
    return np.asarray(logit(chances.clip(1e-3, 0.999)))
