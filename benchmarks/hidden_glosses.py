"""Hide one of an author's gloss languages, and compare our glosses in it with the author's.

    python benchmarks/hidden_glosses.py

The works are in $TIAD_RDF_DATA/two-glosses. Each is scored by a network that was fitted on the others.
"""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

import numpy as np
from measure import real_data, table_row

from tiad_rdf.inventory.bundled import bundled_inventory
from tiad_rdf.model.glosses import read_gloss, stated_pos
from tiad_rdf.model.words import Sense, Translation, Word, sense_key
from tiad_rdf.scoring.concepts import chosen
from tiad_rdf.scoring.concepts.evidence import Candidates, Evidence
from tiad_rdf.scoring.concepts.network import Network
from tiad_rdf.scoring.concepts.training import fit_network
from tiad_rdf.scoring.concepts.translation import rows_of


class Job(NamedTuple):
    work: str
    given: str
    """The gloss languages that are shown, joined by `+`."""
    hidden: str

    @property
    def target(self) -> str:
        return _written_as(self.work, self.hidden)


def _jobs(**by_work: str) -> list[Job]:
    return [Job(work, *pair.split(">")) for work, pairs in by_work.items() for pair in pairs.split()]


MAIN = _jobs(hdi="en>fr", guarayu="en>es", sena="en>pt")
WORLD = _jobs(tukita="en>ru", guarayu="en>de", cawl="en>id", goz="en>tr", semdom="en>zh")
OTHERS = _jobs(cawl="en>fr en>pt en>sw", semdom="en>ar en>hi en>th", kalamang="en>id", taiwanese="en>zh")
NOT_FROM_ENGLISH = _jobs(
    tukita="ru>en",
    hdi="fr>en",
    sena="pt>en",
    goz="tr>en",
    guarayu="es>de de>es",
    cawl="id>fr fr>pt",
    semdom="th>zh",
)
TWO_GIVEN = _jobs(guarayu="en+de>es", cawl="en+fr>pt en+fr>id")
GROUPS = {
    "Mean of those three": MAIN,
    "Mean of those five": WORLD,
    "Mean of those eight": OTHERS,
    "Mean, from other languages": NOT_FROM_ENGLISH,
    "Mean, from two languages": TWO_GIVEN,
}
JOBS = [job for jobs in GROUPS.values() for job in jobs]
FITTED_SENSES = 1500
"""Of one job, so that no work outweighs the others."""

_NOTE = re.compile(r"\([^)]*\)|\[[^]]*\]|（[^）]*）")
_MARK = re.compile("[\u0300\u0301\u064b-\u0652]")
_ARTICLES = "to a an the un une la le las les se el una um uma o os as ein eine der die das sich"
_ARTICLE = re.compile(rf"^(?:(?:{'|'.join(_ARTICLES.split())}) |[ls]')")
_SPELLINGS = str.maketrans({"’": "'", "ё": "е", "œ": "oe", ".": " "})


def items(gloss: str) -> list[str]:
    """Return a gloss's items as they are compared: without notes, case, articles or stress marks."""
    text = _NOTE.sub("", _MARK.sub("", unicodedata.normalize("NFC", gloss).casefold())).translate(_SPELLINGS)
    found = [" ".join(item.strip(" =-!?。").split()) for item in re.split("[,;/、，；،؛]", text)]
    return [_ARTICLE.sub("", item) for item in found if item]


def _written_as(work: str, language: str) -> str:
    return "zh-Hant" if (work, language) == ("taiwanese", "zh") else language


def judged_senses(job: Job) -> dict[Sense, set[str]]:
    """Return the senses whose hidden gloss has an item of one or two words, each with all its items."""
    folder = real_data() / "two-glosses" / job.work
    language = json.loads((folder / "SOURCE.json").read_text("utf-8"))["headword_language"]
    with (folder / "senses.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    judged = {}
    for number, row in enumerate(rows):
        right = items(row[job.hidden] or "")
        is_short = any(len(item) <= 6 if job.hidden == "zh" else len(item.split()) <= 2 for item in right)
        given = [code for code in job.given.split("+") if row[code]]
        if is_short and given:
            glosses = tuple(read_gloss(row[code], _written_as(job.work, code), row["pos"]) for code in given)
            headword = Word(row["headword"], row["pos"] or stated_pos(glosses[0]), language)
            judged[Sense(headword, sense_key(headword, str(number), ""), 1, glosses)] = set(right)
    return judged


@dataclass
class Prepared:
    """A job's candidates, which do not depend on the network."""

    job: Job
    right: dict[Sense, set[str]]
    found: Candidates
    labels: np.ndarray

    def rows(self, network: Network) -> list[Translation]:
        confidences = network.confidences(self.found.features)
        return rows_of(list(self.right), self.found, confidences, bundled_inventory())


def prepare(jobs: Sequence[Job]) -> list[Prepared]:
    prepared = []
    for target in dict.fromkeys(job.target for job in jobs):
        evidence = Evidence(bundled_inventory(), target)
        for job in (job for job in jobs if job.target == target):
            right = judged_senses(job)
            found = evidence.candidates(list(right))
            answers = list(right.values())
            pairs = zip(found.sense.tolist(), found.targets, strict=True)
            labels = np.array([_is_among(word.form, answers[sense]) for sense, word in pairs])
            prepared.append(Prepared(job, right, found, labels))
    return prepared


def _is_among(form: str, right: set[str]) -> bool:
    return not right.isdisjoint(items(form)[:1])


def fitted(prepared: Iterable[Prepared]) -> Network:
    """Fit a network on some jobs. The Arabic is left out, since its words are not in dictionary form."""
    samples, labels = [], []
    for one in prepared:
        if one.job.hidden == "ar":
            continue
        features = list(one.found.features)
        kept = np.random.default_rng(0).permutation(len(one.right))[one.found.sense] < FITTED_SENSES
        samples.append(np.column_stack(list(one.found.features.values())).astype(np.float32)[kept])
        labels.append(one.labels[kept])
    return fit_network(features, np.vstack(samples), np.concatenate(labels))


class Score(NamedTuple):
    first: float
    """The share of senses whose first word is the author's. A blank counts as wrong."""
    in_three: float
    written: float
    """The share of all written words that are the author's."""
    glossed: float


def score(right: dict[Sense, set[str]], written: Iterable[Translation]) -> Score:
    hits: dict[Sense, list[bool]] = {sense: [] for sense in right}
    for row in written:
        hits[row.source_sense].append(_is_among(row.target.form, right[row.source_sense]))
    return Score(
        first=mean(any(words[:1]) for words in hits.values()),
        in_three=mean(any(words[:3]) for words in hits.values()),
        written=mean(hit for words in hits.values() for hit in words),
        glossed=mean(bool(words) for words in hits.values()),
    )


def print_tables() -> None:
    """Print each job's score, and how often the words in each band of confidence are the author's."""
    prepared = prepare(JOBS)
    scores, outcomes = {}, []
    for work in dict.fromkeys(job.work for job in JOBS):
        network = fitted(one for one in prepared if one.job.work != work)
        for one in (one for one in prepared if one.job.work == work):
            rows = one.rows(network)
            scores[one.job] = score(one.right, chosen(rows))
            outcomes += [
                (row.confidence, _is_among(row.target.form, one.right[row.source_sense])) for row in rows
            ]
    table_row("Work", "From", "Into", "First word", "In three", "Written words", "Glossed")
    for name, jobs in GROUPS.items():
        for job in jobs:
            table_row(f"`{job.work}`", job.given, job.target, *(f"{share:.3f}" for share in scores[job]))
        means = np.mean([scores[job] for job in jobs], axis=0)
        table_row(f"**{name}**", "", "", *(f"**{share:.3f}**" for share in means))
    table_row("Confidence", "Words", "Their mean confidence", "The author's")
    for band in range(5):
        within = [outcome for outcome in outcomes if min(int(outcome[0] * 5), 4) == band]
        shares = (f"{share:.2f}" for share in np.mean(within, axis=0))
        table_row(f"{band / 5:.1f} to {(band + 1) / 5:.1f}", f"{len(within):,}", *shares)


if __name__ == "__main__":
    print_tables()
