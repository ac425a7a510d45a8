"""Fit data/models/ranker.npz, and print its figures on the words that it was not fitted on.

    python scripts/fit_ranker.py [--tables DIR] [--without [KIND ...]]

It needs the `encoder` extra, and the real data under $TIAD_RDF_DATA. With --without, it briefly fits a model
without the features of any kinds named, and only prints the figures. --tables keeps the evidence for that.

The features of a glossed dictionary come from a model's translations of its gloss words. So a first model is
fitted briefly on the other settings, and gives those.
"""

import argparse
import os
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import wordfreq
from fit_settings import SETTINGS, Setting, prepare

from tiad_rdf.files.cache import Arrays, cached
from tiad_rdf.model.wordgraph import Flags, Floats, WordGraph, numbered
from tiad_rdf.runtime.resources import MODEL
from tiad_rdf.scoring.ranker import training
from tiad_rdf.scoring.ranker.by_sense import FLOOR
from tiad_rdf.scoring.ranker.features import FeatureTable, kind_of, mirrored, tabulate
from tiad_rdf.scoring.ranker.glosses import GlossFollower, Inferred
from tiad_rdf.scoring.ranker.model import BLEND, Model, Network
from tiad_rdf.scoring.ranker.pairing import Pairing
from tiad_rdf.scoring.ranker.resources import Resources
from tiad_rdf.scoring.ranker.training import Labels

HIDDEN = (192, 64)
STEPS = 40_000
TRIAL_STEPS = 8000
BATCH = 512
DROPPED = {"frequency": 0.1, "corpus": 0.5, "encoder": 0.5}
"""How often each kind of evidence that a user may lack is withheld from an example."""
HIDDEN_DICTIONARY_SHARE = 0.2
GLOSSED_REPEATS = 3
"""The gold of a real dictionary is small, so its examples are drawn this many times as often."""
HELD_OUT = 5
"""One source word in this many is kept for the calibration and the figures."""
COMMON = 3.5
"""The Zipf frequency of a common English word. Too few held-out words reach 4 to tell two models apart."""


@dataclass(frozen=True, eq=False)
class Judged:
    """One setting's candidates that have a word in the labels."""

    setting: Setting
    table: FeatureTable
    right: Flags
    lenient: Flags
    held_out: Flags
    listed: np.ndarray
    """For each word of the graph, how many translations the labels give it as a held-out source."""
    common: Flags
    """For each word of the graph."""


def describe(
    setting: Setting, graph: WordGraph, labels: Labels, resources: Resources, model: Model | None
) -> Arrays:
    def rank(inner: WordGraph, source: str, target: str) -> Inferred:
        assert model
        table = tabulate(Pairing(inner, source, target, Resources(bundled_corpus=True)))
        confidence = model.confidence(table, 1.0)
        sources, targets = (table.first, table.second) if source < target else (table.second, table.first)
        kept = confidence >= FLOOR
        return Inferred(sources[kept], targets[kept], confidence[kept], table.is_joined[kept])

    routes = GlossFollower(graph, rank).routes_between(*labels.languages)
    pairing = Pairing(graph, *labels.languages, resources, routes)
    table, place = tabulate(pairing), int(setting.glossed == labels.languages[1])
    marks, sources = labels.mark(graph, table.first, table.second), numbered(graph, labels.right)[place]
    # The gold of a real dictionary has few of its headwords, and says nothing of the others.
    judged = np.isin((table.first, table.second)[place], sources) if setting.glossed else marks.strict
    table, side = table.rows(judged), pairing.sides[place]
    held_out, common = np.zeros((2, len(graph)), bool)
    held_out[side.span] = [zlib.crc32(form.encode()) % HELD_OUT == 0 for form in side.forms]
    english = wordfreq.get_frequency_dict("en")
    common[side.span] = [english.get(form, 0) >= 10 ** (COMMON - 9) for form in side.forms]
    return {
        "first": (table.first, table.second)[place],
        "second": (table.second, table.first)[place],
        **{f"column {name}": values for name, values in table.columns.items()},
        **{f"proposed {kind}": flags for kind, flags in table.proposed.items()},
        "right": marks.right[judged],
        "lenient": marks.lenient[judged],
        "held_out": held_out[(table.first, table.second)[place]],
        "listed": np.bincount(sources[sources >= 0], minlength=len(graph)) * held_out,
        "common": common,
    }


def judge(
    setting: Setting, data: Path, folder: Path | None, without: Collection[str], model: Model | None
) -> Judged:
    def build() -> Arrays:
        return describe(setting, *prepare(setting, data), model)

    return judged_from(setting, cached(folder and folder / setting.name, setting, build), without)


def judged_from(setting: Setting, described: Arrays, without: Collection[str] = ()) -> Judged:
    arrays = dict(described)
    columns, proposed = (
        {name.removeprefix(start): arrays.pop(name) for name in list(arrays) if name.startswith(start)}
        for start in ("column ", "proposed ")
    )
    table = FeatureTable(
        arrays.pop("first"), arrays.pop("second"), columns, proposed, arrays["right"] * np.nan
    )
    return Judged(setting, replace(table, columns=table.without(without).columns), **arrays)


class Batches:
    """Random examples, with some evidence withheld and half of them mirrored."""

    def __init__(self, settings: Sequence[Judged]) -> None:
        self.columns = tuple(dict.fromkeys(name for labelled in settings for name in labelled.table.columns))
        self._mirror = [self.columns.index(mirrored(name)) for name in self.columns]
        self._optional = np.array([[kind_of(name) == kind for name in self.columns] for kind in DROPPED])
        self._random = np.random.default_rng(0)
        parts = zip(*map(self._rows, settings), strict=True)
        self.values, self._proposed, self._labels, self._weights = map(np.concatenate, parts)

    def _rows(self, labelled: Judged) -> tuple[np.ndarray, ...]:
        # Wrong pairs that no pivot joins are many and mostly easy, so each stands for several.
        stands_for = np.where(
            labelled.right | labelled.table.proposed["pivots"] | bool(labelled.setting.glossed), 1, 4
        )
        chance = (HIDDEN_DICTIONARY_SHARE if labelled.setting.hidden else 1) / stands_for
        rows = np.flatnonzero(~labelled.held_out & (self._random.random(len(chance)) < chance))
        rows = np.repeat(rows, GLOSSED_REPEATS if labelled.setting.glossed else 1)
        table, none = labelled.table.rows(rows), np.zeros(len(rows), np.float16)
        values = np.ascontiguousarray(np.array([table.columns.get(name, none) for name in self.columns]).T)
        always = np.any([flags for kind, flags in table.proposed.items() if kind not in DROPPED], axis=0)
        proposed = np.column_stack([always, *(table.proposed.get(kind, none > 0) for kind in DROPPED)])
        # A hidden dictionary lists few synonyms, so it has two outputs of its own, which are not shipped.
        weights = np.zeros((len(rows), 4), np.float32)
        lenient, strict = (2, 3) if labelled.setting.hidden else (0, 1)
        weights[:, lenient] = labelled.lenient[rows] * stands_for[rows]
        weights[:, strict] = stands_for[rows]
        return values, proposed, labelled.right[rows].astype(np.float32), weights

    def draw(self) -> tuple[Floats, Floats, Floats]:
        """Return inputs, labels, and each example's weight for each output."""
        rows = self._random.integers(len(self.values), size=BATCH)
        withheld = self._random.random((BATCH, len(DROPPED))) < list(DROPPED.values())
        inputs = self.values[rows].astype(np.float32) * (1 - withheld.astype(np.float32) @ self._optional)
        inputs[::2] = inputs[::2][:, self._mirror]
        # A pair that only withheld evidence proposed would not have been a candidate.
        proposed = self._proposed[rows, 0] | (self._proposed[rows, 1:] & ~withheld).any(axis=1)
        return inputs, self._labels[rows], self._weights[rows] * proposed[:, None]


def train(settings: Sequence[Judged], steps: int) -> Model:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    batches = Batches(settings)
    sample = np.vstack([batches.draw()[0] for _ in range(100)])
    centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.05)
    sizes = len(batches.columns), *HIDDEN, 4
    layers = [torch.nn.Linear(*sizes[depth : depth + 2]) for depth in range(len(sizes) - 1)]
    network = torch.nn.Sequential(
        *(part for layer in layers[:-1] for part in (layer, torch.nn.ReLU())), layers[-1]
    )
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.004, steps, pct_start=0.1)
    for _ in range(steps):
        inputs, labels, weights = batches.draw()
        outputs = network(torch.from_numpy((inputs - centre) * scale))
        wanted = torch.from_numpy(labels)[:, None].expand_as(outputs)
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(
            outputs, wanted, torch.from_numpy(weights)
        ).backward()
        optimiser.step()
        schedule.step()

    first, *middle, head = (
        np.vstack([layer.weight.detach().numpy().T, layer.bias.detach().numpy()]) for layer in layers
    )
    first[:-1] *= scale[:, None]
    first[-1] -= centre @ first[:-1]
    return calibrated(Network(batches.columns, (first, *middle)), head[:, :2], settings)


def calibrated(network: Network, head: Floats, settings: Sequence[Judged]) -> Model:
    """Fit the blend of the two outputs to Wiktionary's held-out words, as TIAD would judge them."""
    judged = [
        (labelled, labelled.held_out & labelled.lenient)
        for labelled in settings
        if not labelled.setting.hidden
    ]
    scores = np.concatenate(
        [network.outputs(labelled.table.rows(rows), head) @ BLEND for labelled, rows in judged]
    )
    right = np.concatenate([labelled.right[rows] for labelled, rows in judged])
    return Model(network, head, training.recalibrate(scores, right, np.array([1.0, 0.0])))


def figures(model: Model, labelled: Judged, without: Collection[str] = ()) -> list[float]:
    """Return the measures that `report` names, on the held-out words."""
    table = labelled.table.without(without)
    rows = (
        labelled.held_out & (labelled.listed[table.first] > 0) & np.any(list(table.proposed.values()), axis=0)
    )
    table, right, lenient = table.rows(rows), labelled.right[rows], labelled.lenient[rows]
    confidence = model.confidence(table, 1.0)
    kept, total = confidence >= training.THRESHOLD, labelled.listed.sum()
    found = [2 * (right & kept).sum() / (judged.sum() + total) for judged in (kept & lenient, kept)]
    order = np.argsort(-confidence, kind="stable")
    hits = np.cumsum(right[order][lenient[order]])
    found.append(hits[hits >= 0.9 * np.arange(1, len(hits) + 1)].max(initial=0) / total)
    first_right = np.zeros(len(labelled.listed))
    words, places = np.unique(table.first[order], return_index=True)
    first_right[words] = right[order][places]
    asked = labelled.listed > 0
    return [
        *found,
        first_right[asked].mean(),
        first_right[labelled.common & asked].mean() if labelled.common[asked].any() else np.nan,
    ]


def report(model: Model, settings: Sequence[Judged]) -> None:
    print("| Setting | F1 | F1, 2019 filter | Recall at precision 0.9 | First choice | Common words |")
    plain = []
    for labelled in (
        labelled for labelled in settings if labelled.setting.glossed or labelled.setting.word_lists
    ):
        print(f"| {labelled.setting.name} |", *(f"{value:.4f} |" for value in figures(model, labelled)))
    for labelled in (
        labelled
        for labelled in settings
        if not (labelled.setting.hidden or labelled.setting.glossed or labelled.setting.word_lists)
    ):
        plain.append(figures(model, labelled, ("corpus", "encoder")))
        print(f"| {labelled.setting.name} |", *(f"{value:.4f} |" for value in plain[-1]))
        for extra, other in (("corpus", ["encoder"]), ("encoder", ["corpus"]), ("both", [])):
            if labelled.setting.encoder and labelled.setting.corpora:
                print(
                    f"| {labelled.setting.name}, with {extra} |",
                    *(f"{v:.4f} |" for v in figures(model, labelled, other)),
                )
    print("| Mean, with neither |", *(f"{value:.4f} |" for value in np.nanmean(plain, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--without", nargs="*")
    arguments = parser.parse_args()
    real_data = Path(os.environ["TIAD_RDF_DATA"])
    if arguments.tables:
        arguments.tables.mkdir(exist_ok=True)
    is_trial = arguments.without is not None
    judging = partial(judge, data=real_data, folder=arguments.tables, without=arguments.without or ())
    tables = [judging(each, model=None) for each in SETTINGS if not (each.glossed or each.word_lists)]
    first_model = train(tables, TRIAL_STEPS)
    tables += [judging(each, model=first_model) for each in SETTINGS if each.glossed or each.word_lists]
    fitted = train(tables, TRIAL_STEPS if is_trial else STEPS)
    report(fitted, tables)
    if not is_trial:
        fitted.save(MODEL)
