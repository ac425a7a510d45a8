"""The commands that prepare a corpus: corpus and fit."""

from typing import Any

import click

import tiad_rdf
from tiad_rdf.cli.options import worker_options


@click.command()
@click.argument("dumps", nargs=-1, required=True, metavar="DUMP...")
@click.option("-o", "--output", metavar="FILE", required=True, help="The .jsonl or .jsonl.gz file to write.")
@click.option(
    "--links",
    metavar="FILE",
    multiple=True,
    help="A langlinks or wb_items_per_site table, if it is not among the dumps. Repeatable.",
)
@click.option("--leads-only", is_flag=True, help="Keep only the text before each article's first heading.")
@click.option(
    "--min-words", metavar="N", type=click.IntRange(min=1), default=1, help="Drop texts with fewer words."
)
@click.option(
    "--max-topics",
    metavar="N",
    type=click.IntRange(min=1),
    help="Keep the topics with the most languages, then the longest texts.",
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
@click.option("-o", "--output", metavar="FILE", required=True, help="The .topics file to write.")
@click.option(
    "--language", "languages", metavar="LANG", multiple=True, help="Count only these languages. Repeatable."
)
def fit(corpus: str, output: str, languages: tuple[str, ...]) -> None:
    """Count a corpus once, so that later runs skip its text.

    Give the file to --corpus in place of CORPUS. The scores are the same, with any solver.

    \b
    Example:
      tiad-rdf fit wikipedia.jsonl.gz -o wikipedia.topics
    """
    tiad_rdf.fit_topics(corpus, output, languages=languages)
