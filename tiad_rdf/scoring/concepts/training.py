"""Fitting the network to candidates whose rightness is known."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.scoring.concepts.network import Network

MEMBERS = 4
"""Networks that are fitted from different seeds, and averaged. One alone varies with its seed."""
HIDDEN_UNITS = 32
SCHEDULE = (3e-3, 3e-3, 3e-3, 1e-3, 1e-3, 2e-4)
"""The learning rate of each pass over the samples."""


def fit_network(features: list[str], samples: Array, labels: Array) -> Network:
    """Fit a network to samples by features. The same samples always give the same network."""
    means, spreads = samples.mean(axis=0), samples.std(axis=0) + 0.01
    scaled = (samples - means) / spreads
    members = [_fitted(scaled, labels, member) for member in range(MEMBERS)]
    # The members stand side by side as one network, whose logit is the mean of theirs.
    hidden_weights = np.hstack([member.coefs_[0] for member in members])
    hidden_biases = np.concatenate([member.intercepts_[0] for member in members])
    output_weights = np.concatenate([member.coefs_[1][:, 0] for member in members]) / MEMBERS
    output_bias = np.mean([member.intercepts_[1] for member in members], axis=0)
    # The scaling is folded into the first layer, so that the network takes features as they come.
    hidden_weights /= spreads[:, np.newaxis]
    return Network(
        features, hidden_weights, hidden_biases - means @ hidden_weights, output_weights, output_bias
    )


def _fitted(samples: Array, labels: Array, member: int) -> MLPClassifier:
    learner = MLPClassifier((HIDDEN_UNITS,), alpha=0.3, batch_size=512, max_iter=1, warm_start=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for seed, rate in enumerate(SCHEDULE, start=member * len(SCHEDULE)):
            learner.set_params(learning_rate_init=rate, random_state=seed).fit(samples, labels)
    return learner
