"""The arguments and flags that several commands share, and what they turn into."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import tiad_rdf
from tiad_rdf.runtime.wording import counted
from tiad_rdf.scoring import named

if TYPE_CHECKING:
    from tiad_rdf.model.words import Word
    from tiad_rdf.open_store import Store
    from tiad_rdf.scoring.protocol import Scorer


Command = TypeVar("Command", bound=Callable[..., Any])

_POSITIVE = click.FloatRange(0, min_open=True)
Options = Mapping[str, Any]
"""The values of a command's flags, by parameter name."""


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Return one decorator that adds several flags, in this order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


source_options = together(
    click.argument("sources", nargs=-1, metavar="[SOURCE]..."),
    click.option(
        "--endpoint",
        "endpoints",
        metavar="URL",
        multiple=True,
        help="Also read this SPARQL endpoint. Repeatable.",
    ),
    click.option(
        "--graph",
        "graphs",
        metavar="IRI",
        multiple=True,
        help="Read only this graph of the endpoint. Repeatable.",
    ),
    click.option(
        "--endpoint-timeout",
        metavar="SECONDS",
        type=_POSITIVE,
        default=300,
        show_default=True,
        help="The limit for one request to the endpoint.",
    ),
    click.option(
        "--languages",
        metavar="LANG LANG",
        nargs=2,
        help="The languages of sources that name none, or two of a source's many.",
    ),
    click.option(
        "--columns", metavar="ROLE,...", help="What each column of a table holds, such as en,-,es,pos."
    ),
    click.option(
        "--split/--no-split",
        default=None,
        help="Find the words in each gloss, or take each cell as one word. [default: split free text]",
    ),
    click.option(
        "--bundled/--no-bundled",
        default=None,
        help="Always or never add the bundled dictionaries. [default: where nothing else will do]",
    ),
    click.option(
        "--inventory/--no-inventory",
        default=None,
        help="Always or never use the sense inventory. [default: where the sources do not connect]",
    ),
)
"""What `store_from` reads."""

READ_SETTINGS = ("languages", "columns", "split", "bundled", "inventory")
"""The flags that are keyword arguments of `load` and `Store.from_sources`."""


def places_from(options: Options) -> list[Any]:
    """Return the files and endpoints that the user named."""
    if options["graphs"] and not options["endpoints"]:
        raise click.UsageError("--graph names a graph of an endpoint. Give --endpoint too.")

    settings = {"graphs": options["graphs"], "timeout": options["endpoint_timeout"]}
    return [*options["sources"], *(tiad_rdf.Endpoint(url, **settings) for url in options["endpoints"])]


def store_from(options: Options, touching: Iterable[str] | None = None) -> "Store":
    """Open the store that the user named, or read the sources into a temporary one."""
    return tiad_rdf.Store.from_sources(
        *places_from(options),
        **picked(options, *READ_SETTINGS),
        touching=touching,
        headwords=options.get("headwords"),
    )


def store_for(options: Options, source: str, target: str, touching: Iterable[str] | None = None) -> "Store":
    """Return the sources of one run. With none named, Apertium's are read only for two of its languages."""
    from tiad_rdf.inference.grounds import is_apertium_pair
    from tiad_rdf.open_store import Wishes, empty_store

    wishes = Wishes(options["bundled"], options["inventory"])
    may_do_without = not places_from(options) and not wishes.bundled and wishes.inventory is not False
    if may_do_without and (wishes.bundled is False or not is_apertium_pair(source, target)):
        return empty_store(wishes)
    return store_from({**options, "headwords": source}, touching)


headwords_option = click.option(
    "--from", "headwords", metavar="LANG", help="The headwords' language, for a file that does not say."
)

llm_options = together(
    click.option(
        "--llm",
        metavar="URL",
        help="Also ask a language model, on a server with OpenAI's chat protocol. It is sent the glosses, "
        "and never the headwords. Any key goes in OPENAI_API_KEY.",
    ),
    click.option("--llm-model", metavar="NAME", help="The model on that server."),
)


def picked(options: Options, *names: str) -> dict[str, Any]:
    """Return some flags as keyword arguments."""
    return {name: options[name] for name in names}


filter_options = together(
    click.option(
        "--top",
        metavar="N",
        type=click.IntRange(min=1),
        help="Keep each sense's or word's best N translations.",
    ),
    click.option("--pos", metavar="NAME", multiple=True, help="Keep only this part of speech. Repeatable."),
    click.option("--words", metavar="FILE", help="Keep only the source words in this file, one a line."),
    click.option(
        "--require-path", is_flag=True, help="Keep only the pairs that a path of pivot words joins."
    ),
)


def filters_from(options: Options) -> dict[str, Any]:
    """Return the filters as keyword arguments, having checked them before any long work."""
    from tiad_rdf.inference.filters import Filters

    settings = picked(options, "top", "pos", "words", "require_path")
    # The words as they were read, since a pipe cannot be read twice.
    return settings | {"words": Filters.given(**settings).words}


missing_option = click.option(
    "--missing",
    metavar="FILE",
    help="List the words that got no translation here, commonest first, with reasons.",
)


def check_outputs(*paths: str | None) -> None:
    """Refuse files that cannot be written. Call it again once it is known which files were read."""
    from tiad_rdf.files.outputs import check_writable

    given = [Path(path) for path in paths if path]
    if len({path.resolve() for path in given}) < len(given):
        raise click.UsageError("Two outputs name the same file. Give each its own.")
    for path in given:
        check_writable(path)


def report_missing(done: int, missing: Collection[tuple["Word", str]], noun: str, path: str | None) -> str:
    """Write the list of what got no translation, if it was asked for. Return a sentence on the share."""
    from tiad_rdf.inference.missing import write_missing

    if path:
        write_missing(missing, path)
    total = done + len(missing)
    sentence = f"{done:,} of {counted(total, noun)} ({done * 100 // max(total, 1)}%) got a translation."
    return f"{sentence} {path or '--missing FILE'} lists the rest." if missing else sentence


oneta_options = together(
    click.option(
        "--solver",
        type=click.Choice(["exact", "frequent", "lsolve", "esa"], case_sensitive=False),
        help="How ONETA orthonormalises topics; esa does not. [default: exact; for a corpus, frequent]",
    ),
    click.option(
        "--kernel-size",
        metavar="K",
        type=click.IntRange(0),
        help="Topics that lsolve solves, or words that frequent does.",
    ),
    click.option(
        "--weighting",
        type=click.Choice(["tfidf", "counts"], case_sensitive=False),
        help="A word's weight in a topic.",
    ),
    click.option(
        "--ridge", metavar="X", type=click.FloatRange(0), help="The regularisation. The paper has 0."
    ),
    click.option(
        "--alpha",
        metavar="X",
        type=_POSITIVE,
        help="ONETA's confidence is |cosine| to this power. [default: 0.3]",
    ),
    click.option(
        "--combine",
        type=click.Choice(["mean", "fallback", "strict"], case_sensitive=False),
        help="With a corpus: average its cosine with that of dictionary topics, use those only for "
        "words that it lacks, or never use them, as in the paper. [default: mean]",
    ),
)
ONETA_SETTINGS = ("solver", "kernel_size", "weighting", "ridge", "alpha", "combine")
"""The flags' parameter names, which are `Oneta`'s keyword arguments. A flag that is not given is None."""


EVIDENCE_SETTINGS = ("train_gold", "frequencies", "encoder", "evidence")
RANKER_SETTINGS = (*EVIDENCE_SETTINGS, "export_features")
"""The flags' parameter names, which are `Ranker`'s keyword arguments."""

evidence_options = together(
    click.option(
        "--train-gold",
        metavar="FILE",
        multiple=True,
        help="Also train the ranker on this trusted dictionary, or on a store's verdicts. Repeatable.",
    ),
    click.option(
        "--frequencies",
        metavar="FILE",
        multiple=True,
        help="Give the ranker word counts, in a table named after its language, such as eu.tsv. Repeatable.",
    ),
    click.option(
        "--encoder",
        metavar="MODEL",
        help="Give the ranker a multilingual encoder: a folder, or a name to download from the Hugging Face "
        "hub, such as sentence-transformers/LaBSE.",
    ),
    click.option(
        "--evidence",
        metavar="FILE",
        multiple=True,
        help="Weigh the suggestions in a table of gloss and translation, such as mt.en-fr.tsv. Repeatable.",
    ),
)

ranker_options = together(
    evidence_options,
    click.option(
        "--export-features",
        metavar="DIR",
        help="Also write the ranker's table of evidence, as DIR/en-fr.features.csv.gz.",
    ),
)


SCORER_SETTINGS = ("corpus", "no_corpus", *RANKER_SETTINGS, "precision", *ONETA_SETTINGS)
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
    click.option("--from", "source", metavar="LANG", required=True, help="The source language, such as en."),
    click.option("--to", "target", metavar="LANG", required=True, help="The target language, such as fr."),
)

pivot_option = click.option(
    "--pivot",
    "pivots",
    metavar="LANG",
    multiple=True,
    help="Find candidates through this language. Repeatable. [default: all; for ONETA, es and ca]",
)

worker_options = together(
    click.option(
        "--workers", metavar="N", type=click.IntRange(min=1), help="Processes. [default: one a core]"
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster."),
)

corpus_option = together(
    click.option(
        "--corpus",
        metavar="PATH",
        multiple=True,
        help="An aligned corpus: a file, a folder, fitted topics, or `bundled`. Repeatable.",
    ),
    click.option("--no-corpus", is_flag=True, help="Do not give the ranker the bundled corpus."),
)

scoring_options = together(
    pivot_option,
    click.option(
        "--scorer",
        type=SCORER_NAMES,
        default=named.DEFAULT_SCORER,
        show_default=True,
        help="What gives the confidence. ONETA's own options imply oneta. otic is TIAD's baseline.",
    ),
    corpus_option,
    ranker_options,
    click.option(
        "--threshold",
        metavar="X",
        type=click.FloatRange(0, 1),
        help="Drop translations with a lower confidence. [default: the scorer's]",
    ),
    click.option(
        "--precision",
        metavar="X",
        type=click.FloatRange(0, 1, min_open=True),
        help="With the ranker, give the largest dictionary expected to reach this precision.",
    ),
    oneta_options,
)
"""What `scorer_from` reads, with `pivots` and `threshold`."""


def scorer_from(options: Options) -> "Scorer":
    """Make the scorer that the flags ask for."""
    is_implied = not was_given("scorer") and any(options.get(name) is not None for name in ONETA_SETTINGS)
    return scorers_from(["oneta" if is_implied else options["scorer"]], options)[0]


def scorers_from(names: Sequence[str], options: Options) -> list["Scorer"]:
    """Make some scorers, each with the flags that it takes. A flag that all would ignore is an error."""
    given = {}
    for setting in SCORER_SETTINGS:
        value = options.get(setting)
        if value not in (None, ()) and value is not False:
            given[setting] = value
    if "no_corpus" in given and "bundled" in given.get("corpus", ()):
        raise click.UsageError("--no-corpus leaves out the bundled corpus, so do not name that too.")
    if "precision" in given and options.get("threshold") is not None:
        raise click.UsageError("--precision chooses the threshold, so give only one of the two.")

    settings_of = {name: named.settings_of(name) for name in names}
    for setting in given.keys() - {"no_corpus"}:
        if not any(setting in settings for settings in settings_of.values()):
            flag = f"--{setting.replace('_', '-')}"
            takers = " or ".join(name for name in named.BUILT_IN if setting in named.settings_of(name))
            raise click.UsageError(f"{flag} does not apply to {' or '.join(names)}. Use --scorer {takers}.")
    scorers = []
    for name, settings in settings_of.items():
        arguments = {setting: value for setting, value in given.items() if setting in settings}
        scorers.append(named.scorer_for(name, **arguments))
    return scorers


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
