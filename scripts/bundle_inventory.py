"""Make data/inventory/ from Wiktionary's translation tables, wordnets, and dictionaries into English.

    python scripts/bundle_inventory.py "$TIAD_RDF_DATA/world" /usr/share/wordnet

data/inventory/README.md names the sources. The same sources always give the same bytes.
"""

import argparse
import hashlib
import json
from itertools import groupby
from pathlib import Path

import numpy as np
from inventory_sources.likeness import count_languages, find_broader, find_neighbours
from inventory_sources.reading import ConceptRecord, read_sources
from inventory_sources.usage import KNOWN_USAGE, WordUsage, concept_sexes, offensive_concepts
from scipy import sparse

from tiad_rdf.inventory.arrays import Array, from_lines, save_arrays
from tiad_rdf.inventory.concepts import LIKENESS_STEPS, PARTS_OF_SPEECH
from tiad_rdf.inventory.lexicon import Lexicon, Mark
from tiad_rdf.runtime.resources import INVENTORY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("world", type=Path, help="the folder that holds wiktionary/, wordnets/ and glosses/")
    parser.add_argument("wordnet", type=Path, help="the folder of WordNet 3.0's data.noun and index.noun")
    arguments = parser.parse_args()
    sources = read_sources(arguments.world, arguments.wordnet)
    lexicons = {language: Lexicon.from_links(links) for language, links in sorted(sources.links.items())}
    write_lexicons(lexicons)
    write_concepts(sources.concepts, sources.synsets, lexicons)
    write_contents(lexicons)


def write_lexicons(lexicons: dict[str, Lexicon]) -> None:
    (INVENTORY / "words").mkdir(parents=True, exist_ok=True)
    for language, lexicon in lexicons.items():
        lexicon.save(INVENTORY / "words" / f"{language}.npz")


def write_concepts(
    concepts: list[ConceptRecord], synsets: dict[str, int], lexicons: dict[str, Lexicon]
) -> None:
    """Write concepts.npz, and usage.tsv, which follows from the concepts."""
    # Chinese has one vote, though it is stored in two scripts.
    voters = {language: lexicon for language, lexicon in lexicons.items() if language != "zh-Hant"}
    neighbours = find_neighbours(voters, concepts)
    sexes = concept_sexes(concepts, neighbours)
    is_offensive = offensive_concepts(concepts, voters, neighbours)
    marks = np.array([concept.marks for concept in concepts], np.uint8)
    marks[is_offensive] |= np.uint8(Mark.OFFENSIVE)
    facts = {
        "kind": np.array([concept.kind for concept in concepts], np.uint8),
        "pos": np.array([PARTS_OF_SPEECH.index(concept.pos) for concept in concepts], np.uint8),
        "languages": count_languages(voters, len(concepts)),
        "marks": marks,
        "broader": find_broader(concepts, synsets, neighbours),
    }
    near = neighbour_arrays(neighbours, sexes, is_offensive)
    save_arrays(INVENTORY / "concepts.npz", facts | near | text_arrays(concepts))
    lines = ["language\tword\tpos\tusage"]
    for language, lexicon in lexicons.items():
        usage = WordUsage(lexicon, language, facts)
        rows = [*usage.offences(neighbours.tocsr()), *usage.sexes(sexes)]
        lines += ("\t".join((language, *row)) for row in rows)
    for (language, name), words in KNOWN_USAGE.items():
        if language not in lexicons:
            lines += (f"{language}\t{word}\t\t{name}" for word in words)
    (INVENTORY / "usage.tsv").write_text("\n".join(lines) + "\n", "utf-8")


def neighbour_arrays(neighbours: sparse.coo_array, sexes: Array, is_offensive: Array) -> dict[str, Array]:
    """Return the neighbours as `Concepts` reads them.

    None leads to the other sex, or to an offensive concept.
    """
    one, other = neighbours.row, neighbours.col
    kept = (sexes[one] * sexes[other] >= 0) & (is_offensive[one] | ~is_offensive[other])
    matrix = sparse.csr_array((neighbours.data[kept], (one[kept], other[kept])), neighbours.shape)
    matrix.sort_indices()
    ordered = matrix.tocoo()
    return {
        "neighbour_counts": np.diff(matrix.indptr).astype(np.uint8),
        "neighbour_steps": (ordered.col - ordered.row).astype(np.int32),
        "neighbour_likeness": np.round(ordered.data * LIKENESS_STEPS).astype(np.uint8),
    }


def text_arrays(concepts: list[ConceptRecord]) -> dict[str, Array]:
    texts = {
        source: ["\t".join(concept.wording) for concept in group]
        for source, group in groupby(concepts, key=lambda concept: concept.source)
    }
    arrays = {f"text_{number}": from_lines(lines) for number, lines in enumerate(texts.values())}
    sizes = np.array([len(lines) for lines in texts.values()], np.int32)
    return arrays | {"sources": from_lines(texts), "source_sizes": sizes}


def write_contents(lexicons: dict[str, Lexicon]) -> None:
    digest = hashlib.sha256()
    for path in sorted([*INVENTORY.rglob("*.npz"), INVENTORY / "usage.tsv"]):
        digest.update(path.read_bytes())
    sizes = {language: int(lexicon.is_word.sum()) for language, lexicon in lexicons.items()}
    contents = {"digest": digest.hexdigest(), "languages": sizes}
    (INVENTORY / "contents.json").write_text(json.dumps(contents, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
