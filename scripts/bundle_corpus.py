"""Make data/corpus/: the lemma counts of seven corpora, from their text under $TIAD_RDF_DATA/corpus."""

import os
import zipfile
from pathlib import Path

import numpy as np

from tiad_rdf.runtime.resources import CORPUS
from tiad_rdf.topics.corpora import find_corpora
from tiad_rdf.topics.counts import CountedCorpus, Counts
from tiad_rdf.topics.fitted import write_fitted

NAMES = ("cataclysm", "flores", "ntrex", "pud", "tatoeba", "tico19", "wikipedia-vital")


def commonest_first(counts: Counts) -> Counts:
    """Renumber the lemmas by how many topics hold them, since small numbers compress well."""
    order = np.argsort(-np.bincount(counts.matrix.indices, minlength=len(counts.lemmas)), kind="stable")
    return Counts([counts.lemmas[at] for at in order], counts.matrix[:, order].sorted_indices())


if __name__ == "__main__":
    CORPUS.mkdir(exist_ok=True)
    for name in NAMES:
        (corpus,) = find_corpora([Path(os.environ["TIAD_RDF_DATA"], "corpus", f"{name}.jsonl.gz")])
        whole = corpus.counted()
        counts = {language: commonest_first(unsorted) for language, unsorted in whole.counts.items()}
        path = CORPUS / f"{name}.topics"
        write_fitted(CountedCorpus(name, whole.labels, whole.languages, counts), path, zipfile.ZIP_DEFLATED)
        print(
            f"{path.name}: {len(whole.labels):,} topics in {', '.join(counts)}, {path.stat().st_size:,} bytes"
        )
