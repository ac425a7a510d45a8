"""What a user asks of a run, checked once, whichever pairs of languages it is then applied to."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from tiad_rdf.errors import TiadError
from tiad_rdf.inference.filters import Filters
from tiad_rdf.model.languages import held_as
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.scoring.named import scorer_for
from tiad_rdf.scoring.protocol import Scorer, ScorerLike

Languages = tuple[str, str]
"""A source and a target language."""


@dataclass(frozen=True)
class Request:
    scorer: Scorer
    name: str
    pivots: tuple[str, ...] = ()
    threshold: float | None = None
    filters: Filters = field(default_factory=Filters)

    @classmethod
    def given(
        cls,
        scorer: ScorerLike,
        name: str | None,
        pivots: Iterable[str],
        threshold: float | None,
        filters: Filters,
    ) -> "Request":
        """Check the arguments of `infer`."""
        check_threshold(threshold)
        made = scorer_for(scorer)
        return cls(
            made, run_name(made.name if name is None else name), languages_in(pivots), threshold, filters
        )


def languages_in(tags: Iterable[str], held: Container[str] = ()) -> tuple[str, ...]:
    """Return the languages of an argument that is one tag or several, by the codes that a graph holds."""
    return tuple(held_as(normal_language(tag), held) for tag in ([tags] if isinstance(tags, str) else tags))


def language_pair(source: str, target: str, held: Container[str]) -> tuple[str, str]:
    source, target = languages_in((source, target), held)
    if source == target:
        raise TiadError(f"The source and the target language are both {source}. Give two languages.")
    return source, target


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise TiadError(f"The threshold must be from 0 to 1, not {threshold}.")


def run_name(text: str) -> str:
    name = normal_form(text)
    if not name.strip("."):
        raise TiadError("A run's name needs a letter or a digit.")
    return name
