"""What `gloss` asks of each format that it can give back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from tiad_rdf.model.words import Link, Translation
from tiad_rdf.sources.protocol import Findings


class Additions(NamedTuple):
    """All that goes into a file."""

    language: str
    rows: Mapping[str, Sequence[Translation]]
    """For the slots of some senses, their words, best first. These replace any that we wrote there before."""
    credit: str = ""
    """One line that names the sources of the evidence and their licence."""


class OwnFile(Protocol):
    """A user's dictionary, parsed once with the place of each sense. It is made from a file and options."""

    @property
    def links(self) -> Sequence[Link]:
        """What the format's reader gives for the file, with a `slot` in every link."""

    @property
    def findings(self) -> Findings:
        """What the reader reports. `marked` lists the senses that an earlier `gloss` wrote into."""

    def authors_text(self) -> Counter[str]:
        """Return the text of each row or entry, without our additions and without an editor's layout."""

    def glossed(self, additions: Additions) -> bytes:
        """Return the whole file with the additions. All else keeps its bytes."""
