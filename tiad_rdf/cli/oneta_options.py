"""The flags that set up ONETA, for every command that scores."""

from typing import Any

import click

from tiad_rdf.cli.flags import Command

_OPTIONS: dict[str, dict[str, Any]] = {
    "solver": {
        "type": click.Choice(["exact", "frequent", "lsolve", "esa"], case_sensitive=False),
        "help": "How ONETA orthonormalises topics; esa does not. "
        "[default: exact for dictionary topics, frequent for a corpus]",
    },
    "kernel_size": {
        "type": click.IntRange(min=0),
        "metavar": "K",
        "help": "Topics that lsolve solves exactly, or words that frequent does.",
    },
    "weighting": {
        "type": click.Choice(["tfidf", "counts"], case_sensitive=False),
        "help": "How a word is weighted in a topic.",
    },
    "ridge": {
        "type": click.FloatRange(min=0),
        "metavar": "X",
        "help": "The solver's regularisation. The paper has 0.",
    },
    "alpha": {
        "type": click.FloatRange(min=0, min_open=True),
        "metavar": "X",
        "help": "ONETA's confidence is |cosine| to this power. [default: 0.3]",
    },
    "combine": {
        "type": click.Choice(["mean", "fallback", "strict"], case_sensitive=False),
        "help": "With a corpus: average its cosine with that of dictionary topics, use those only for "
        "words that it lacks, or never use them, as in the paper. [default: mean]",
    },
}

ONETA_SETTINGS = tuple(_OPTIONS)
"""The flags' parameter names, which are `Oneta`'s keyword arguments. A flag that is not given is None."""


def oneta_options(command: Command) -> Command:
    """Add ONETA's flags to a command."""
    for name, settings in reversed(_OPTIONS.items()):
        command = click.option(f"--{name.replace('_', '-')}", **settings)(command)
    return command
