"""Fit and score a generated corpus of Wikipedia's size, and a tenth of it.

    python benchmarks/corpus_scale.py [--topics 500000]

Fails if a process passes 6 GB, or if ten times the topics take over twelve times as long.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import measure, tiad

from tiad_rdf import Oneta, Word
from tiad_rdf.model.wordgraph import WordGraph
from tiad_rdf.scoring.protocol import Task

VOCABULARY = 1_000_000
WORDS_A_SIDE = 200
CANDIDATES = 50_000
MAX_GB, MAX_GROWTH = 6, 12


def generate(path: Path, topics: int) -> None:
    """Write topics whose words follow Zipf's law. Half of the French words translate the English ones."""
    rng = np.random.default_rng(0)
    shares = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
    names = {
        language: np.array([f"{language}{n}" for n in range(VOCABULARY)], object) for language in ("en", "fr")
    }
    with path.open("w") as file:
        for _ in range(topics):
            english, other = shares.searchsorted(rng.random((2, WORDS_A_SIDE)) * shares[-1])
            french = np.where(rng.random(WORDS_A_SIDE) < 0.5, english, other)
            topic = {"en": " ".join(names["en"][english]), "fr": " ".join(names["fr"][french])}
            file.write(json.dumps(topic) + "\n")


def score(fitted: Path) -> None:
    """Score each of the commonest words against its translation and against another word."""
    count = CANDIDATES // 2
    words = [Word(f"{language}{n}", "noun", language) for language in ("en", "fr") for n in range(count)]
    graph = WordGraph.from_pairs(zip(words[:count], words[count:], strict=True))
    english, french = np.array([graph.find(word) for word in words]).reshape(2, -1)
    task = Task(graph, "en", "fr", (), np.tile(english, 2), np.concatenate([french, np.roll(french, 1)]))
    right, wrong = Oneta(fitted, combine="strict").score(task).confidence.reshape(2, -1)
    print(f"  the true translation wins for {(right > wrong).mean():.1%} of words", file=sys.stderr)


def main(topics: int) -> None:
    seconds, peaks = [], []
    with tempfile.TemporaryDirectory() as folder:
        text, fitted = Path(folder, "zipf.jsonl"), Path(folder, "zipf.topics")
        for size in (topics // 10, topics):
            print(f"{size:,} topics", flush=True)
            generate(text, size)
            costs = {
                "fit": tiad("fit", text, "-o", fitted),
                "score": measure(sys.executable, __file__, "--score", fitted),
            }
            for name, (_, cpu, peak) in costs.items():
                print(f"  {name:5} {cpu:6.1f} CPU s  {peak:5.2f} GB", flush=True)
                peaks.append(peak)
            seconds.append(sum(cost.cpu for cost in costs.values()))
    growth = seconds[1] / seconds[0]
    print(f"Time grew {growth:.1f}-fold (limit {MAX_GROWTH}); peak {max(peaks):.2f} GB (limit {MAX_GB}).")
    sys.exit(growth > MAX_GROWTH or max(peaks) > MAX_GB)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=500_000)
    parser.add_argument("--score", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    score(options.score) if options.score else main(options.topics)
