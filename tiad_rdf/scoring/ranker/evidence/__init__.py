"""The table of the ranker's kinds of evidence. After adding or changing one, run scripts/fit_ranker.py."""

from tiad_rdf.scoring.ranker.evidence.base import EvidenceKind
from tiad_rdf.scoring.ranker.evidence.corpus import Cooccurrence
from tiad_rdf.scoring.ranker.evidence.encoder import Similarity
from tiad_rdf.scoring.ranker.evidence.frequency import Frequency
from tiad_rdf.scoring.ranker.evidence.glosses import Glosses
from tiad_rdf.scoring.ranker.evidence.graph import DictionaryTopics, Pivots, Walks, Words
from tiad_rdf.scoring.ranker.evidence.spelling import Endings, Families, Spelling

KINDS: dict[str, type[EvidenceKind]] = {
    "pivots": Pivots,
    "oneta": DictionaryTopics,
    "walks": Walks,
    "words": Words,
    "spelling": Spelling,
    "endings": Endings,
    "families": Families,
    "frequency": Frequency,
    "glosses": Glosses,
    "corpus": Cooccurrence,
    "encoder": Similarity,
}
"""A kind's name here starts the names of its columns, in the model and in an exported table."""
