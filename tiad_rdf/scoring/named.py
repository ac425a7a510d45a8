"""The one table of scorers: the built-in ones, and those that other packages register.

The command line reads it to print --help, so nothing heavy is imported until a scorer is made.
"""

import inspect
import logging
import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tiad_rdf.errors import TiadError

if TYPE_CHECKING:
    from tiad_rdf.scoring.protocol import Scorer, ScorerLike

_log = logging.getLogger(__name__)

BUILT_IN = {
    "ranker": "tiad_rdf.scoring.ranker.scorer:Ranker",
    "oneta": "tiad_rdf.scoring.oneta.scorer:Oneta",
    "otic": "tiad_rdf.scoring.otic:Otic",
}
"""A scorer's settings are the parameters of its class, and the flags of the same names."""

DEFAULT_SCORER = "ranker"
ENTRY_POINTS = "tiad_rdf.scorers"


def scorer_table() -> dict[str, str]:
    """Return where each scorer is defined, by name. No package can replace a built-in one."""
    from importlib.metadata import entry_points

    outside = sorted(
        (point.name.lower(), f"{point.module}:{point.attr or ''}")
        for point in entry_points(group=ENTRY_POINTS)
    )
    return BUILT_IN | {name: place for name, place in outside if name not in BUILT_IN}


def usable_scorers() -> list[str]:
    """Return the names of the scorers that can be loaded, and warn of the others."""
    names = []
    for name in scorer_table():
        try:
            _definition(name)
            names.append(name)
        except TiadError as error:
            _log.warning("%s is left out. %s", name, error)
    return names


def settings_of(name: str) -> set[str]:
    """Return the keyword arguments that the scorer with a name takes."""
    definition = _definition(name)
    return set(inspect.signature(definition).parameters) if isinstance(definition, type) else set()


def scorer_for(scorer: "ScorerLike", **settings: Any) -> "Scorer":
    """Return a scorer as it is, or make one from a name, a class or a function of candidate rows."""
    from tiad_rdf.scoring.custom import adapted

    name = scorer.lower() if isinstance(scorer, str) else None
    definition: Any = scorer if name is None else _definition(name)
    made: Any = definition(**settings) if isinstance(definition, type) else definition
    built_in = f"{type(made).__module__}.".startswith("tiad_rdf.")
    return made if built_in and hasattr(made, "score") else adapted(made, name)


def _definition(name: str) -> Callable[..., Any]:
    table = BUILT_IN if name in BUILT_IN else scorer_table()
    if name not in table:
        raise TiadError(f"There is no scorer named {name!r}. Choose among: {', '.join(table)}.")
    try:
        definition: Callable[..., Any] = pkgutil.resolve_name(table[name])
    except (ImportError, AttributeError) as error:
        raise TiadError(
            f"The scorer {name} cannot be loaded from {table[name]}: {error}. Install its package again."
        ) from error
    return definition
