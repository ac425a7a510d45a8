"""Fitting the network to candidates whose rightness is known."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from tiad_rdf.inventory.arrays import Array
from tiad_rdf.scoring.concepts.network import Network

HIDDEN_UNITS = 32
SCHEDULE = (3e-3, 3e-3, 3e-3, 1e-3, 1e-3, 2e-4)
"""The learning rate of each pass over the samples."""


def fit_network(features: list[str], samples: Array, labels: Array) -> Network:
    """Fit a network to samples by features. The same samples always give the same network."""
    means, spreads = samples.mean(axis=0), samples.std(axis=0) + 0.01
    scaled = (samples - means) / spreads
    learner = MLPClassifier((HIDDEN_UNITS,), alpha=0.3, batch_size=512, max_iter=1, warm_start=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for seed, rate in enumerate(SCHEDULE):
            learner.set_params(learning_rate_init=rate, random_state=seed).fit(scaled, labels)
    # The scaling is folded into the first layer, so that the network takes features as they come.
    weights = learner.coefs_[0] / spreads[:, np.newaxis]
    biases = learner.intercepts_[0] - means @ weights
    return Network(features, weights, biases, learner.coefs_[1][:, 0], learner.intercepts_[1])
