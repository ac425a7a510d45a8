"""Measure the figures of docs/serving.md for the search: how often a misspelt word is among the first three.

Usage: TIAD_RDF_DATA=FOLDER python benchmarks/spelling.py [STORE]

Without a store, it loads the bundled dictionaries and saves en-fr. Each everyday word gets one seeded slip:
a letter is lost, added, replaced, or swapped with the next. A missed target fails.
"""

import random
import string
import sys
import tempfile
import time
from pathlib import Path

from measure import real_data, table_row, tiad

import tiad_rdf
from tiad_rdf.model.tokens import inflected_forms
from tiad_rdf.model.typed import fold
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.web.limits import Limits
from tiad_rdf.web.pages.matching import matches, stop_loading
from tiad_rdf.web.site import Settings, Site

WORDS = 500
SHORTEST = 4
TARGET = 0.95


def with_a_slip(word: str, chance: random.Random) -> str:
    place, letter = chance.randrange(len(word)), chance.choice(string.ascii_lowercase)
    before, here, after = word[:place], word[place], word[place + 1 :]
    lost, added, replaced = before + after, before + letter + here + after, before + letter + after
    swapped = before + after[:1] + here + after[1:]
    return chance.choice([lost, added, replaced, swapped])


def misspellings(site: Site, words: list[str], language: str) -> list[tuple[str, str]]:
    """Return some of the store's words, each with a slip that makes no other word or form of its language."""

    def is_headword(text: str) -> bool:
        return any(word.language == language for word in site.spelt(text))

    chance, forms = random.Random(0), inflected_forms(language)
    usable = [word for word in words if len(word) >= SHORTEST and word.islower() and is_headword(word)]
    pairs = []
    for word in chance.sample(usable, WORDS):
        typed = word
        while is_headword(typed) or typed in forms:
            typed = with_a_slip(word, chance)
        pairs.append((word, typed))
    return pairs


def share_found(site: Site, words: list[str], language: str) -> float:
    """Print a language's row. No language is chosen, and the three places may hold one form's homographs."""
    pairs = misspellings(site, words, language)
    first = among_three = 0
    start = time.process_time()
    for meant, typed in pairs:
        found = matches(site, typed, "", 8, None)
        leading = [match.word for match in (*found.sure, *found.guesses)][:3]
        right = [word.language == language and fold(word.form) == fold(meant) for word in leading]
        first += bool(right) and right[0]
        among_three += any(right)
    milliseconds = round(1000 * (time.process_time() - start) / len(pairs))
    table_row(language, len(pairs), first / len(pairs), among_three / len(pairs), milliseconds)
    return among_three / len(pairs)


def opened(path: Path) -> Site:
    settings = Settings("127.0.0.1", None, review=False, reviewer="", limits=Limits(), token="unused")
    site = Site(snapshot_of(tiad_rdf.Store.open(path)), settings)
    # The languages load in turn, and only a chosen one is waited for.
    for language in site.graph.languages:
        matches(site, "warming", language, 1, None)
    return site


def main(path: Path) -> bool:
    site = opened(path)
    table_row("Language", "Misspellings", "First", "Among the first three", "CPU ms")
    shares = []
    for language in ("en", "fr"):
        words = (real_data() / f"gold/everyday-{language}.txt").read_text("utf-8").split()
        shares.append(share_found(site, words, language))
    stop_loading()
    return min(shares) >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "store")
        if not sys.argv[1:]:
            tiad("load", "--store", folder)
            tiad("infer", folder, "--from", "en", "--to", "fr", "--save")
        sys.exit(0 if main(folder) else "The target was missed.")
