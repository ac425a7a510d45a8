"""Counting a corpus once, for later runs to reuse."""

import logging
from collections.abc import Iterable
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.files.outputs import check_writable
from tiad_rdf.model.normal import normal_language
from tiad_rdf.topics.corpora import find_corpora
from tiad_rdf.topics.fitted import SUFFIX, write_fitted

log = logging.getLogger(__name__)


def fit_topics(corpus: StrPath, output: StrPath, *, languages: Iterable[str] = ()) -> int:
    """Count the lemmas of one aligned corpus, save them as a `.topics` file and return the number of topics.

    `Oneta` takes that file in place of the corpus and gives the same scores, with any solver. By default
    every language is counted.
    """
    if Path(output).suffix.lower() != SUFFIX:
        raise TiadError(f"Cannot write fitted topics to {output}. End its name in {SUFFIX}.")
    check_writable(output)
    wanted = set(map(normal_language, [languages] if isinstance(languages, str) else languages))
    if len(wanted) == 1:
        raise TiadError("Topics need two languages or more. Give another, or none to count them all.")
    found = find_corpora([corpus])
    if len(found) > 1:
        raise TiadError(
            f"{corpus} holds {len(found)} corpora, such as {found[0].name} and {found[1].name}. "
            "Fit each into one folder, and give that folder as the corpus."
        )
    counted = found[0].counted(wanted or None)
    lacking = sorted(wanted.difference(counted.counts))
    if lacking or len(counted.counts) < 2:
        cause = f"no text in {' or '.join(lacking)}" if lacking else "fewer than two languages"
        raise TiadError(
            f"The corpus {corpus} has {cause}. Its languages: {', '.join(counted.languages) or 'none'}."
        )
    write_fitted(counted, output)
    sizes = ", ".join(f"{len(counts.lemmas):,} in {language}" for language, counts in counted.counts.items())
    log.info("%s", f"Fitted {len(counted.labels):,} topics. Lemmas: {sizes}.")
    return len(counted.labels)
