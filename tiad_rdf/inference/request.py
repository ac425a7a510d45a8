"""What a user asks of a run, checked once, whichever pairs of languages it is then applied to."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from tiad_rdf.errors import TiadError
from tiad_rdf.inference.filters import Filters
from tiad_rdf.inference.path_queries import PathQuery
from tiad_rdf.model.normal import normal_form, normal_language
from tiad_rdf.scoring.named import scorer_for
from tiad_rdf.scoring.protocol import Scorer, ScorerLike
from tiad_rdf.scoring.ranker.scorer import Ranker
from tiad_rdf.store.format1 import stored_code
from tiad_rdf.witnesses.chat import LanguageModel
from tiad_rdf.witnesses.suggestions import SuggestionTable


@dataclass(frozen=True)
class Request:
    scorer: Scorer
    name: str
    pivots: tuple[str, ...] = ()
    threshold: float | None = None
    filters: Filters = field(default_factory=Filters)
    query: PathQuery | None = None
    """The user's own query for the candidates."""
    suggestions: tuple[SuggestionTable, ...] = ()
    language_model: LanguageModel | None = None

    @classmethod
    def given(
        cls,
        scorer: ScorerLike,
        name: str | None = None,
        pivots: Iterable[str] = (),
        threshold: float | None = None,
        filters: Filters | None = None,
        *,
        query: PathQuery | None = None,
        language_model: LanguageModel | None = None,
    ) -> "Request":
        """Check the arguments of `infer`, and read any tables of suggestions."""
        check_threshold(threshold)
        made = scorer_for(scorer)
        if language_model and not isinstance(made, Ranker):
            raise TiadError(f"--llm does not apply to {made.name}. Use --scorer ranker.")
        return cls(
            made,
            run_name(made.name if name is None else name),
            languages_in(pivots),
            threshold,
            filters or Filters(),
            query,
            tuple(map(SuggestionTable.read, made.evidence)) if isinstance(made, Ranker) else (),
            language_model,
        )

    @property
    def ranker(self) -> Ranker | None:
        """The scorer, if it is the ranker. Only that weighs concepts and suggestions."""
        return self.scorer if isinstance(self.scorer, Ranker) else None


def languages_in(tags: Iterable[str], held: Container[str] = ()) -> tuple[str, ...]:
    """Return the languages of an argument that is one tag or several, by the codes that a graph holds."""
    listed = [tags] if isinstance(tags, str) else tags
    return tuple(stored_code(normal_language(tag), held) for tag in listed)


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
