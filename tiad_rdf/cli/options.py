"""The arguments and flags that several commands share, and what they turn into."""

from typing import TYPE_CHECKING

import click

from tiad_rdf.cli.flags import Options, together
from tiad_rdf.cli.oneta_options import ONETA_SETTINGS, oneta_options
from tiad_rdf.cli.ranker_options import RANKER_SETTINGS, ranker_options

if TYPE_CHECKING:
    from tiad_rdf.scoring.protocol import Scorer

_SCORER_SETTINGS = {
    "oneta": ("corpus", *ONETA_SETTINGS),
    "otic": (),
    "ranker": ("corpus", *RANKER_SETTINGS, "precision"),
}
SCORER_NAMES = click.Choice(list(_SCORER_SETTINGS), case_sensitive=False)


pair_options = together(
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

scoring_options = together(
    pivot_option,
    scorer_option,
    corpus_option,
    ranker_options,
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
