"""The ranker: a shipped neural network that weighs ONETA's scores with other evidence on each candidate."""
