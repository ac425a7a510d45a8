"""Infer English-French from the bundled data, and show two scorers' first choices for common words."""

from collections import Counter
from pathlib import Path

from wordfreq import word_frequency

import tiad_rdf
from tiad_rdf import Result, Word

FOLDER = Path("demo")
PARTS_OF_SPEECH = ("noun", "verb", "adjective")
WORDS_OF_EACH = 4


def commonest(result: Result) -> list[Word]:
    """Return the most frequent words of each part of speech. A form counts as what most of its paths say."""
    paths = Counter[Word]()
    for row in result:
        paths[row.source] += len(row.paths)
    usual = {
        word.form: word
        for word, _ in reversed(paths.most_common())
        if word.form.isalpha() and word.form.islower()
    }
    ranked = sorted(usual.values(), key=lambda word: (-word_frequency(word.form, "en"), word))
    return [word for pos in PARTS_OF_SPEECH for word in [w for w in ranked if w.pos == pos][:WORDS_OF_EACH]]


def first_choices(result: Result) -> dict[Word, str]:
    return {row.source: row.target.form for row in reversed(result.translations)}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    print(
        "Inferring English-French from the bundled dictionaries, with ONETA and with the ranker...",
        flush=True,
    )
    store = tiad_rdf.Store.from_sources()
    oneta, ranker = (
        tiad_rdf.infer(store, source="en", target="fr", scorer=name) for name in ("oneta", "ranker")
    )
    oneta.write(FOLDER / "en-fr.tsv")
    oneta.write(FOLDER / "en-fr.ttl")
    ranker.write(FOLDER / "en-fr-ranker.tsv")

    choices = first_choices(oneta), first_choices(ranker)
    rows = [(word.form, word.pos, *(own.get(word, "-") for own in choices)) for word in commonest(oneta)]
    print("\nThe first choices for the commonest nouns, verbs and adjectives:\n")
    for row in [("English", "", "ONETA", "Ranker"), *rows]:
        print("{:10}{:11}{:18}{}".format(*row))
    print(f"\nONETA's {len(oneta):,} translations are in {FOLDER}/en-fr.tsv and {FOLDER}/en-fr.ttl.")
    print(f"The ranker's {len(ranker):,} are in {FOLDER}/en-fr-ranker.tsv.")


if __name__ == "__main__":
    main()
