"""tiad-rdf submit"""

import logging
from typing import Any

import click

from tiad_rdf.cli.options import scorer_from, scoring_options, source_options, store_from

_log = logging.getLogger(__name__)


@click.command()
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The folder for the six files.")
@scoring_options
@source_options
def submit(folder: str, pivots: tuple[str, ...], **options: Any) -> None:
    """Write the six files of a TIAD submission.

    They hold the dictionaries between English, French and Portuguese, in both directions.

    \b
    Example:
      tiad-rdf submit apertium-rdf/ --scorer ranker -o submission/
    """
    from tiad_rdf.files.outputs import check_folder
    from tiad_rdf.inference import submission

    scorer = scorer_from(options)
    check_folder(folder)
    store = store_from(options, None if scorer.whole_graph else submission.TIAD_LANGUAGES)
    files = submission.submit(store, folder, pivots=pivots, scorer=scorer, threshold=options["threshold"])
    _log.info("Wrote %s in %s.", ", ".join(path.name for path in files), folder)
