"""tiad-rdf serve"""

import math
import os
import re
import secrets

import click

import tiad_rdf
from tiad_rdf.errors import TiadError, needs_extra
from tiad_rdf.web.limits import Limits

_TOKEN_VARIABLE = "TIAD_RDF_REVIEW_TOKEN"


@click.command(context_settings={"show_default": True})
@click.argument("store")
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port."
)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="0.0.0.0 lets other machines in.")
@click.option("--base-iri", metavar="IRI", help="The public address, if it is not the store's base IRI.")
@click.option("--review", is_flag=True, help="Print a link whose holders can accept and reject translations.")
@click.option(
    "--reviewer", metavar="NAME", default="", help="Publish verdicts under this name. Implies --review."
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=Limits.seconds,
    help="Stop a query that runs for longer.",
)
@click.option(
    "--max-memory",
    metavar="MB",
    type=click.IntRange(128),
    default=Limits.memory_mb,
    help="Stop a query that needs more.",
)
@click.option(
    "--max-result",
    metavar="MB",
    type=click.IntRange(1),
    default=Limits.result_mb,
    help="Refuse a larger result.",
)
def serve(
    *,
    store: str,
    port: int,
    host: str,
    base_iri: str | None,
    review: bool,
    reviewer: str,
    timeout: float,
    max_memory: int,
    max_result: int,
) -> None:
    """Serve a store: SPARQL, IRIs that resolve, and pages to explore and review.

    \b
    Example:
      tiad-rdf load --store dictionaries
      tiad-rdf infer dictionaries --from en --to fr --save
      tiad-rdf serve dictionaries --review
    """
    from tiad_rdf.model.normal import normal_form
    from tiad_rdf.rdf.iris import normal_base

    if math.isnan(timeout):
        raise click.BadParameter("nan is not a number of seconds.", param_hint="--timeout")
    with needs_extra("web", "Serving"):
        from tiad_rdf.web import app
        from tiad_rdf.web.site import Settings

    settings = Settings(
        host=host,
        base_iri=normal_base(base_iri) if base_iri else None,
        review=review or bool(reviewer),
        reviewer=normal_form(reviewer),
        limits=Limits(timeout, max_memory, max_result),
        token=_token(),
    )
    with tiad_rdf.Store.open(store) as opened:
        app.run(opened, port, settings)


def _token() -> str:
    """Return the reviewers' token: the operator's, which outlives a restart, or else a new one."""
    token = os.environ.get(_TOKEN_VARIABLE) or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,}", token):
        raise TiadError(
            f"{_TOKEN_VARIABLE} must be at least 16 ASCII letters, digits, hyphens or underscores."
        )
    return token
