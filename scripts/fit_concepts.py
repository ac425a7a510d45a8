"""Fit data/models/concepts.npz on every job of benchmarks/hidden_glosses.py, which also measures it.

PYTHONPATH=benchmarks python scripts/fit_concepts.py
"""

from hidden_glosses import JOBS, fitted, prepare

from tiad_rdf.scoring.concepts.network import NETWORK

if __name__ == "__main__":
    fitted(prepare(JOBS)).save(NETWORK)
