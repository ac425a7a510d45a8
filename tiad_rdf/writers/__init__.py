"""The formats that an inferred dictionary is written in."""

from collections.abc import Callable
from functools import partial
from typing import IO

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_writable, format_suffix
from tiad_rdf.model.run import Run
from tiad_rdf.rdf.ontolex import turtle
from tiad_rdf.rdf.syntaxes import SYNTAXES, write_rdf
from tiad_rdf.writers.dix import write_dix
from tiad_rdf.writers.tables import write_csv, write_tsv

Writer = Callable[[Run, IO[bytes]], None]


def _write_ontolex(suffix: str, run: Run, file: IO[bytes]) -> None:
    write_rdf(turtle(run), file, SYNTAXES[suffix])


WRITERS: dict[str, Writer] = {
    ".tsv": write_tsv,
    ".csv": write_csv,
    ".dix": write_dix,
    **{suffix: partial(_write_ontolex, suffix) for suffix in SYNTAXES},
}


def writer_for(path: StrPath) -> Writer:
    """Return the writer that a file's name asks for, having checked that the file can be written."""
    if format_suffix(path) not in WRITERS:
        raise TiadError(f"Cannot tell which format to write {path} in. End its name in {', '.join(WRITERS)}.")
    check_writable(path)
    return WRITERS[format_suffix(path)]
