"""Looking words up by their lemma in a compiled morphological analyser."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import InputFile, StrPath
from tiad_rdf.model.analyses import GROUP, Tags, part_of_speech
from tiad_rdf.model.pos import POS_KINDS
from tiad_rdf.sources.apertium.transducers import Section, is_tag, read_transducer

MAX_TAGS, MAX_FORMS = 12, 5_000
"""How far a lemma's forms are followed. Their first tags are all that an entry needs."""

CLOSE_USES = [
    [(tag,) for tag in tags.split()]
    for tags in ("vblex vbmod vbser vbhaver vaux", "adv preadv cnjadv", "cnjadv cnjsub cnjcoo")
]
"""Tags that Apertium's pairs give to one and the same use of a word."""

States = frozenset[int]


class Analyser:
    """A `*.automorf.bin`, read from the side of its analyses."""

    def __init__(self, path: StrPath) -> None:
        file = InputFile.at(path)
        sections = read_transducer(file)
        labels = [label for section in sections for label in section.labels]
        reads_tags = any(is_tag(read) for read, _ in labels)
        writes_tags = any(is_tag(written) for _, written in labels)
        if reads_tags or not writes_tags:
            raise TiadError(
                f"{file.label} is not an analyser: it does not turn plain words into tags. "
                "Give the .automorf.bin whose name starts with its language, as pt-gl.automorf.bin for pt."
            )
        self._sections = [_Outputs(section) for section in sections]

    def look_up(self, lemma: str, form: str, pos: str) -> tuple[str, list[Tags]]:
        """Return the analyser's own spelling of a lemma, and the tags of its forms in a part of speech.

        A multiword is found with a group or without, wherever the analyser starts it.
        """
        grouped = (form[: gap.start()] + GROUP + form[gap.start() :] for gap in re.finditer("[ -]", form))
        close = {tags for use in CLOSE_USES if pos in map(part_of_speech, use) for tags in use}
        for spelling in dict.fromkeys((lemma, form, *grouped)):
            found = {tags for section in self._sections for tags in section.forms(spelling)}
            exact = [tags for tags in found if _is_a(part_of_speech(tags), pos)]
            fitting = exact or [tags for tags in found if tags[:1] in close]
            if fitting:
                return spelling, sorted(fitting)
        return lemma, []


def _is_a(found: str, wanted: str) -> bool:
    return not wanted or found == wanted or (wanted, found) in POS_KINDS or (found, wanted) in POS_KINDS


class _Outputs:
    """A section as an automaton over what it writes, which is made deterministic as it is walked."""

    def __init__(self, section: Section) -> None:
        self._section = section
        self._moves = cache(self._find_moves)
        self._next = cache(self._find_next)
        self._endings = cache(self._find_endings)
        self._start = self._closure([0])

    def forms(self, lemma: str) -> Iterator[Tags]:
        """Yield the tags of a lemma's forms. A group is written after them, or else before."""
        head, mark, group = lemma.partition(GROUP)
        for before, after in {(head, mark + group), (lemma, "")}:
            for tags, states in self._endings(self._after(self._start, before)):
                if tags and not self._section.finals.isdisjoint(self._after(states, after)):
                    yield tags

    def _after(self, states: States, text: str) -> States:
        for character in text:
            states = self._next(states, character)
        return states

    def _find_endings(self, states: States) -> list[tuple[Tags, States]]:
        found: list[tuple[Tags, States]] = [((), states)]
        for tags, reached in found:
            if len(tags) < MAX_TAGS and len(found) < MAX_FORMS:
                symbols = {symbol for state in reached for symbol in self._moves(state) if is_tag(symbol)}
                found += [((*tags, symbol[1:-1]), self._next(reached, symbol)) for symbol in sorted(symbols)]
        return found

    def _find_next(self, states: States, symbol: str) -> States:
        return self._closure(target for state in states for target in self._moves(state).get(symbol, ()))

    def _closure(self, states: Iterable[int]) -> States:
        reached = set(states)
        waiting = list(reached)
        while waiting:
            new = set(self._moves(waiting.pop()).get("", ())) - reached
            reached |= new
            waiting += new
        return frozenset(reached)

    def _find_moves(self, state: int) -> dict[str, list[int]]:
        moves = defaultdict(list)
        for target, label in self._section.arcs_from(state):
            moves[self._section.labels[label][1]].append(target)
        return dict(moves)
