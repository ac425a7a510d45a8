"""The commands that prepare a corpus: corpus and fit."""

from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli.options import option, worker_options


@click.command()
@click.argument("dumps", nargs=-1, required=True, metavar="DUMP...")
@option("-o --output FILE", "The .jsonl or .jsonl.gz file to write.", required=True)
@option("--links FILE...", "A langlinks or wb_items_per_site table, if it is not among the dumps.")
@option("--leads-only", "Keep only the text before each article's first heading.")
@option("--min-words N", "Drop texts with fewer words.", type=click.IntRange(min=1), default=1)
@option(
    "--max-topics N",
    "Keep the topics with the most languages, then the longest texts.",
    type=click.IntRange(min=1),
)
@worker_options
def corpus(**options: Any) -> None:
    """Build an aligned corpus from Wikipedia dumps.

    Each DUMP is a file or a folder. CirrusSearch dumps align themselves; MediaWiki XML dumps need a table of
    links. After an interruption, run the same command again to resume.

    \b
    Example:
      tiad-rdf corpus enwiki/ frwiki/ --links frwiki-latest-langlinks.sql.gz -o wikipedia.jsonl.gz
    """
    tiad_rdf.build_corpus(**options)


@click.command()
@click.argument("corpus")
@option("-o --output FILE", "The .topics file to write.", required=True)
@option("--language LANG...", "Count only these languages.", name="languages")
def fit(corpus: str, output: str, languages: tuple[str, ...]) -> None:
    """Count a corpus once, so that later runs skip its text.

    Give the file to --corpus in place of CORPUS. The scores are the same, with any solver.

    \b
    Example:
      tiad-rdf fit wikipedia.jsonl.gz -o wikipedia.topics
    """
    tiad_rdf.fit_topics(corpus, output, languages=languages)
