"""The flags that give the ranker evidence and labels, for every command that runs it."""

import click

from tiad_rdf.cli.flags import together

RANKER_SETTINGS = ("train_gold",)
"""The flags' parameter names, which are `Ranker`'s keyword arguments."""

ranker_options = together(
    click.option(
        "--train-gold",
        multiple=True,
        metavar="FILE",
        help="Also train the ranker on this trusted dictionary, or on a store's verdicts. Repeatable.",
    ),
)
