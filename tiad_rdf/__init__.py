"""Infer the bilingual dictionaries that do not exist from those that do. See docs/api.md.

The names here are the whole public API. Each is imported when it is first used, so that commands start fast.
"""

import importlib
from typing import TYPE_CHECKING, Any

from tiad_rdf.version import __version__

if TYPE_CHECKING:
    from tiad_rdf.apertium.building import bidix
    from tiad_rdf.apertium.result import Bidix
    from tiad_rdf.errors import TiadError
    from tiad_rdf.evaluation.comparison import Comparison, compare
    from tiad_rdf.evaluation.holdout import holdout
    from tiad_rdf.evaluation.measures import Evaluation, Point, evaluate
    from tiad_rdf.inference.completion import Completion, complete
    from tiad_rdf.inference.explanation import Candidate, explain
    from tiad_rdf.inference.pipeline import infer
    from tiad_rdf.inference.submission import submit
    from tiad_rdf.model.wordgraph import WordGraph
    from tiad_rdf.model.words import Translation, Word
    from tiad_rdf.publishing import publish
    from tiad_rdf.publishing.differences import Diff, diff
    from tiad_rdf.publishing.validation import validate
    from tiad_rdf.publishing.validation.report import Problem, Report
    from tiad_rdf.scoring.oneta.scorer import Oneta, SharedTopic
    from tiad_rdf.scoring.protocol import CandidateRow, Scorer, Scores, Task
    from tiad_rdf.scoring.ranker import Ranker
    from tiad_rdf.sources.endpoint.reader import Endpoint
    from tiad_rdf.store.handle import Dictionary, Store, load
    from tiad_rdf.topics.building import build_corpus
    from tiad_rdf.topics.fitting import fit_topics
    from tiad_rdf.writers.result import Result

_MODULES = {
    "Bidix": "apertium.result",
    "Candidate": "inference.explanation",
    "CandidateRow": "scoring.protocol",
    "Comparison": "evaluation.comparison",
    "Completion": "inference.completion",
    "Dictionary": "store.handle",
    "Diff": "publishing.differences",
    "Endpoint": "sources.endpoint.reader",
    "Evaluation": "evaluation.measures",
    "Oneta": "scoring.oneta.scorer",
    "Point": "evaluation.measures",
    "Problem": "publishing.validation.report",
    "Ranker": "scoring.ranker",
    "Report": "publishing.validation.report",
    "Result": "writers.result",
    "Scorer": "scoring.protocol",
    "Scores": "scoring.protocol",
    "SharedTopic": "scoring.oneta.scorer",
    "Store": "store.handle",
    "Task": "scoring.protocol",
    "TiadError": "errors",
    "Translation": "model.words",
    "Word": "model.words",
    "WordGraph": "model.wordgraph",
    "bidix": "apertium.building",
    "build_corpus": "topics.building",
    "compare": "evaluation.comparison",
    "complete": "inference.completion",
    "diff": "publishing.differences",
    "evaluate": "evaluation.measures",
    "explain": "inference.explanation",
    "fit_topics": "topics.fitting",
    "holdout": "evaluation.holdout",
    "infer": "inference.pipeline",
    "load": "store.handle",
    "publish": "publishing",
    "submit": "inference.submission",
    "validate": "publishing.validation",
}

__all__ = [
    "Bidix",
    "Candidate",
    "CandidateRow",
    "Comparison",
    "Completion",
    "Dictionary",
    "Diff",
    "Endpoint",
    "Evaluation",
    "Oneta",
    "Point",
    "Problem",
    "Ranker",
    "Report",
    "Result",
    "Scorer",
    "Scores",
    "SharedTopic",
    "Store",
    "Task",
    "TiadError",
    "Translation",
    "Word",
    "WordGraph",
    "__version__",
    "bidix",
    "build_corpus",
    "compare",
    "complete",
    "diff",
    "evaluate",
    "explain",
    "fit_topics",
    "holdout",
    "infer",
    "load",
    "publish",
    "submit",
    "validate",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'tiad_rdf' has no attribute {name!r}")
    return getattr(importlib.import_module(f"tiad_rdf.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
