"""The table of output formats. It imports no writer until one is used, so that help can list it."""

from collections.abc import Callable
from os import PathLike
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING, NamedTuple

from tiad_rdf.errors import TiadError

if TYPE_CHECKING:
    from tiad_rdf.model.run import Run

Writer = Callable[["Run", IO[bytes]], None]


class OutputFormat(NamedTuple):
    """A format that an inferred dictionary is written in."""

    label: str
    media_type: str
    writer: str
    """A `Writer`, as `module:function` within this package."""
    variant: str = ""
    """The first argument of a function that writes several formats."""

    def write(self, run: "Run", file: IO[bytes]) -> None:
        function = resolve_name(f"{__package__}.{self.writer}")
        if self.variant:
            function(self.variant, run, file)
        else:
            function(run, file)


OUTPUTS = {
    ".tsv": OutputFormat("TIAD's TSV", "text/tab-separated-values", "tables:write_tsv"),
    ".csv": OutputFormat("CSV", "text/csv", "tables:write_csv"),
    ".xlsx": OutputFormat(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "tables:write_xlsx"
    ),
    ".dix": OutputFormat("Apertium .dix", "application/xml", "dix:write_dix"),
    ".tei": OutputFormat("TEI", "application/tei+xml", "lexicons:write_template", "tei.xml"),
    ".lift": OutputFormat("LIFT", "application/xml", "lexicons:write_template", "lift.xml"),
    ".tbx": OutputFormat("TBX", "application/x-tbx", "lexicons:write_template", "tbx.xml"),
    ".stardict.zip": OutputFormat("StarDict", "application/zip", "stardict:write_stardict"),
    ".html": OutputFormat("HTML", "text/html", "offline:write_page"),
    ".jsonl": OutputFormat("JSON Lines", "application/jsonl", "tables:write_jsonl"),
    ".ttl": OutputFormat("Turtle", "text/turtle", "result:write_ontolex", ".ttl"),
    ".nt": OutputFormat("N-Triples", "application/n-triples", "result:write_ontolex", ".nt"),
    ".jsonld": OutputFormat("JSON-LD", "application/ld+json", "result:write_ontolex", ".jsonld"),
    ".rdf": OutputFormat("RDF/XML", "application/rdf+xml", "result:write_ontolex", ".rdf"),
}
"""By the ending of a file's name, each format once."""

WRITERS: dict[str, Writer] = {suffix: format_.write for suffix, format_ in OUTPUTS.items()}
"""By every ending that is accepted."""
WRITERS[".xml"] = WRITERS[".rdf"]

*_OTHER_ENDINGS, _LAST_ENDING = OUTPUTS
WRITABLE = f"{', '.join(_OTHER_ENDINGS)} or {_LAST_ENDING}"
"""The endings as a phrase, for help and errors."""


def writer_for(path: str | PathLike[str]) -> Writer:
    """Return the writer that a file's name asks for, having checked that the file can be written."""
    from tiad_rdf.files.outputs import check_writable, format_suffix

    if format_suffix(path) not in WRITERS:
        raise TiadError(f"Cannot tell which format to write {path} in. End its name in {WRITABLE}.")
    check_writable(path)
    return WRITERS[format_suffix(path)]
