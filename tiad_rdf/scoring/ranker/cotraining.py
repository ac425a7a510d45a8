"""Using a corpus that no training example shares, such as one with only the task's two languages."""

import numpy as np
from scipy.special import expit, logit

from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.scoring.ranker import network
from tiad_rdf.scoring.ranker.features import Table

_EXAMPLES = 200_000


def logits(model: network.Network, table: Table) -> Floats:
    """Return the log-odds of a model that knows no corpus, moved by the table's corpus evidence.

    The model's guesses label the candidates, and a second network learns those labels from the corpus alone.
    The two kinds of evidence are nearly independent, so their log-odds add up, less the prior that both hold.
    """
    found = model.logits(table.columns(lambda group: group != "corpus").values)
    corpus = table.columns(lambda group: group == "corpus")
    random = np.random.default_rng(0)
    rows = random.permutation(len(found))[:_EXAMPLES]
    right = random.random(len(rows)) < expit(found[rows])
    if right.all() or not right.any():
        return found
    pupil = network.train([(corpus.values[rows], right)], corpus.mirror)
    return np.asarray(found + pupil.logits(corpus.values) - logit(right.mean()))
