"""What an output says of where it came from: who gave the evidence, and how far each word can be trusted."""

from collections import defaultdict
from typing import NamedTuple

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation
from tiad_rdf.rdf.credit import resources_of


class Credit(NamedTuple):
    """One source of evidence."""

    name: str
    about: str = ""
    """Who made it, or else what it is."""
    license: str = ""

    def __str__(self) -> str:
        details = "; ".join(filter(None, (self.about, self.license)))
        return f"Source: {self.name} ({details})." if details else f"Source: {self.name}."


INFLECTIONS = Credit(
    "inflected forms",
    "Adrien Barbaresi's simplemma, from Michal Měchura's lists (ODbL), Wiktionary (CC BY-SA) and others",
)


def credits_of(run: Run) -> list[Credit]:
    """Return all that gave a run evidence: dictionaries, concepts, corpora, tables and models."""
    sources = [*run.inputs, *resources_of(run)]
    roles = {row.concept.source: "concepts and their definitions" for row in run.translations if row.concept}
    roles |= dict.fromkeys(proposers(run), "proposed translations")
    rights = {source.name: (source.credit, source.license) for source in sources}
    for name, role in sorted(roles.items()):
        if not any(rights.get(name, ())):
            rights[name] = role, ""
    names_by_rights = defaultdict(list)
    for name, shared in rights.items():
        names_by_rights[shared].append(name)
    return [Credit(", ".join(names), *shared) for shared, names in names_by_rights.items()]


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
