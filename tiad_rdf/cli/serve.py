"""tiad-rdf serve"""

import math
from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli.options import option
from tiad_rdf.errors import needs_extra
from tiad_rdf.web.limits import Limits


@click.command(context_settings={"show_default": True})
@click.argument("store")
@option("--port N", "0 takes any free port.", type=click.IntRange(0, 65535), default=8000)
@option("--host ADDRESS", "0.0.0.0 lets other machines in.", default="127.0.0.1")
@option("--base-iri IRI", "The public address, if it is not the store's base IRI.")
@option("--review", "Let the pages accept and reject translations.")
@option("--reviewer NAME", "Publish verdicts under this name. Implies --review.", default="")
@option(
    "--timeout SECONDS",
    "Stop a query that runs for longer.",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=Limits.seconds,
)
@option(
    "--max-memory MB", "Stop a query that needs more.", type=click.IntRange(128), default=Limits.memory_mb
)
@option("--max-result MB", "Refuse a larger result.", type=click.IntRange(1), default=Limits.result_mb)
def serve(store: str, port: int, host: str, base_iri: str | None, reviewer: str, **options: Any) -> None:
    """Serve a store: SPARQL, IRIs that resolve, and pages to explore and review.

    \b
    Example:
      tiad-rdf load --store dictionaries
      tiad-rdf infer dictionaries --from en --to fr --save
      tiad-rdf serve dictionaries --review
    """
    from tiad_rdf.model.normal import normal_form
    from tiad_rdf.rdf.iris import normal_base

    if math.isnan(options["timeout"]):
        raise click.BadParameter("nan is not a number of seconds.", param_hint="--timeout")
    with needs_extra("web", "Serving"):
        from tiad_rdf.web import app
        from tiad_rdf.web.site import Settings

    base = normal_base(base_iri) if base_iri else None
    limits = Limits(options["timeout"], options["max_memory"], options["max_result"])
    settings = Settings(host, base, options["review"] or bool(reviewer), normal_form(reviewer), limits)
    with tiad_rdf.Store.open(store) as opened:
        app.run(opened, port, settings)
