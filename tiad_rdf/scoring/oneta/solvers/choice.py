"""Which solver runs, with which settings, and whether it fits in memory."""

from dataclasses import dataclass

from scipy import sparse

from tiad_rdf.scoring.oneta.solvers.dense import check_memory
from tiad_rdf.scoring.oneta.solvers.kernels import frequent, lsolve
from tiad_rdf.scoring.oneta.solvers.vectors import Projection

SOLVERS = ("exact", "frequent", "lsolve", "esa")
WEIGHTINGS = ("tfidf", "counts")

# A pseudo-inverse holds the Gram matrix, its shifted copy, the eigenvectors and LAPACK's workspace.
_BYTES_A_KERNEL_CELL = 64


@dataclass(frozen=True)
class Solver:
    """A way from counts to topic vectors."""

    name: str
    weighting: str
    ridge: float
    kernel_size: int

    @property
    def settings(self) -> dict[str, str | int | float]:
        """Those that bear on its result."""
        settings: dict[str, str | int | float] = {"solver": self.name, "weighting": self.weighting}
        if self.name != "esa":
            settings["ridge"] = self.ridge
        if self.name in ("frequent", "lsolve"):
            settings["kernel_size"] = self.kernel_size
        return settings

    def project(self, matrix: sparse.csr_array) -> Projection:
        """Return the map from terms to topic vectors for X, or refuse if it cannot fit."""
        words, topics = matrix.shape
        if self.name == "esa":
            return lsolve(matrix, 0, 0.0)
        over_words = self.name == "frequent" or (self.name == "exact" and words < topics)
        size = words if over_words else topics
        if self.name == "exact":
            remedy = "Use --solver frequent, which is exact for the commonest words."
        else:
            size, remedy = min(size, self.kernel_size), "Give a smaller --kernel-size."
        check_memory(
            _BYTES_A_KERNEL_CELL * size**2 + 2 * (matrix.data.nbytes + matrix.indices.nbytes),
            f"The {self.name} solver, over {size:,} {'words' if over_words else 'topics'},",
            remedy,
        )
        return (frequent if over_words else lsolve)(matrix, size, self.ridge)
