"""tiad-rdf info"""

import json
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.options import source_options, store_from

if TYPE_CHECKING:
    from tiad_rdf.open_store import Store


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@source_options
def info(as_json: bool, **options: Any) -> None:
    """Show what some sources hold, and what can be inferred.

    \b
    Example:
      tiad-rdf info apertium.store
    """
    report = _report(store_from(options))
    click.echo(json.dumps(report, indent=2, ensure_ascii=False) if as_json else "\n".join(_lines(report)))


def _report(store: "Store") -> dict[str, Any]:
    from tiad_rdf.inference.paths import linking
    from tiad_rdf.open_store import snapshot_of

    snapshot = snapshot_of(store)
    verdicts = snapshot.verdicts.all()
    parts, runs = snapshot.contents.parts, snapshot.contents.of_kind("run")
    direct = {pair for dictionary in store.dictionaries for pair in dictionary.sizes}
    languages = sorted({language for pair in direct for language in pair})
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
        "links": {part.name: part.understood for part in snapshot.contents.of_kind("links")},
        "runs": {part.name: snapshot.reviewed_size(part, verdicts) for part in runs},
        "stale": {part.name: why for part in runs if (why := snapshot.stale(part))},
        "inferable": [
            {"languages": pair, "pivots": pivots, "direct": pair in direct}
            for pair in combinations(languages, 2)
            if (pivots := linking(direct, *pair))
        ],
    }


def _lines(report: dict[str, Any]) -> Iterator[str]:
    dictionaries = report["dictionaries"]
    yield f"Languages: {' '.join(report['languages']) or 'none'}"
    sizes = [(own["name"], pair, f"{size:,}") for own in dictionaries for pair, size in own["sizes"].items()]
    yield from _table(("Dictionary", "Languages", "Word pairs"), sizes)
    understood = [(own["name"], own["understood"]) for own in dictionaries if own["understood"]]
    yield from _table(("Dictionary", "Read as"), understood, right=False)
    skipped = [
        (own["name"], why, f"{count:,}") for own in dictionaries for why, count in own["skipped"].items()
    ]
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
    if not pairs:
        yield "\nNo pair can be inferred yet: that takes two dictionaries that share a language."


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], *, right: bool = True) -> Iterator[str]:
    """Yield a blank line and a table whose last column may be set right, or nothing if it has no row."""
    if rows:
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        yield ""
        for *cells, last in (header, *rows):
            yield "  ".join([*map(str.ljust, cells, widths), last.rjust(widths[-1] * right)])
