"""Choosing each analysis's one translation, in each direction."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tiad_rdf.model.analyses import Analysis, Tags
from tiad_rdf.model.inflections import Rule, overlap
from tiad_rdf.model.tagging import Tagged
from tiad_rdf.model.words import Translation
from tiad_rdf.writers.dix import DixEntry

Rank = tuple[float, ...]
"""The smallest wins."""


@dataclass
class Proposal:
    """A translation that may enter the bidix. Each pair of values is for LR, then for RL."""

    row: Translation
    lemmas: tuple[str, str]
    tagged: Tagged
    ranks: tuple[Rank | None, Rank | None]
    """None where it may not be used."""
    chosen: tuple[list[Rule], list[Rule]] = field(default_factory=lambda: ([], []))

    def entries(self, comment: str) -> list[DixEntry]:
        """Return the entries for its chosen rules. A rule and its mirror image are one entry."""
        forward, backward = self.chosen[0], [Rule(rule.output, rule.input) for rule in self.chosen[1]]
        directions = dict.fromkeys(forward, "LR") | {
            rule: "" if rule in forward else "RL" for rule in backward
        }
        doubt = self.tagged.doubt
        return [
            DixEntry(
                Analysis(self.lemmas[0], left),
                Analysis(self.lemmas[1], right),
                (self.row.source.form, self.row.target.form),
                f"check: {doubt}; {comment}" if doubt else comment,
                direction,
                ignored=bool(doubt),
            )
            for (left, right), direction in directions.items()
        ]


def choose(proposals: Sequence[Proposal], side: int, is_taken: Callable[[Analysis], bool]) -> None:
    """Give each analysis of the left (0) or right (1) words to the best proposal that has a rule for it.

    One whose tags are in doubt keeps its place too, so that settling them makes no second default.
    """
    claimed: dict[str, list[Tags]] = defaultdict(list)
    usable = (proposal for proposal in proposals if proposal.ranks[side] is not None)
    for proposal in sorted(usable, key=lambda own: (own.ranks[side], own.lemmas[1 - side])):
        lemma = proposal.lemmas[side]
        free = [
            rule
            for rule in (proposal.tagged.forward, proposal.tagged.backward)[side]
            if not any(_clashes(rule.input, tags) for tags in claimed[lemma])
            and not is_taken(Analysis(lemma, rule.input))
        ]
        proposal.chosen[side].extend(free)
        claimed[lemma] += [rule.input for rule in free]


def _clashes(worse: Tags, better: Tags) -> bool:
    """Tell whether two inputs overlap. A plural with its own sense, as goods, leaves the rest free."""
    return overlap(worse, better) and "pl" not in better[len(worse) :]
