"""The commands publish, diff and validate."""

import json
import logging
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import tiad_rdf
from tiad_rdf.runtime.wording import aligned, counted

if TYPE_CHECKING:
    from tiad_rdf.publishing.changes import DictionaryDiff


_log = logging.getLogger(__name__)


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "--run", "runs", metavar="NAME", multiple=True, help="Publish only this, such as en-fr. Repeatable."
)
@click.option("--base-iri", metavar="IRI", help="The public address that its IRIs start with.")
@click.option(
    "--license",
    metavar="ID",
    help="Its licence: an SPDX identifier or an IRI. [default: the run's, or as its sources ask]",
)
@click.option("--title", metavar="TEXT", help="The release's title.")
@click.option("--publisher", metavar="TEXT", help="Who publishes it: a name or an IRI.")
@click.option("-o", "--output", "folder", metavar="DIR", help="Write a release in this folder.")
@click.option("--release", metavar="TEXT", help="The name of this version, such as 2.0.")
@click.option(
    "--issued", metavar="DATE", help="The date of this version, such as 2026-03-31. [default: today]"
)
@click.option("--previous", metavar="DIR", help="The release before it. [default: the one in the folder]")
@click.option(
    "--pages/--no-pages",
    default=None,
    help="Write a page and Turtle for each word, so that IRIs resolve. [default: as the release before]",
)
@click.option("--graph-store", metavar="URL", help="Upload to this Graph Store Protocol service.")
@click.option("--update", metavar="URL", help="Upload to this SPARQL Update service.")
@click.option(
    "--endpoint", metavar="URL", help="Check the upload here. [default: the query service beside it]"
)
@click.option("--graph", metavar="IRI", help="Upload all to this named graph. [default: each run to its own]")
@click.option(
    "--replace",
    is_flag=True,
    help="Start a new series in the folder, or replace a graph that has other data.",
)
@click.option("--timeout", metavar="SECONDS", type=float, help="The limit for one request. [default: 300]")
def publish(sources: tuple[str, ...], **options: Any) -> None:
    """Write a release for a static host, or upload to a triple store.

    A SOURCE is a store with saved runs, or an RDF file that `infer` wrote. For a server that asks for them,
    set TIAD_RDF_USER and TIAD_RDF_PASSWORD, or TIAD_RDF_TOKEN.

    \b
    Example:
      tiad-rdf publish store -o site --license GPL-3.0-or-later \\
        --base-iri https://example.org/dictionaries/
    """
    given = {name: value for name, value in options.items() if value is not None}
    for place, statements in tiad_rdf.publish(*sources, **given).items():
        shown = place if place == options["folder"] else f"the graph <{place}>"
        _log.info("Published %s statements in %s.", f"{statements:,}", shown)


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--run",
    "runs",
    metavar="NAME",
    multiple=True,
    help="Compare only this run, such as en-fr. Given twice, it names the run of OLD and that of NEW.",
)
@click.option(
    "--min-move", metavar="X", default=0.1, show_default=True, help="The least large change in confidence."
)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(0),
    default=10,
    help="Rows for each kind of change. [default: 10]",
)
@click.option("--json", "as_json", is_flag=True, help="Print every change, as JSON.")
def diff(old: str, new: str, runs: tuple[str, ...], min_move: float, limit: int, as_json: bool) -> None:
    """Show what changed between two results, runs or releases.

    Each of OLD and NEW is a release's folder, a store, an RDF file that `infer` wrote, or a scored table.

    \b
    Examples:
      tiad-rdf diff last-year.tsv en-fr.tsv
      tiad-rdf diff site store
      tiad-rdf diff store store --run en-fr/oneta --run en-fr/ranker
    """
    if len(runs) > 2:
        raise click.UsageError("Give --run once for both sides, or twice for OLD and NEW.")
    old_run, new_run = (runs[0], runs[-1]) if runs else (None, None)
    found = tiad_rdf.diff(old, new, old_run=old_run, new_run=new_run, min_move=min_move)
    if as_json:
        click.echo(json.dumps(found.to_dict(), indent=2))
    else:
        reports = ("\n".join(_changes(one, min_move, limit)) for one in found.dictionaries)
        click.echo(click.format_filename("\n\n".join(reports)))


def _changes(changes: "DictionaryDiff", min_move: float, limit: int) -> Iterator[str]:
    yield changes.title
    yield changes.summary
    if not (changes.old and changes.new):
        return
    if changes.inputs is None:
        yield "A table records no inputs or settings, so none are compared."
    elif changes.causes:
        yield from ("", "Inputs and settings:", *(f"  {cause}" for cause in changes.causes))
    else:
        yield "The inputs and settings are the same."
    for heading, rows in changes.tables(min_move).items():
        if rows and limit:
            yield from ("", f"{heading}:")
            yield textwrap.indent(aligned(rows[:limit], 4), "  ")
            if len(rows) > limit:
                yield f"  and {len(rows) - limit:,} more"


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def validate(files: tuple[str, ...], as_json: bool) -> None:
    """Check RDF against the SHACL shapes, or a TIAD file against its format.

    A FILE may be compressed, or be an archive, a submission's folder or a release's. Each problem is printed
    with its line or node. The exit status is 1 unless all of them are warnings.

    \b
    Example:
      tiad-rdf validate en-fr.ttl en-fr.tsv
    """
    report = tiad_rdf.validate(*files)
    if as_json:
        problems = [problem._asdict() for problem in report.problems]
        click.echo(
            json.dumps({"valid": report.valid, "checked": report.checked, "problems": problems}, indent=2)
        )
    else:
        warnings = sum(problem.warning for problem in report.problems)
        errors = len(report.problems) - warnings
        counts = {"error": errors, "warning": warnings}
        tally = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
        outcome = "Valid" if report.valid else "Not valid"
        lines = [
            *map(str, report.problems),
            *(f"Checked {file}: {checked}." for file, checked in report.checked.items()),
            f"{outcome}: {tally}." if tally else f"{outcome}.",
        ]
        click.echo(click.format_filename("\n".join(lines)))
    if not report.valid:
        raise click.exceptions.Exit(1)
