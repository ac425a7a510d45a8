"""Where the bundled queries, ontology and data are: inside a wheel's package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

QUERIES = _ROOT / "queries"
ONTOLOGY = _ROOT / "ontology"
DICTIONARIES = _ROOT / "data" / "dictionaries"
CORPUS = _ROOT / "data" / "corpus"
INVENTORY = _ROOT / "data" / "inventory"
MODEL = _ROOT / "data" / "models" / "ranker.npz"


def _languages_of(dictionary: Path) -> tuple[str, str]:
    first, second = dictionary.name.removesuffix(".tsv.gz").split("-")
    return first, second


BUNDLED_PAIRS = {_languages_of(path) for path in DICTIONARIES.glob("*.tsv.gz")}
BUNDLED_LANGUAGES = {language for pair in BUNDLED_PAIRS for language in pair}
CORPUS_LANGUAGES = frozenset({"ca", "en", "es", "fr", "pt"})


def table_beside(module: str, name: str) -> list[list[str]]:
    """Return the rows of a table in a module's folder, without its header."""
    _header, *lines = Path(module).with_name(name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]
