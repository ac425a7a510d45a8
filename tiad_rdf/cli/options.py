"""The arguments and flags that several commands share, and what they turn into."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.oneta_options import ONETA_SETTINGS, Command, oneta_options

if TYPE_CHECKING:
    from tiad_rdf.scoring.protocol import Scorer
    from tiad_rdf.store.handle import Store

Options = Mapping[str, Any]
"""The values of a command's flags, by parameter name."""

_SCORER_SETTINGS = {
    "oneta": ("corpus", *ONETA_SETTINGS),
    "otic": (),
    "ranker": ("corpus", "train_gold", "precision"),
}
SCORER_NAMES = click.Choice(list(_SCORER_SETTINGS), case_sensitive=False)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


source_options = _together(
    click.argument("sources", nargs=-1, metavar="[SOURCE]..."),
    click.option(
        "--endpoint", "endpoints", multiple=True, metavar="URL", help="Also read this SPARQL endpoint."
    ),
    click.option(
        "--graph", "graphs", multiple=True, metavar="IRI", help="Read only this graph of the endpoint."
    ),
    click.option(
        "--endpoint-timeout",
        type=click.FloatRange(0, min_open=True),
        default=300,
        show_default=True,
        metavar="SECONDS",
        help="The limit for one request to the endpoint.",
    ),
    click.option("--languages", nargs=2, metavar="LANG LANG", help="The languages of tables that name none."),
)
"""What `store_from` reads."""

pair_options = _together(
    click.option("--from", "source", required=True, metavar="LANG", help="The source language, such as en."),
    click.option("--to", "target", required=True, metavar="LANG", help="The target language, such as fr."),
)

pivot_option = click.option(
    "--pivot",
    "pivots",
    multiple=True,
    metavar="LANG",
    help="Find candidates through this language. Repeatable. [default: es and ca; for the ranker, all]",
)

scorer_option = click.option(
    "--scorer",
    type=SCORER_NAMES,
    default="oneta",
    show_default=True,
    help="What gives the confidence. The ranker is the most accurate, and otic is TIAD's baseline.",
)

corpus_option = click.option(
    "--corpus",
    multiple=True,
    metavar="PATH",
    help="Take topics from this aligned corpus: a file, a folder or fitted topics. Repeatable.",
)

train_gold_option = click.option(
    "--train-gold",
    multiple=True,
    metavar="FILE",
    help="Also train the ranker on this trusted dictionary, or on a store's verdicts. Repeatable.",
)

scoring_options = _together(
    pivot_option,
    scorer_option,
    corpus_option,
    train_gold_option,
    click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        metavar="X",
        help="Drop translations with a lower confidence. [default: the scorer's]",
    ),
    click.option(
        "--precision",
        type=click.FloatRange(0, 1, min_open=True),
        metavar="X",
        help="With the ranker, give the largest dictionary expected to reach this precision.",
    ),
    oneta_options,
)
"""What `scorer_from` reads, with `pivots` and `threshold`."""


def places_from(options: Options) -> list[Any]:
    """Return the files and endpoints that the user named."""
    if options["graphs"] and not options["endpoints"]:
        raise click.UsageError("--graph names a graph of an endpoint. Give --endpoint too.")
    if not options["endpoints"]:
        return list(options["sources"])
    from tiad_rdf.sources.endpoint.reader import Endpoint

    settings = {"graphs": options["graphs"], "timeout": options["endpoint_timeout"]}
    return [*options["sources"], *(Endpoint(url, **settings) for url in options["endpoints"])]


def store_from(options: Options, touching: Iterable[str] | None = None) -> "Store":
    """Open the store that the user named, or read the sources into a temporary one."""
    from tiad_rdf.store.handle import Store

    return Store.from_sources(*places_from(options), languages=options["languages"], touching=touching)


def scorer_from(options: Options) -> "Scorer":
    """Make the scorer that the flags ask for. A flag that it would ignore is an error."""
    from tiad_rdf.scoring.named import scorer_for

    name = options["scorer"]
    known = {setting for settings in _SCORER_SETTINGS.values() for setting in settings}
    given = {setting: options[setting] for setting in sorted(known) if options.get(setting) not in (None, ())}
    for setting in given:
        if setting not in _SCORER_SETTINGS[name]:
            takers = " or ".join(
                scorer for scorer, settings in _SCORER_SETTINGS.items() if setting in settings
            )
            raise click.UsageError(
                f"--{setting.replace('_', '-')} does not apply to {name}. Use --scorer {takers}."
            )
    if "precision" in given and options.get("threshold") is not None:
        raise click.UsageError("--precision chooses the threshold, so give only one of the two.")
    return scorer_for(name, **given)
