"""Telling a file's format from its name and its first bytes."""

import re
from functools import cached_property

from tiad_rdf.errors import TiadError
from tiad_rdf.files import safe_xml
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.sources.formats import FORMATS, READABLE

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

    def __init__(self, file: InputFile) -> None:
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
