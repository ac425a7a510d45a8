"""Running a user's SPARQL query, and writing its answer for a terminal, a spreadsheet or a program."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyoxigraph as ox
from rich.cells import cell_len

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.rdf.sparql import MAX_CHARACTERS, check_query
from tiad_rdf.rdf.turtle import SYNTAXES
from tiad_rdf.rdf.vocab import PREFIXES, XSD, prefixed
from tiad_rdf.runtime.resources import QUERIES
from tiad_rdf.writers.tables import as_text, csv_lines

_RESULTS = {name: getattr(ox.QueryResultsFormat, name.upper()) for name in ("tsv", "json", "xml")}
_GRAPHS = {"turtle": ".ttl", "ntriples": ".nt", "jsonld": ".jsonld", "json": ".jsonld", "xml": ".rdf"}
_NUMBERS = {f"{XSD}{name}" for name in ("integer", "decimal", "double", "float")}
_NUMBER = re.compile(r"[+-]?[0-9.]+([eE][+-]?[0-9]+)?")
_ROWS_MEASURED = 1000
"""A table's columns are as wide as its first rows need, so that a long answer streams."""


def check(query: str) -> None:
    """Raise now, before any source is read, the error of a query that is not SPARQL."""
    check_query(query)
    if "service" not in query.lower():  # An empty graph would still call the service.
        _run(ox.Store(), query)


def read(name: StrPath, folder: str) -> tuple[str, str]:
    """Return the file name and the text of a query, which may be an example in a folder of queries/."""
    examples = {path.stem: path for path in sorted((QUERIES / folder).glob("*.rq"))}
    path = Path(name) if Path(name).exists() else examples.get(str(name).removesuffix(".rq"))
    if path is None:
        raise TiadError(f"{name} does not exist. Give a file, or one of the examples: {', '.join(examples)}.")
    file = InputFile.at(path)
    return file.name, "".join(file.lines(MAX_CHARACTERS))


def write(engine: ox.Store, query: str, format: str | None, file: IO[bytes]) -> None:
    answer = _run(engine, query)
    try:
        if isinstance(answer, ox.QueryTriples):
            syntax = SYNTAXES.get(_GRAPHS.get(format or "turtle", ""))
            if syntax is None:
                raise TiadError(f"The answer is a graph, so choose among the formats {', '.join(_GRAPHS)}.")
            ox.serialize(answer, file, syntax, prefixes=PREFIXES)
        elif format in _RESULTS:
            answer.serialize(file, _RESULTS[format])
        elif format in _GRAPHS:
            raise TiadError(
                f"The answer is no graph, so choose among the formats table, csv, {', '.join(_RESULTS)}."
            )
        elif isinstance(answer, ox.QueryBoolean):
            file.write(b"true\n" if answer else b"false\n")
        else:
            lines = _csv(answer) if format == "csv" else _table(answer)
            file.writelines(line.encode() for line in lines)
    except RuntimeError as error:
        raise TiadError(f"The query failed: {error}") from error


def _run(engine: ox.Store, query: str) -> ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples:
    try:
        return engine.query(query, prefixes=PREFIXES)
    except SyntaxError as error:
        place = str(error).partition(": expected")[0]
        raise TiadError(f"This is no SPARQL query (SELECT, ASK, CONSTRUCT or DESCRIBE): {place}.") from error
    except RuntimeError as error:
        raise TiadError(f"The query failed: {error}") from error


def _csv(solutions: ox.QuerySolutions) -> Iterator[str]:
    def cell(term: object) -> str:
        if isinstance(term, ox.Literal):
            is_number = term.datatype.value in _NUMBERS and _NUMBER.fullmatch(term.value)
            return term.value if is_number else as_text(term.value)
        return term.value if isinstance(term, ox.NamedNode) else str(term or "")

    header = [variable.value for variable in solutions.variables]
    return (csv_lines([row]) for row in chain([header], (map(cell, solution) for solution in solutions)))


def _table(solutions: ox.QuerySolutions) -> Iterator[str]:
    header = [variable.value for variable in solutions.variables]
    rows = ([_shown(term) for term in solution] for solution in solutions)
    first = list(islice(rows, _ROWS_MEASURED))
    widths = [max(map(cell_len, column)) for column in zip(header, *first, strict=True)]
    for row in chain([header, ["-" * width for width in widths]], first, rows):
        cells = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(cells).rstrip() + "\n"


def _shown(term: object) -> str:
    if isinstance(term, ox.Literal):
        return term.value if term.value.isprintable() else repr(term.value)[1:-1]
    if isinstance(term, ox.NamedNode):
        return prefixed(term.value) or term.value
    return str(term or "")
