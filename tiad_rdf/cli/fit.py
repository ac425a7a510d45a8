"""tiad-rdf fit"""

import click


@click.command()
@click.argument("corpus")
@click.option("-o", "--output", required=True, metavar="FILE", help="The .topics file to write.")
@click.option(
    "--language", "languages", multiple=True, metavar="LANG", help="Count only these languages. Repeatable."
)
def fit(corpus: str, output: str, languages: tuple[str, ...]) -> None:
    """Count a corpus once, so that later runs skip its text.

    Give the file to --corpus in place of CORPUS. The scores are the same, with any solver.

    \b
    Example:
      tiad-rdf fit wikipedia.jsonl.gz -o wikipedia.topics
    """
    from tiad_rdf.topics.corpora import fit_topics

    fit_topics(corpus, output, languages=languages)
