"""The arguments and flags that several commands share, and what they turn into."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.cli.flags import Options, together
from tiad_rdf.cli.oneta_options import ONETA_SETTINGS, oneta_options
from tiad_rdf.cli.ranker_options import RANKER_SETTINGS, ranker_options
from tiad_rdf.scoring import named

if TYPE_CHECKING:
    from tiad_rdf.scoring.protocol import Scorer

_log = logging.getLogger(__name__)

SCORER_SETTINGS = ("corpus", *RANKER_SETTINGS, "precision", *ONETA_SETTINGS)
"""The flags that go to whichever scorer has a parameter of the same name."""


class _ScorerName(click.types.StringParamType):
    """A choice among the scorers, which looks for other packages' only when it must."""

    name = "scorer"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(named.scorer_table())}]"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        names = named.BUILT_IN if value in named.BUILT_IN else named.scorer_table()
        return click.Choice(list(names), case_sensitive=False).convert(value, param, ctx)


SCORER_NAMES = _ScorerName()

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
    default=named.DEFAULT_SCORER,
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
    """Make the scorer that the flags ask for."""
    return scorers_from([options["scorer"]], options)[0]


def scorers_from(names: Sequence[str], options: Options) -> list["Scorer"]:
    """Make some scorers, each with the flags that it takes. A flag that all would ignore is an error."""
    values = {setting: options.get(setting) for setting in SCORER_SETTINGS}
    given = {s: value for s, value in values.items() if value not in (None, ()) and value is not False}
    taken = {name: named.settings_of(name) for name in names}
    for setting in given:
        if not any(setting in settings for settings in taken.values()):
            takers = " or ".join(name for name in named.BUILT_IN if setting in named.settings_of(name))
            raise click.UsageError(
                f"--{setting.replace('_', '-')} does not apply to {' or '.join(names)}. "
                f"Use --scorer {takers}."
            )
    if "precision" in given and options.get("threshold") is not None:
        raise click.UsageError("--precision chooses the threshold, so give only one of the two.")
    return [named.scorer_for(name, **{s: given[s] for s in taken[name] & given.keys()}) for name in taken]


def check_saving(options: Options) -> None:
    """Refuse --save now if there is no store to save into."""
    from tiad_rdf.store.manifest import is_store

    sources = options["sources"]
    if options["endpoints"] or len(sources) != 1 or not is_store(Path(sources[0])):
        raise click.UsageError("--save needs a store as the only SOURCE. Make one: tiad-rdf load --store DIR")


def was_given(parameter: str) -> bool:
    """Tell whether the user gave a flag of the running command, even with its default value."""
    source = click.get_current_context().get_parameter_source(parameter)
    return source not in (None, click.core.ParameterSource.DEFAULT)


def recommend_ranker() -> None:
    """Say that there is a better scorer, unless the user has chosen one."""
    if not was_given("scorer"):
        _log.info(
            "These scores are ONETA's, the default. --scorer ranker is more accurate, and takes longer."
        )
