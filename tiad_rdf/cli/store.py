"""The commands that fill, inspect and export a store."""

import json
import logging
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli.options import (
    READ_SETTINGS,
    headwords_option,
    picked,
    places_from,
    source_options,
    store_from,
)
from tiad_rdf.runtime.wording import aligned, counted

_log = logging.getLogger(__name__)


@click.command()
@click.option("--store", metavar="DIR", required=True, help="The store to create or extend.")
@click.option(
    "--replace", is_flag=True, help="Replace dictionaries and runs of the same name, wherever they came from."
)
@click.option("--base-iri", metavar="IRI", help="Mint a new store's IRIs under this.")
@click.option("--license", metavar="ID", help="The sources' licence: an SPDX identifier or an IRI.")
@click.option("--credit", metavar="TEXT", help="Who made the sources.")
@click.option(
    "--links", is_flag=True, help="Take the sources as lexicons to link to, or as links of your own."
)
@headwords_option
@source_options
def load(**options: Any) -> None:
    """Read dictionaries into a store on disk.

    A SOURCE is a file, folder, archive, URL, export or other store. With none, the bundled dictionaries are
    loaded. Either all are loaded or none, and loading the same file twice changes nothing.

    \b
    Example:
      tiad-rdf load apertium-rdf/ my-words.csv --store apertium.store
    """
    settings = picked(
        options, "store", *READ_SETTINGS, "base_iri", "license", "credit", "replace", "links", "headwords"
    )
    held = tiad_rdf.load(*places_from(options), **settings).dictionaries
    pairs = sum(size for dictionary in held for size in dictionary.sizes.values())
    dictionaries = counted(len(held), "dictionary", "dictionaries")
    _log.info("%s holds %s in %s.", options["store"], counted(pairs, "word pair"), dictionaries)


@click.command()
@click.argument("store")
@click.argument("name")
def remove(store: str, name: str) -> None:
    """Take one dictionary, saved run or file of links out of a store.

    `info` lists the names. A language pair will do if it fits only one. Review verdicts stay.

    \b
    Example:
      tiad-rdf remove apertium.store en-fr/oneta
    """
    _log.info("Removed %s.", tiad_rdf.Store.open(store).remove(name))


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@headwords_option
@source_options
def info(as_json: bool, **options: Any) -> None:
    """Show what some sources hold, and what can be inferred.

    \b
    Example:
      tiad-rdf info apertium.store
    """
    report = _holdings(store_from(options))
    click.echo(json.dumps(report, indent=2, ensure_ascii=False) if as_json else "\n".join(_lines(report)))


def _holdings(store: "tiad_rdf.Store") -> dict[str, Any]:
    """Return all that `info` tells, as it is printed in JSON."""
    from tiad_rdf import inventory
    from tiad_rdf.inference.paths import linking
    from tiad_rdf.open_store import snapshot_of, wishes_of

    snapshot = snapshot_of(store)
    verdicts = snapshot.verdicts.all()
    parts = snapshot.contents.parts
    runs = snapshot.contents.of_kind("run")
    direct = {pair for dictionary in store.dictionaries for pair in dictionary.sizes}
    languages = sorted({language for pair in direct for language in pair})
    staleness = {part.name: snapshot.stale(part) for part in runs}
    pivots_by_pair = {pair: linking(direct, *pair) for pair in combinations(languages, 2)}
    return {
        "languages": languages,
        "dictionaries": [
            {
                **dictionary._asdict(),
                "sizes": {"-".join(pair): size for pair, size in dictionary.sizes.items()},
                "understood": parts[dictionary.name].understood,
            }
            for dictionary in store.dictionaries
        ],
        "has_concepts": any(snapshot.concepts()),
        "links": {part.name: part.understood for part in snapshot.contents.of_kind("links")},
        "runs": {part.name: snapshot.reviewed_size(part, verdicts) for part in runs},
        "stale": {name: why for name, why in staleness.items() if why},
        "inventory": {} if wishes_of(store).inventory is False else inventory.languages(),
        "inferable": [
            {"languages": pair, "pivots": pivots, "direct": pair in direct}
            for pair, pivots in pivots_by_pair.items()
            if pivots
        ],
    }


def _lines(report: dict[str, Any]) -> Iterator[str]:
    """Yield the lines that show such a report to a person."""
    dictionaries = report["dictionaries"]
    yield f"Languages: {' '.join(report['languages']) or 'none'}"
    sizes, understood, skipped = [], [], []
    for dictionary in dictionaries:
        name = dictionary["name"]
        sizes += [(name, pair, f"{size:,}") for pair, size in dictionary["sizes"].items()]
        skipped += [(name, reason, f"{count:,}") for reason, count in dictionary["skipped"].items()]
        if dictionary["understood"]:
            understood.append((name, dictionary["understood"]))
    yield from _table(("Dictionary", "Languages", "Word pairs"), sizes)
    yield from _table(("Dictionary", "Read as"), understood, right=False)
    yield from _table(("Skipped in", "Reason", "Rows"), skipped)
    yield from _table(
        ("Saved run", "Translations"), [(name, f"{size:,}") for name, size in report["runs"].items()]
    )
    for name, why in report["stale"].items():
        yield f"{name} is stale, since {why}. Infer it again."
    yield from _table(("Links", "Holds"), list(report["links"].items()), right=False)
    pairs = [
        ("-".join(pair["languages"]), " ".join(pair["pivots"]), "yes" if pair["direct"] else "no")
        for pair in report["inferable"]
    ]
    yield from _table(("Can be inferred", "Through", "Has a dictionary"), pairs)
    if report["has_concepts"]:
        yield "\nAny two languages whose words share a concept in these files can be inferred."
    elif not pairs:
        yield "\nNo pair can be inferred from these alone: that takes two dictionaries that share a language."
    if report["inventory"]:
        yield "\nThe sense inventory translates between these languages. Each has this many words:"
        yield from _inventory_lines(report["inventory"])


def _inventory_lines(sizes: dict[str, int]) -> Iterator[str]:
    from tiad_rdf.model.languages import language_name

    cells = [f"{code:<7} {language_name(code)[:22]:<22} {size:>7,}" for code, size in sorted(sizes.items())]
    for start in range(0, len(cells), 2):
        yield "    ".join(cells[start : start + 2])


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], *, right: bool = True) -> list[str]:
    """Return a blank line and a table whose last column may be set right, or nothing if it has no row."""
    if not rows:
        return []
    columns_set_left = len(header) - 1 if right else len(header)
    return ["", aligned([header, *rows], columns_set_left)]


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
    metavar="NAME",
    multiple=True,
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
    from tiad_rdf.sparql.terms import terms_read_by

    if file is not None and text is None:
        _, text = queries.read(file, "examples")
    elif file is not None or text is None:
        raise click.UsageError("Give the query with either --query or --file.")
    queries.check(text)
    snapshot = snapshot_of(store_from(options))
    index = index_of(snapshot, runs=runs, terms=terms_read_by(text))
    queries.write(index.engine, text, format, sys.stdout.buffer)


@click.command()
@click.argument("store")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help=".nq or .trig, which `load` restores the store from, or .nt or .ttl for the plain graph.",
)
def export(store: str, output: str) -> None:
    """Write a whole store as one RDF file.

    \b
    Example:
      tiad-rdf export apertium.store -o backup.nq.gz
    """
    tiad_rdf.Store.open(store).export(output)
