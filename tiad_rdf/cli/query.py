"""tiad-rdf query"""

import sys
from pathlib import Path
from typing import Any

import click

from tiad_rdf.cli.options import source_options, store_from

_FORMATS = ("table", "tsv", "csv", "json", "xml", "turtle", "ntriples", "jsonld")


@click.command()
@click.option("--query", "text", metavar="TEXT", help="The query.")
@click.option("--file", metavar="FILE", help="A file with the query, or the name of a bundled example.")
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="[default: table; for CONSTRUCT and DESCRIBE, turtle]",
)
@click.option(
    "--run",
    "runs",
    multiple=True,
    metavar="NAME",
    help="Ask only this saved run, which is quick. Repeatable.",
)
@source_options
def query(
    text: str | None, file: str | None, format: str | None, runs: tuple[str, ...], **options: Any
) -> None:
    """Run SPARQL over sources and saved runs together.

    The usual prefixes, such as ontolex:, vartrans: and tiad:, are declared for you.

    \b
    Example:
      tiad-rdf query my.store --run en-fr --file translations-of-a-word
    """
    from tiad_rdf.open_store import snapshot_of
    from tiad_rdf.sparql import queries
    from tiad_rdf.sparql.index import index_of

    if (text is None) == (file is None):
        raise click.UsageError("Give the query with either --query or --file.")
    text = _read(file) if file is not None else text or ""
    queries.check(text)
    snapshot = snapshot_of(store_from(options))
    queries.write(index_of(snapshot, runs=runs).engine, text, format, sys.stdout.buffer)


def _read(name: str) -> str:
    from tiad_rdf.errors import TiadError
    from tiad_rdf.runtime.resources import QUERIES

    examples = {path.stem: path for path in sorted((QUERIES / "examples").glob("*.rq"))}
    path = Path(name) if Path(name).exists() else examples.get(name.removesuffix(".rq"))
    if path is None:
        raise TiadError(f"{name} does not exist. Give a file, or one of the examples: {', '.join(examples)}.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise TiadError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
