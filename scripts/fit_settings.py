"""The graphs that the ranker's model is fitted on: large and small, related and not, with and without extras.

Each is a pair of languages to infer, and labels to judge its candidates by. No setting infers en-fr, en-pt,
fr-pt, eu-en or any dictionary into French from one-dictionary/, which are for testing.
"""

import gzip
import random
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import wordfreq
from scipy import sparse

from tiad_rdf import Store, Word
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.verdicts import Pair
from tiad_rdf.model.wordgraph import GlossLinks, WordGraph, keys
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.scoring.ranker.frequencies import WordCounts
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.training import Labels, read_labels

LABSE = "sentence-transformers/LaBSE"
_SEVEN = "ca-en ca-es ca-fr ca-pt es-fr es-pt"
_SHORT_LIST = 25_000


@dataclass(frozen=True)
class Setting:
    name: str
    dictionaries: str = ""
    """Those to keep, or all."""
    hidden: str = ""
    """The dictionary to infer and judge by. Without one, en-es is inferred and judged by Wiktionary."""
    bundled: bool = False
    """Whether to take the bundled dictionaries, or else those of Apertium RDF."""
    corpora: Sequence[str] = ()
    encoder: bool = False
    glossed: str = ""
    """A language of one-dictionary/, to infer into Spanish from its real dictionary and the bundled ones."""
    direct: bool = False
    """Whether the English glosses of that dictionary have the bundled en-es to go by."""
    word_lists: bool = False
    """Whether English is known from plain lists, which are read as glosses in no particular order."""
    ciphered: str = ""
    """Languages whose letters are shuffled, so that they look unrelated to any other."""
    uncounted: str = ""
    """Languages whose word frequencies are withheld."""
    short_lists: bool = False
    """Whether frequencies are known only for the commonest forms, as from a small corpus."""
    untagged: bool = False
    concepts: int = 0
    """To make a small graph: keep only the words near this many English ones."""


SETTINGS = (
    Setting("27 dictionaries", corpora=["bundled"], encoder=True),
    Setting("six dictionaries", _SEVEN, corpora=["wikipedia-vital.jsonl.gz"], encoder=True),
    Setting("two dictionaries", "en-eo eo-es", corpora=["ntrex.jsonl.gz", "flores.jsonl.gz"], encoder=True),
    Setting("unrelated languages", "en-eu es-eu", ciphered="es", uncounted="es"),
    Setting("an isolate among relatives", "ca-en ca-es en-eo eo-es en-gl es-gl ca-eo", ciphered="en"),
    Setting("no shared pivot", "en-eo eo-fr es-fr en-gl gl-pt es-pt", corpora=["bundled"], encoder=True),
    Setting("no parts of speech", "ca-en ca-es en-gl es-gl", untagged=True, short_lists=True),
    Setting("small", "en-gl es-gl en-eo eo-es eo-fr es-fr", concepts=2500, short_lists=True),
    Setting("bundled", bundled=True, corpora=["bundled"], encoder=True),
    Setting("two bundled dictionaries", "ca-en ca-es", bundled=True, corpora=["."], encoder=True),
    Setting("four bundled dictionaries", "en-eo eo-es en-gl es-gl", bundled=True, corpora=["bundled"]),
    Setting("word lists", "ca-en ca-es en-eo eo-es", bundled=True, corpora=["bundled"], word_lists=True),
    *(Setting(f"{code} glosses", glossed=code) for code in ("cy", "et", "is", "tl")),
    *(Setting(f"{code} glosses, direct", glossed=code, direct=True) for code in ("cy", "et", "is", "tl")),
    *(Setting(f"{code} glosses, untagged", glossed=code, untagged=True) for code in ("et", "is")),
    Setting("es-fr hidden", hidden="es-fr", corpora=["bundled"]),
    Setting("es-eu hidden", hidden="es-eu"),
    Setting("es-pt hidden", "ca-es ca-pt es-gl gl-pt ca-en en-es en-gl", hidden="es-pt", corpora=["bundled"]),
)


def prepare(setting: Setting, data: Path) -> tuple[WordGraph, Labels, Resources]:
    """Return a setting's graph without the dictionary to infer, its labels, and its further evidence."""
    if setting.glossed:
        return _real_dictionary(setting, data)
    whole = _bundled() if setting.bundled else apertium_graph(data)
    if setting.hidden:
        first, second = setting.hidden.split("-")
        right = list(zip(*map(whole.words, whole.links(first, second)), strict=True))
        labels = Labels(setting.name, (first, second), right)
    else:
        labels = _wiktionary(data)
    graph = _cut(whole.without(*labels.languages), setting)
    ciphers = {language: _cipher(language) for language in setting.ciphered.split()}

    def disguised(word: Word) -> Word:
        form = word.form.translate(ciphers.get(word.language, {}))
        return Word(form, "" if setting.untagged else word.pos, word.language)

    if ciphers or setting.untagged:
        graph = WordGraph.from_pairs(_respelt(_links(graph), disguised))
        labels = Labels(labels.name, labels.languages, _respelt(labels.right, disguised))
    if setting.word_lists:
        heads, words = graph.adjacency[graph.span("en")].nonzero()
        senses = (
            np.arange(len(heads))
            - np.searchsorted(keys(heads, graph.language[words]), keys(heads, graph.language[words]))
            + 1
        )
        glosses = GlossLinks(
            head=heads + graph.span("en").start,
            gloss=words,
            sense=senses,
            place=np.ones_like(heads),
            is_verb=np.zeros(len(heads), bool),
        )
        graph = replace(graph, glosses=glosses)
    corpora = [name if name == "bundled" else data / "corpus" / name for name in setting.corpora]
    resources = Resources(corpora, encoder=LABSE if setting.encoder else None)
    for language in labels.languages:
        # wordfreq's own list holds no ciphered word, and so leaves the language uncounted.
        if (setting.short_lists or language in ciphers) and language not in setting.uncounted.split():
            counts = list(wordfreq.get_frequency_dict(language).items())
            counts = counts[:_SHORT_LIST] if setting.short_lists else counts
            table = ciphers.get(language, {})
            given = WordCounts("", language, {form.translate(table): count for form, count in counts})
            resources.frequencies.given.append(given)
    return graph, labels, resources


def _real_dictionary(setting: Setting, data: Path) -> tuple[WordGraph, Labels, Resources]:
    folder, columns = data / "one-dictionary", "word,word,-" if setting.untagged else None
    store = Store.from_sources(
        folder / f"{setting.glossed}-en.tsv.gz", columns=columns, bundled=True, inventory=False
    )
    graph = snapshot_of(store).word_graph
    graph = (graph if setting.direct else graph.without("en", "es")).bridged((setting.glossed, "es"))
    (gold,) = read_labels(folder / f"gold-{setting.glossed}-es.tsv.gz")
    # A row takes its headword's part of speech, so a right form is right whatever the graph files it under.
    right = _respelt(gold.right, lambda word: word._replace(pos="") if word.language == "es" else word)
    return graph, replace(gold, right=right), Resources(bundled_corpus=True)


@cache
def apertium_graph(data: Path) -> WordGraph:
    """Return the 27 dictionaries of Apertium RDF, from their listing as tables."""
    pairs = []
    for path in (data / "apertium-pairs").glob("*.tsv.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for cells in (line.rstrip("\n").split("\t") for line in lines):
                sides = cells[:3], cells[3:]
                pairs.append(tuple(Word(normal_form(form), pos, language) for form, pos, language in sides))
    return WordGraph.from_pairs(pairs)


@cache
def _bundled() -> WordGraph:
    return snapshot_of(Store.from_sources()).word_graph


@cache
def _wiktionary(data: Path) -> Labels:
    return read_labels(data / "gold/en-es.tsv.gz")[0]


def _cut(graph: WordGraph, setting: Setting) -> WordGraph:
    if setting.dictionaries:
        wanted = {tuple(sorted(name.split("-"))) for name in setting.dictionaries.split()}
        allowed = np.array(
            [[tuple(sorted((a, b))) in wanted for a in graph.languages] for b in graph.languages]
        )
        graph = graph.keeping(lambda one, other, codes=graph.language: allowed[codes[one], codes[other]])
    if setting.concepts:
        near = np.zeros(len(graph), np.float32)
        english = np.arange(len(graph))[graph.span("en")]
        chances = np.diff(graph.adjacency.indptr)[english] ** 2.0
        near[np.random.default_rng(0).choice(english, setting.concepts, False, chances / chances.sum())] = 1
        for _ in range(2):
            near += graph.adjacency @ near
        graph = graph.keeping(lambda one, other: (near[one] > 0) & (near[other] > 0))
    return graph


def _links(graph: WordGraph) -> list[Pair]:
    return list(zip(*map(graph.words, sparse.triu(graph.adjacency).nonzero()), strict=True))


def _respelt(pairs: list[Pair], change: Callable[[Word], Word]) -> list[Pair]:
    return [(change(first), change(second)) for first, second in pairs]


def _cipher(language: str) -> dict[int, int]:
    letters = string.ascii_lowercase
    shuffled = "".join(random.Random(language).sample(letters, len(letters)))
    return str.maketrans(letters + letters.upper(), shuffled + shuffled.upper())
