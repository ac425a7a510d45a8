"""Infer English-French from the bundled data, and show the translations of the commonest words."""

from collections import Counter, defaultdict
from pathlib import Path

from wordfreq import word_frequency

import tiad_rdf
from tiad_rdf import Result, Word

FOLDER = Path("demo")
FILES = ("en-fr.tsv", "en-fr.ttl", "en-fr.html")
PARTS_OF_SPEECH = ("noun", "verb", "adjective")
WORDS_OF_EACH = 3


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


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    print("Inferring English-French from the bundled dictionaries...", flush=True)
    result = tiad_rdf.infer(tiad_rdf.Store.from_sources(), source="en", target="fr")
    for name in FILES:
        result.write(FOLDER / name)

    translations = defaultdict(list)
    for row in result.above(0.5):
        translations[row.source].append(f"{row.target.form} {int(row.confidence * 100)}%")
    print("\nThe best translations of the commonest nouns, verbs and adjectives:\n")
    for word in commonest(result):
        print(f"{word.form:8}{word.pos:11}{', '.join(translations[word][:2])}")
    print(f"\nAll {len(result):,} translations are in {FOLDER}/, as {', '.join(FILES)}.")


if __name__ == "__main__":
    main()
