"""ONETA, the default scorer, with its topic spaces and solvers."""

from tiad_rdf.scoring.oneta.scorer import Oneta

__all__ = ["Oneta"]
