"""What a store holds at one moment: its parts, and the folder of their files."""

import hashlib
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path

from tiad_rdf.errors import TiadError
from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.store.parts import Part, PartFiles


def new_key() -> str:
    return secrets.token_hex(8)


def short_hash(value: object) -> str:
    """Stand for a value by its repr. A manifest may be passed on, so it shows no path or URL but this way."""
    text = value if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]


@dataclass
class Contents:
    """A change edits a copy, so the contents that a reader was given never change."""

    base_iri: str
    parts: dict[str, Part]
    """By name."""
    folder: Path
    verdicts: tuple[Verdict, ...] = ()
    """Those that came with a load. They are committed here, and then moved to the file of verdicts."""
    hold: object = field(default=None, compare=False)
    """Whatever keeps the files from being deleted while they are in use."""

    @property
    def iris(self) -> Iris:
        return Iris(self.base_iri)

    def copy(self, folder: Path) -> "Contents":
        return replace(self, parts=dict(self.parts), folder=folder)

    def files(self, part: Part) -> PartFiles:
        return PartFiles(self.folder, part, self.hold)

    def of_kind(self, *kinds: str) -> list[Part]:
        return [part for _, part in sorted(self.parts.items()) if part.kind in kinds]

    def free_name(self, name: str) -> str:
        """Return a name, with a number after it if it is taken."""
        names = (name, *(f"{name}-{number}" for number in range(2, len(self.parts) + 3)))
        return next(candidate for candidate in names if candidate not in self.parts)

    def find(self, name: str, *kinds: str) -> Part:
        """Return the part with a name, or else the only one with that language pair or run name."""
        parts = self.of_kind(*kinds)
        found = [part for part in parts if part.name == name]
        found = found or [part for part in parts if name.casefold() in _other_names(part)]
        if len(found) == 1:
            return found[0]
        if found:
            raise TiadError(
                f"{name!r} could mean {' or '.join(part.name for part in found)}. Give one of those."
            )
        held = ", ".join(part.name for part in parts) or "none"
        raise TiadError(f"The store has no {' or '.join(kinds)} named {name!r}. It has: {held}.")


def _other_names(part: Part) -> set[str]:
    names = {part.name, *part.name.split("/", 1)}
    if part.kind != "run":
        names |= set(part.files)
        names |= {
            "-".join(order) for pair in part.sizes for order in (pair, pair[::-1]) if len(part.sizes) == 1
        }
    return {name.casefold() for name in names}
