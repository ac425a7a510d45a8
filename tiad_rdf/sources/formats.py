"""The table of source formats. It imports no reader until one is used, so that help can list it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tiad_rdf.files.inputs import InputFile
    from tiad_rdf.model.words import Link
    from tiad_rdf.sources.heads import Head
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
        group="rdf.pieces:join_pieces",
    ),
    SourceFormat("dix", "Apertium .dix", "apertium.dix:read_dix", (".dix", ".metadix")),
    SourceFormat(
        "compiled",
        "compiled Apertium pairs",
        "apertium.compiled:read_compiled",
        shared=(".bin",),
        sign=lambda head: head.file.plain_name.endswith(".autobil.bin"),
        claim="apertium.packages:claim_packages",
        group="apertium.packages:join_directions",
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
        "tei.reader:read_tei",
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
        "own_rows:read_rows",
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
