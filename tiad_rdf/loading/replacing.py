"""Deciding what a part that was read does to a store: it is new, it is there already, or it replaces."""

import logging
import re
from dataclasses import dataclass, field, replace

from tiad_rdf.store.parts import Contents, Part

_log = logging.getLogger(__name__)

_ORIGINS_KEPT = 4
_DIGESTS_KEPT = 50


@dataclass
class Admission:
    """The decisions of one load."""

    contents: Contents
    replacing: bool = False
    """Whether a part replaces its namesake from another place."""
    license: str = ""
    credit: str = ""
    """These two are what the user gave, for every source."""
    admitted: set[str] = field(default_factory=set)
    """The names of the parts that this load gave, which it therefore never replaces."""

    def namesakes(self, name: str) -> tuple[Part, ...]:
        """Return the dictionaries that have a name, alone or with the number that set them apart."""
        return tuple(old for old in self.contents.of_kind("dictionary") if _is_named(old, name))

    def admit(self, part: Part, label: str) -> bool:
        """Take a dictionary or a file of links. Return whether it is new to the store."""
        held = self.contents.of_kind(part.kind)
        twin = next((old for old in held if self._same(old, part)), None)
        if not (twin or part.origins or self.replacing):
            for old in held:
                if part.digest in old.superseded:
                    _log.warning(
                        "The store has a newer %s, which stays. To go back, use --replace.", old.name
                    )
                    self.admitted.add(old.name)
                    return False
        outdated = [old for old in self._earlier_selves(part, held) if old is not twin]
        for old in outdated:
            _log.info("Replacing %s with %s.", old.name, label)
            del self.contents.parts[old.name]
        if twin and not _is_named(twin, part.name):
            name, kept, outdated = twin.name, twin, []
        elif twin:
            origins = tuple(dict.fromkeys(part.origins + twin.origins))[:_ORIGINS_KEPT]
            kept = replace(twin, origins=twin.origins if set(origins) == set(twin.origins) else origins)
            kept = replace(kept, method=part.method) if part.origins else kept
            name = part.name if any(old.name == part.name for old in outdated) else twin.name
            del self.contents.parts[twin.name]
        else:
            name, kept = outdated[0].name if outdated else self._free_name(part, label), part
        if twin and not outdated and name not in self.admitted:
            _log.info("%s is already in the store%s.", label, "" if name == part.name else f", as {name}")
        self.contents.parts[name] = self._succeeding(replace(kept, name=name), outdated)
        self.admitted.add(name)
        return not twin

    def admit_run(self, part: Part, label: str) -> None:
        """Take a run, unless its namesake may be newer work."""
        old = self.contents.parts.get(part.name)
        if not old or not self.contents.files(old).is_intact():
            self.contents.parts[part.name] = part
        elif old.digest == part.digest:
            _log.info("The run %s is already in the store.", part.name)
        elif self.replacing or not set(old.origins).isdisjoint(part.origins):
            _log.info("Replacing the run %s with that of %s.", part.name, label)
            self.contents.parts[part.name] = part
        else:
            _log.warning(
                "The store has another run %s, which stays. To take that of %s instead, use --replace.",
                part.name,
                label,
            )
        self.admitted.add(part.name)

    def _same(self, old: Part, new: Part) -> bool:
        if old.key == new.key:
            return True
        files = self.contents.files(old)
        if (old.digest, old.sizes) != (new.digest, new.sizes) or not files.is_intact():
            return False
        # Equal bytes give other links under other options or names, so what was just read is compared whole.
        compared = new.kind == "dictionary" and new.origins and (old.origins or old.name == new.name)
        return not compared or files.table.read_bytes() == self.contents.files(new).table.read_bytes()

    def _earlier_selves(self, part: Part, held: list[Part]) -> list[Part]:
        """Return the parts that a new one takes the place of, its namesake first."""
        earlier = [old for old in held if old.name not in self.admitted]
        same_place = [old for old in earlier if not set(old.origins).isdisjoint(part.origins)]
        # One file may hold several dictionaries, each with its own name.
        same_place = [old for old in same_place if _is_named(old, part.name)] or same_place
        namesakes = [
            old
            for old in earlier
            if old.name == part.name and (self.replacing or (old.digest == part.digest and not same_place))
        ]
        return namesakes + [old for old in same_place if old not in namesakes]

    def _free_name(self, part: Part, label: str) -> str:
        name = self.contents.free_name(part.name)
        if name != part.name and part.name not in self.admitted:
            _log.warning(
                "The store has another %s, so %s is named %s. To replace instead, use --replace.",
                part.name,
                label,
                name,
            )
        return name

    def _succeeding(self, part: Part, outdated: list[Part]) -> Part:
        """Return a part with the user's licence and credit, or its own, or those of what it replaces."""
        versions = [part, *outdated]
        digests = dict.fromkeys(digest for old in versions for digest in (old.digest, *old.superseded))
        return replace(
            part,
            license=self.license or next((old.license for old in versions if old.license), ""),
            credit=self.credit or next((old.credit for old in versions if old.credit), ""),
            superseded=tuple(digests)[1:_DIGESTS_KEPT],
        )


def _is_named(part: Part, name: str) -> bool:
    return re.fullmatch(rf"{re.escape(name)}(-\d+)?", part.name) is not None
