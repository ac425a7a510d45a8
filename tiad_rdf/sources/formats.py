"""The table of source formats, and telling which a file is in. Readers are imported on use."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from tiad_rdf.errors import TiadError

if TYPE_CHECKING:
    from tiad_rdf.files.inputs import InputFile
    from tiad_rdf.model.words import Link
    from tiad_rdf.sources.protocol import Findings, Reader, ReadOptions


@dataclass(frozen=True)
class SourceFormat:
    """A format, and how its files are known. Functions are named as `module:function` within this package."""

    kind: str
    label: str
    """What help and errors call it, or "" for one of our own."""
    reader: str
    """A `protocol.Reader`. RDF has none, since a store also keeps its statements."""
    suffixes: tuple[str, ...] = ()
    """The endings that mark a file as a dictionary in this format."""
    shared: tuple[str, ...] = ()
    """Endings that other files have too. Such a file is in this format if it shows `sign`."""
    sign: "Callable[[Head], bool] | None" = None
    doubtful: tuple[str, ...] = ()
    """Endings that a read-me or a setting may have. In a folder, such a file needs a dictionary's name."""
    claim: str = ""
    """A `locate.Claim`, which takes the files of a folder or archive that belong together."""
    group: str = ""
    """A `locate.Group`, which joins or completes the sources of this kind from all places."""

    def read(
        self, files: "Sequence[InputFile]", options: "ReadOptions", findings: "Findings"
    ) -> "Iterator[Link]":
        reader: Reader = function(self.reader)
        return reader(files, options, findings)


_XML, _JSON = (".xml",), (".json", ".jsonl", ".ndjson")
_SYNSET_ROW = re.compile(r"(?<![^\r\n])\d{8}-[a-z]\t(\w+:)?(lemma|def)\b", re.IGNORECASE)

FORMATS = (
    SourceFormat(
        "rdf",
        "RDF (.ttl, .nt, .nq, .trig, .rdf, .jsonld)",
        "",
        (".ttl", ".turtle", ".n3", ".nt", ".nq", ".trig", ".rdf", ".owl", ".jsonld"),
        doubtful=(".xml", ".json"),
        group="locate:join_pieces",
    ),
    SourceFormat("dix", "Apertium .dix", "apertium.dix:read_dix", (".dix", ".metadix")),
    SourceFormat(
        "compiled",
        "compiled Apertium pairs",
        "apertium.compiled:read_compiled",
        shared=(".bin",),
        sign=lambda head: head.file.plain_name.endswith(".autobil.bin"),
        claim="apertium.compiled:claim_packages",
        group="apertium.compiled:join_directions",
    ),
    SourceFormat(
        "listing",
        "",
        "apertium.listing:read_listing",
        shared=(".tsv",),
        sign=lambda head: head.text.startswith("# Apertium entries"),
    ),
    SourceFormat(
        "tei",
        "TEI",
        "tei:read_tei",
        (".tei",),
        _XML,
        lambda head: head.root in ("TEI", "TEI.2", "teiCorpus"),
    ),
    SourceFormat("lift", "LIFT", "lift:read_lift", (".lift",), _XML, lambda head: head.root == "lift"),
    SourceFormat(
        "tbx",
        "TBX",
        "tbx:read_tbx",
        (".tbx", ".tbxm"),
        _XML,
        lambda head: head.root in ("martif", "tbx", "TBX"),
    ),
    SourceFormat(
        "cldf",
        "CLDF",
        "cldf:read_cldf",
        shared=(".json",),
        sign=lambda head: {"tables", "dc:conformsTo"} <= head.keys and "cldf.clld.org" in head.text,
        claim="cldf:claim_datasets",
        group="cldf:add_tables",
    ),
    SourceFormat(
        "wikidata",
        "Wikidata lexemes",
        "wikidata:read_lexemes",
        shared=_JSON,
        sign=lambda head: {"lemmas", "lexicalCategory"} <= head.keys and "@context" not in head.keys,
        group="wikidata:join_lexemes",
    ),
    SourceFormat(
        "wiktextract",
        "Wiktextract",
        "wiktextract:read_wiktextract",
        shared=_JSON,
        sign=lambda head: (
            {"word", "pos"} <= head.keys
            and bool({"lang", "lang_code"} & head.keys)
            and bool({"senses", "translations"} & head.keys)
        ),
    ),
    SourceFormat(
        "rows",
        "",
        "jsonl:read_rows",
        shared=_JSON,
        sign=lambda head: (
            {"source", "target", "source_language", "target_language", "confidence"} <= head.keys
        ),
    ),
    SourceFormat(
        "wordnet",
        "wordnets (WN-LMF, .tab)",
        "wordnets:read_wordnets",
        shared=(".xml", ".tab", ".tsv"),
        sign=lambda head: (
            head.root == "LexicalResource"
            if head.file.suffix == ".xml"
            else bool(_SYNSET_ROW.search(head.text, 0, 1 << 14))
        ),
        group="wordnets:join_wordnets",
    ),
    SourceFormat(
        "table",
        "tables (.tsv, .csv, .txt, .xlsx, .ods)",
        "tables.reader:read_table",
        (".tsv", ".tab", ".csv", ".xlsx", ".xlsm", ".ods"),
        doubtful=(".txt",),
    ),
)
"""Signs are tried in this order, and before any ending."""

TABLE_SUFFIXES = (*FORMATS[-1].suffixes, *FORMATS[-1].doubtful)

READERS: "dict[str, Reader]" = {format_.kind: format_.read for format_ in FORMATS if format_.reader}
"""By `Source.kind`."""

READABLE = ", ".join(format_.label for format_ in FORMATS[:-1] if format_.label) + f" and {FORMATS[-1].label}"
"""The formats as a phrase, for help and errors."""


def function(name: str) -> Any:
    """Import a function that the table names."""
    return resolve_name(f"{__package__}.{name}")


_SIZE = 1 << 20
_KEY = re.compile(r'"([\w@:]{1,40})"\s*:')

_TO_TABLE = "Export it as a table (.tsv or .csv)"
_PYGLOSSARY = "Convert it to a table, for example with PyGlossary"
_SAVE_AS = 'Save it as .xlsx, .ods or "CSV UTF-8"'
# By a name's ending or an XML root: what the file is, and how to get a dictionary out of it.
_UNREAD = {
    **dict.fromkeys((".xls", ".numbers", "Workbook"), ("a spreadsheet in another format", _SAVE_AS)),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), ("a word processor's document", _TO_TABLE)),
    **dict.fromkeys((".ifo", ".idx"), ("a StarDict dictionary", _PYGLOSSARY)),
    **dict.fromkeys((".dict", ".dz", ".index"), ("a dictd or StarDict dictionary", _PYGLOSSARY)),
    **dict.fromkeys((".xdxf", "xdxf"), ("an XDXF dictionary", _PYGLOSSARY)),
    **dict.fromkeys((".dsl", ".lsd"), ("a Lingvo dictionary", _PYGLOSSARY)),
    **dict.fromkeys((".mdx", ".bgl", ".slob"), ("a dictionary viewer's file", _PYGLOSSARY)),
    **dict.fromkeys((".tmx", "tmx"), ("a TMX translation memory", "Export its terms as TBX or a table")),
    **dict.fromkeys((".xlf", ".xliff", "xliff"), ("an XLIFF file", "Export its terms as TBX or a table")),
    **dict.fromkeys((".sdltb", "mtf"), ("a MultiTerm termbase", "Export it as TBX")),
    **dict.fromkeys(
        (".fwdata", ".fwbackup", "languageproject"), ("a FieldWorks project", "Export it as LIFT")
    ),
    **dict.fromkeys((".sfm", ".mdf"), ("a Toolbox lexicon", "Export it as LIFT")),
    **dict.fromkeys((".sqlite", ".sqlite3", ".db"), ("a database", _TO_TABLE)),
    **dict.fromkeys((".7z", ".rar", ".zst"), ("compressed with 7-Zip, RAR or Zstandard", "Unpack it first")),
    **dict.fromkeys(
        (".html", ".htm", "html"), ("an HTML page", 'Download the file itself, often labelled "raw"')
    ),
    ".pdf": ("a PDF document", "Ask its maker for the data"),
    ".hdt": ("RDF in HDT", "Convert it to N-Triples with hdt2rdf"),
    "mediawiki": ("a MediaWiki dump", "For Wiktionary, give Wiktextract's JSON Lines"),
    "dictionary": ("XML that starts with <dictionary>", "If it is Apertium's, end its name in .dix"),
}


class Head:
    """The start of a file, which is read only if it is asked for."""

    def __init__(self, file: "InputFile") -> None:
        self.file: InputFile = file

    @cached_property
    def data(self) -> bytes:
        with self.file.open() as stream:
            return stream.read(_SIZE)

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", errors="replace")

    @cached_property
    def tag(self) -> str:
        """The root's `{namespace}name`, or "" if this is not XML."""
        from tiad_rdf.files import safe_xml

        return safe_xml.root_tag(self.data)

    @property
    def root(self) -> str:
        return self.tag.rpartition("}")[2]

    @cached_property
    def keys(self) -> frozenset[str]:
        """The keys of JSON objects, at any depth."""
        return frozenset(_KEY.findall(self.text))

    def kind(self) -> str | None:
        """Return the kind of source that the file certainly is."""
        suffix = self.file.suffix
        signed = (f.kind for f in FORMATS if suffix in f.shared and f.sign and f.sign(self))
        return next(signed, None) or next((f.kind for f in FORMATS if suffix in f.suffixes), None)

    def doubtful_kind(self) -> str | None:
        """Return the kind of source that the file is, if it is a dictionary at all."""
        if self.unread() or self.other_data():
            return None
        return next((f.kind for f in FORMATS if self.file.suffix in f.doubtful), None)

    def unread(self) -> tuple[str, str] | None:
        """Return the name of the file's format and a remedy, if we know it and do not read it."""
        return _UNREAD.get(self.root if self.file.suffix == ".xml" else self.file.suffix)

    def refusal(self) -> TiadError:
        """Return the error for a file of no kind."""
        label = self.file.label
        if unread := self.unread():
            return TiadError(f"{label} is {unread[0]}, which we do not read. {unread[1]}.")
        if not self.data.strip():
            return TiadError(f"{label} is empty. Download or export it again.")
        if other := self.other_data():
            return TiadError(f"{label} is {other}, which is no format that we read. We read {READABLE}.")
        return TiadError(f"{label}: its name does not tell its format. We read {READABLE}.")

    def other_data(self) -> str:
        """Describe XML or JSON that is not RDF. What is malformed is left for a parser to explain."""
        if self.file.suffix == ".xml" and self.tag and self.root != "RDF" and not self._mentions_rdf():
            return f"XML that starts with <{self.root}>"
        if self.file.suffix in (".json", ".jsonl", ".ndjson") and self.keys:
            if self.file.suffix == ".json" and any(key.startswith("@") for key in self.keys):
                return ""
            return f"JSON with the keys {', '.join(list(dict.fromkeys(_KEY.findall(self.text)))[:5])}"
        return ""

    def _mentions_rdf(self) -> bool:
        return self.tag.startswith("{") and "22-rdf-syntax-ns#" in self.text
