"""Where the bundled queries, ontology and data are: inside a wheel's package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

QUERIES = _ROOT / "queries"
ONTOLOGY = _ROOT / "ontology"
DICTIONARIES = _ROOT / "data" / "dictionaries"
