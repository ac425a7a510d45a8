"""What an output says of where it came from: who gave the evidence, and how far each word can be trusted."""

from collections import defaultdict
from typing import NamedTuple

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation

_CC_BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/"
_EVIDENCE_SETTINGS = {
    "topics": "aligned text",
    "frequencies": "word counts",
    "encoder": "a model of words' meanings",
    "evidence": "scores or suggestions",
    "scores": "scores",
    "train_gold": "a dictionary that trained the ranker",
}
"""The settings of a run that name evidence from outside the dictionaries, with what each is."""


class Credit(NamedTuple):
    """One source of evidence."""

    name: str
    about: str = ""
    """Who made it, or else what it is."""
    license: str = ""

    def __str__(self) -> str:
        details = "; ".join(filter(None, (self.about, self.license)))
        return f"Source: {self.name} ({details})." if details else f"Source: {self.name}."


_RANKER = Credit(
    "the ranker's model and word frequencies",
    "The tiad-rdf maintainers, Wiktionary's contributors and Robyn Speer's wordfreq",
    _CC_BY_SA,
)
_BUNDLED_CORPUS = Credit(
    "the bundled aligned text",
    "Wikipedia, Tatoeba, FLORES, NTREX, PUD and Cataclysm, among others, each under its own licence",
)
INFLECTIONS = Credit(
    "inflected forms",
    "Adrien Barbaresi's simplemma, from Michal Měchura's lists (ODbL), Wiktionary (CC BY-SA) and others",
)


def credits_of(run: Run) -> list[Credit]:
    """Return all that gave a run evidence: dictionaries, concepts, corpora, tables and models."""
    names_by_rights = defaultdict(list)
    for source in run.inputs:
        names_by_rights[source.credit, source.license].append(source.name)
    credits = [Credit(", ".join(names), *rights) for rights, names in names_by_rights.items()]
    named = {source.name for source in run.inputs}
    concept_sources = {row.concept.source for row in run.translations if row.concept}
    credits += [Credit(name, "concepts") for name in sorted(concept_sources - named)]
    credits += [Credit(name, "proposed translations") for name in proposers(run) if name not in named]
    named.update(credit.name for credit in credits)
    for setting, about in _EVIDENCE_SETTINGS.items():
        for name in str(run.settings.get(setting, "")).split(", "):
            if name == "bundled":
                credits.append(_BUNDLED_CORPUS)
            elif name not in ("", "dictionaries", *named):
                credits.append(Credit(name, about))
    if run.scorer == "ranker":
        credits.append(_RANKER)
    return credits


def origin(run: Run) -> str:
    """Return the sentence by which our readers, too, know a file as inferred."""
    return f"Inferred by tiad-rdf {run.version}, with the scorer {run.scorer}."


def credit_lines(run: Run) -> list[str]:
    return [origin(run), *map(str, credits_of(run))]


def proposers(run: Run) -> list[str]:
    """Return the names of the models and tables that proposed any of a run's words."""
    return sorted({row.proposed_by for row in run.translations if row.proposed_by})


def standing(row: Translation) -> str:
    """Say whether a word is checked or a guess, and what proposed it."""
    status = "checked by a person" if row.checked else "a guess"
    return f"{status}, {proposal(row)}" if row.proposed_by else status


def proposal(row: Translation) -> str:
    """Say what proposed a word and whether the dictionaries support it, or return "" if nothing did."""
    if not row.proposed_by:
        return ""
    support = "and supported" if row.is_supported else "but not supported"
    return f"proposed by {row.proposed_by} {support} by the dictionaries"
