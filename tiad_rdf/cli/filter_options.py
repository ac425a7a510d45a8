"""The flags that cut an inferred dictionary down, for every command that infers one."""

from typing import Any

import click

from tiad_rdf.cli.flags import Options, together

FILTER_SETTINGS = ("top", "pos", "words", "require_path")
"""The flags' parameter names, which are keyword arguments of `infer`."""

filter_options = together(
    click.option(
        "--top", type=click.IntRange(min=1), metavar="N", help="Keep each source word's best N translations."
    ),
    click.option("--pos", multiple=True, metavar="NAME", help="Keep only this part of speech. Repeatable."),
    click.option("--words", metavar="FILE", help="Keep only the source words in this file, one a line."),
    click.option(
        "--require-path", is_flag=True, help="Keep only the pairs that a path of pivot words joins."
    ),
)


def filters_from(options: Options) -> dict[str, Any]:
    """Return the filters as keyword arguments, having checked them before any long work."""
    from tiad_rdf.inference.filters import Filters

    settings = {name: options[name] for name in FILTER_SETTINGS}
    # The words as they were read, since a pipe cannot be read twice.
    return settings | {"words": Filters.given(**settings).words}
