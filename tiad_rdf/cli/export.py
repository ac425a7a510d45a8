"""tiad-rdf export"""

import click


@click.command()
@click.argument("store")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help=".nq or .trig, which `load` restores the store from, or .nt or .ttl for the plain graph.",
)
def export(store: str, output: str) -> None:
    """Write a whole store as one RDF file.

    \b
    Example:
      tiad-rdf export apertium.store -o backup.nq.gz
    """
    from tiad_rdf.open_store import Store

    Store.open(store).export(output)
