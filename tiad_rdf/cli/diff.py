"""tiad-rdf diff"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from tiad_rdf.publishing.differences import DictionaryDiff


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--run",
    "runs",
    multiple=True,
    metavar="NAME",
    help="Compare only this run, such as en-fr. Given twice, it names the run of OLD and that of NEW.",
)
@click.option(
    "--min-move",
    type=float,
    default=0.1,
    show_default=True,
    metavar="X",
    help="The least change in confidence that is a large move.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    metavar="N",
    help="The rows shown of each kind of change.",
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
    from tiad_rdf.publishing import differences

    if len(runs) > 2:
        raise click.UsageError("Give --run once for both sides, or twice for OLD and NEW.")
    old_run, new_run = (runs[0], runs[-1]) if runs else (None, None)
    found = differences.diff(old, new, old_run=old_run, new_run=new_run, min_move=min_move)
    if as_json:
        click.echo(json.dumps(found.to_dict(), indent=2))
    else:
        reports = ("\n".join(_report(one, min_move, limit)) for one in found.dictionaries)
        click.echo(click.format_filename("\n\n".join(reports)))


def _report(changes: "DictionaryDiff", min_move: float, limit: int) -> Iterator[str]:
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
            widths = [max(map(len, column)) for column in zip(*rows[:limit], strict=True)]
            yield from (f"  {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in rows[:limit])
            if len(rows) > limit:
                yield f"  and {len(rows) - limit:,} more"
