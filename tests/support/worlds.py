"""Made-up languages whose true translations are known, in dictionaries as patchy as real ones."""

import json
import random
from dataclasses import dataclass
from itertools import product

from tiad_rdf import Store, Word, WordGraph
from tiad_rdf.model.verdicts import verdict_key
from tiad_rdf.open_store import verdicts_of

ENDINGS = {"en": "y", "fr": "eau", "es": "o", "ca": "", "eo": "oj", "it": "ino", "ro": "ul"}
DICTIONARIES = (
    "en-es",
    "en-ca",
    "en-eo",
    "fr-es",
    "fr-ca",
    "fr-eo",
    "es-ca",
    "es-eo",
    "ca-it",
    "es-it",
    "it-ro",
)


@dataclass
class World:
    names: dict
    """For each language, the words of each concept."""
    dictionaries: dict

    def truth(self, source, target):
        concepts = zip(self.names[source], self.names[target], strict=True)
        return sorted({(a.form, b.form, a.pos) for one, other in concepts for a, b in product(one, other)})

    def graph(self, *left_out):
        kept = (pairs for name, pairs in self.dictionaries.items() if name not in left_out)
        return WordGraph.from_pairs(pair for pairs in kept for pair in pairs)

    def write(self, folder, **more):
        folder.mkdir(exist_ok=True)
        for name, pairs in (self.dictionaries | {k.replace("_", "-"): v for k, v in more.items()}).items():
            write_rows(folder / f"{name}.tsv", ((*a, *b) for a, b in pairs))
        return folder

    def write_corpus(self, path, languages):
        rng = random.Random(1)
        with path.open("w") as file:
            for number in range(2500):
                concepts = rng.sample(range(len(self.names["en"])), 4)
                texts = {
                    language: " ".join(rng.choice(self.names[language][c]).form for c in concepts)
                    for language in languages
                }
                file.write(json.dumps({"id": str(number), **texts}) + "\n")
        return path


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def make_world(concepts=400, seed=0):
    rng = random.Random(seed)

    def root():
        return "".join(rng.choice("bdfglmnprstv") + rng.choice("aeiou") for _ in range(4))

    names = {language: [] for language in ENDINGS}
    for concept in range(concepts):
        shared, pos = root(), ("noun", "verb")[concept % 2]
        for language, ending in ENDINGS.items():
            words = [Word((shared if rng.random() < 0.4 else root()) + ending, pos, language)]
            if concept > 1 and rng.random() < 0.25:  # A homonym of an earlier concept's word.
                words = names[language][rng.randrange(concept % 2, concept, 2)][:1]
            if rng.random() < 0.15:
                words.append(Word(root() + ending, pos, language))
            names[language].append(words)
    dictionaries = {}
    for name in DICTIONARIES:
        sides = zip(*(names[language] for language in name.split("-")), strict=True)
        dictionaries[name] = [(rng.choice(a), rng.choice(b)) for a, b in sides if rng.random() < 0.7]
    return World(names, dictionaries)


def give_verdict(store, one, other, choice, reviewer=""):
    """Give a verdict, such as "rejected", in a store or a file of verdicts. An empty choice withdraws it."""
    with (verdicts_of(store) if isinstance(store, Store) else store).edit() as edit:
        edit.put(verdict_key(one, other), edit.chosen(one, other, choice, reviewer))
