"""The arguments and flags that name sources, and the store that they turn into."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.flags import Options, together

if TYPE_CHECKING:
    from tiad_rdf.store.handle import Store

source_options = together(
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
    click.option(
        "--languages",
        nargs=2,
        metavar="LANG LANG",
        help="The languages of sources that name none, or two of a source's many.",
    ),
    click.option(
        "--columns", metavar="ROLE,...", help="What each column of a table holds, such as en,-,es,pos."
    ),
    click.option("--split", is_flag=True, help="Divide the cells that list several translations."),
)
"""What `store_from` reads."""

READ_SETTINGS = ("languages", "columns", "split")
"""The flags that are keyword arguments of `load` and `Store.from_sources`."""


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

    settings = {name: options[name] for name in READ_SETTINGS}
    return Store.from_sources(*places_from(options), **settings, touching=touching)
