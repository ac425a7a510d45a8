"""tiad-rdf remove"""

import logging

import click

_log = logging.getLogger(__name__)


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
    from tiad_rdf.open_store import Store

    _log.info("Removed %s.", Store.open(store).remove(name))
