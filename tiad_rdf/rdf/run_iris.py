"""The IRIs of a run, of its translations, and of the groups of translations that share a meaning."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Translation, Word
from tiad_rdf.rdf.iris import row_path, run_path, short_digest, slug

Group = tuple[Word, int]
"""A source word, and the `Translation.sense` that some of its translations share."""


@dataclass(frozen=True)
class RunIris:
    """Names all that one run alone states. A series of releases may have settled on other names than `of`."""

    dataset: str
    """The IRI of its translation set, under which all the others lie."""
    groups: Mapping[Group, str]
    """The last segment of each group's IRI."""
    unqualified: Collection[str] = field(default=frozenset())
    """The `row_path` of each row whose IRI leaves out its sense, as it did before rows had senses."""

    @classmethod
    def of(cls, run: Run) -> "RunIris":
        # The rows that reviewers rejected count too, so that no verdict changes a group's IRI.
        return cls(run_iri(run), group_names(chain(run.translations, run.overruled)))

    def translation(self, row: Translation) -> str:
        path = row_path(row)
        if path in self.unqualified:
            path = row_path(row._replace(source_sense=None))
        return f"{self.dataset}/{path}"

    def group(self, word: Word, number: int) -> str:
        return f"{self.dataset}/sense/{slug(word)}/{self.groups[word, number]}"


def run_iri(run: Run) -> str:
    """Name a run's translation set."""
    return run.base_iri + run_path(run.key)


def group_names(rows: Iterable[Translation]) -> dict[Group, str]:
    """Name each group after the sense that its source states, or else after the words in it."""
    names: dict[Group, str] = {}
    members: dict[Group, set[str]] = defaultdict(set)
    for row in rows:
        if row.sense is None:
            continue
        if row.source_sense:
            names[row.source, row.sense] = row.source_sense.key
        else:
            members[row.source, row.sense].add(slug(row.target))
    return names | {group: short_digest(sorted(slugs)) for group, slugs in members.items()}
