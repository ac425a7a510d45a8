"""The table of source formats, and telling which a file is in. Readers are imported on use."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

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


def _is_toolbox(head: "Head") -> bool:
    """Tell a lexicon, which may have a title, from a read-me that shows one of its records."""
    lines = [line for line in head.letters.splitlines() if line.strip()]
    markers = [line.split()[0] for line in lines if line.startswith("\\")]
    return "\\lx" in markers and (lines[0].startswith("\\") or len(markers) > len(lines) / 2)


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
    SourceFormat(
        "toolbox",
        "Toolbox (MDF)",
        "toolbox.reader:read_toolbox",
        shared=(".sfm", ".mdf", ".db", ".txt", ".lex", ".dic", ".sf", ".tbx", ".tbt"),
        sign=_is_toolbox,
    ),
    SourceFormat("giellatekno", "Giellatekno's XML", "giellatekno:read_giellatekno", roots="r"),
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

_TABLES = next(format_ for format_ in FORMATS if format_.kind == "table")
TABLE_SUFFIXES = (*_TABLES.suffixes, *_TABLES.doubtful)

READERS: "dict[str, Reader]" = {format_.kind: format_.read for format_ in FORMATS if format_.reader}
"""By `Source.kind`."""

_OTHER_LABELS = [format_.label for format_ in FORMATS if format_.label and format_ is not _TABLES]
READABLE = f"{', '.join(_OTHER_LABELS)} and {_TABLES.label}"
"""The formats as a phrase, for help and errors."""


def function(name: str) -> Any:
    """Import a function that the table names."""
    return resolve_name(f"{__package__}.{name}")


_SIZE = 1 << 20
_GLANCE = 1 << 16
_KEY = re.compile(r'"([\w@:]{1,40})"\s*:')


class Unread(NamedTuple):
    """A format that we know and do not read."""

    name: str
    remedy: str


_UNREAD = {
    key: Unread(name, remedy)
    for keys, name, remedy in table_beside(__file__, "unread.tsv")
    for key in keys.split()
}
# Some of them are text that may be saved under any name, and would pass for a table.
_UNREAD_TEXTS = {
    ".dsl": re.compile(r"\A\s*#(NAME|INDEX_LANGUAGE|CONTENTS_LANGUAGE)[ \t]+\""),
    # After any comments comes a name with its value, and below it one more that is indented.
    ".nvh": re.compile(r"\A\s*+(?>#[^\r\n]*+\s++)*+[\w-]++:[^\r\n]*+[\r\n]++[ \t]++[\w-]++:"),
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
    def letters(self) -> str:
        """The first of the text, in which ASCII can be recognised even if the file is in UTF-16."""
        return self.text[:_GLANCE].replace("\0", "").lstrip("\ufffd")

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
            return next((format_.kind for format_ in FORMATS if self.root in format_.roots.split()), None)
        for format_ in FORMATS:
            if suffix in format_.shared and format_.sign and format_.sign(self):
                return format_.kind
        return next((format_.kind for format_ in FORMATS if suffix in format_.suffixes), None)

    def doubtful_kind(self) -> str | None:
        """Return the kind of source that the file is, if it is a dictionary at all."""
        if self.unread() or self.other_data():
            return None
        return next((format_.kind for format_ in FORMATS if self.file.suffix in format_.doubtful), None)

    def unread(self) -> Unread | None:
        """Return the file's format, if we know it and do not read it."""
        if self.file.suffix == ".xml":
            return _UNREAD.get(self.root)
        for suffix, start in _UNREAD_TEXTS.items():
            if start.match(self.letters):
                return _UNREAD[suffix]
        # Dictzip compresses the files of several formats.
        inner_suffix = PurePosixPath(self.file.plain_name.lower().removesuffix(".dz")).suffix
        return _UNREAD.get(inner_suffix) or _UNREAD.get(self.file.suffix)

    def refusal(self) -> TiadError:
        """Return the error for a file of no kind."""
        label = self.file.label
        unread = self.unread()
        if unread:
            return TiadError(f"{label} is {unread.name}, which we do not read. {unread.remedy}.")
        if not self.data.strip():
            return TiadError(f"{label} is empty. Download or export it again.")
        other = self.other_data()
        if other:
            return TiadError(f"{label} is {other}, which is no format that we read. We read {READABLE}.")
        return TiadError(f"{label}: its name does not tell its format. We read {READABLE}.")

    def other_data(self) -> str:
        """Describe XML or JSON that is not RDF. What is malformed is left for a parser to explain."""
        if self.file.suffix == ".xml" and self.tag:
            is_rdf = self.root == "RDF" or (self.tag.startswith("{") and "22-rdf-syntax-ns#" in self.text)
            return "" if is_rdf else f"XML that starts with <{self.root}>"
        if self.file.suffix in _JSON and self.keys:
            if self.file.suffix == ".json" and any(key.startswith("@") for key in self.keys):
                return ""
            keys_in_order = list(dict.fromkeys(_KEY.findall(self.text)))
            return f"JSON with the keys {', '.join(keys_in_order[:5])}"
        return ""
