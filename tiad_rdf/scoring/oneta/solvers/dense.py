"""The dense inverse that every solver needs, and the refusal to start one that cannot fit."""

import numpy as np
import psutil

from tiad_rdf.errors import TiadError
from tiad_rdf.model.wordgraph import Floats

# A Gram matrix of unit columns is known to about 1e-16 of its largest eigenvalue. Less than this is noise.
_NOISE = 1e-12
_SAFE_RIDGE = 1e-6


def ridge_inverse(gram: Floats, ridge: float) -> Floats:
    """Return (G + λI)⁻¹ for a Gram matrix or a stack of them; with no ridge, the pseudo-inverse."""
    shifted = gram + ridge * np.eye(gram.shape[-1])
    if ridge >= _SAFE_RIDGE:
        return np.linalg.inv(shifted)
    return np.linalg.pinv(shifted, rcond=_NOISE, hermitian=True)


def check_memory(size: int, work: str, remedy: str) -> None:
    """Refuse work that needs more bytes than the machine has free."""
    free = psutil.virtual_memory().available
    if size > free:
        raise TiadError(
            f"{work} needs about {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. {remedy}"
        )
