"""The table of source formats, and telling which a file is in. Readers are imported on use."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from tiad_rdf.errors import TiadError
from tiad_rdf.runtime.resources import table_beside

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
    roots: str = ""
    """The root elements that mark an `.xml` file as one."""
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


_JSON = (".json", ".jsonl", ".ndjson")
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
    SourceFormat("tei", "TEI", "tei:read_tei", (".tei",), "TEI TEI.2 teiCorpus"),
    SourceFormat("lift", "LIFT", "lift:read_lift", (".lift",), "lift"),
    SourceFormat("tbx", "TBX", "tbx:read_tbx", (".tbx", ".tbxm"), "martif tbx TBX"),
    SourceFormat(
        "cldf",
        "CLDF",
        "cldf:read_cldf",
        shared=(".json",),
        sign=lambda head: head.has("tables", "dc:conformsTo") and "cldf.clld.org" in head.text,
        claim="cldf:claim_datasets",
        group="cldf:add_tables",
    ),
    SourceFormat(
        "wikidata",
        "Wikidata lexemes",
        "wikidata:read_lexemes",
        shared=_JSON,
        sign=lambda head: head.has("lemmas", "lexicalCategory") and not head.has("@context"),
        group="wikidata:join_lexemes",
    ),
    SourceFormat(
        "wiktextract",
        "Wiktextract",
        "wiktextract:read_wiktextract",
        shared=_JSON,
        sign=lambda head: head.has("word", "pos", "lang lang_code", "senses translations"),
    ),
    SourceFormat(
        "rows",
        "",
        "jsonl:read_rows",
        shared=_JSON,
        sign=lambda head: head.has("source", "target", "source_language", "target_language", "confidence"),
    ),
    SourceFormat(
        "wordnet",
        "wordnets (WN-LMF, .tab)",
        "wordnets:read_wordnets",
        roots="LexicalResource",
        shared=(".tab", ".tsv"),
        sign=lambda head: bool(_SYNSET_ROW.search(head.text, 0, 1 << 14)),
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


_UNREAD = {key: own for keys, *own in table_beside(__file__, "unread.tsv") for key in keys.split()}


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

    def has(self, *choices: str) -> bool:
        """Tell whether it has a JSON key from each list."""
        return all(self.keys.intersection(keys.split()) for keys in choices)

    def kind(self) -> str | None:
        """Return the kind of source that the file certainly is."""
        suffix = self.file.suffix
        if suffix == ".xml":
            return next((f.kind for f in FORMATS if self.root in f.roots.split()), None)
        signed = (f.kind for f in FORMATS if suffix in f.shared and f.sign and f.sign(self))
        return next(signed, None) or next((f.kind for f in FORMATS if suffix in f.suffixes), None)

    def doubtful_kind(self) -> str | None:
        """Return the kind of source that the file is, if it is a dictionary at all."""
        if self.unread() or self.other_data():
            return None
        return next((f.kind for f in FORMATS if self.file.suffix in f.doubtful), None)

    def unread(self) -> list[str] | None:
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
        if self.file.suffix == ".xml" and self.tag:
            is_rdf = self.root == "RDF" or (self.tag[0] == "{" and "22-rdf-syntax-ns#" in self.text)
            return "" if is_rdf else f"XML that starts with <{self.root}>"
        if self.file.suffix in _JSON and self.keys:
            if self.file.suffix == ".json" and any(key.startswith("@") for key in self.keys):
                return ""
            return f"JSON with the keys {', '.join(list(dict.fromkeys(_KEY.findall(self.text)))[:5])}"
        return ""
