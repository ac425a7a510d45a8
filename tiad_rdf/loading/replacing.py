"""What a load replaces in a store.

A load replaces the dictionary that came from the same file and has the same languages. With `--replace`, it
also replaces the dictionary or run of the same name, and other reviewers' earlier verdicts.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tiad_rdf.errors import TiadError
from tiad_rdf.model.verdicts import Verdict, described
from tiad_rdf.runtime.wording import counted
from tiad_rdf.store.parts import Contents, Part
from tiad_rdf.store.verdicts import Verdicts

_log = logging.getLogger(__name__)

_ORIGINS_KEPT = 4
_SUPERSEDED_KEPT = 49
_CLASHES_SHOWN = 20


@dataclass
class Merge:
    """Adds the parts and verdicts of one load to a store's contents."""

    contents: Contents
    replacing: bool = False
    license: str = ""
    """The licence that the user gave, for every source."""
    credit: str = ""
    """The credit that the user gave, for every source."""
    added: set[str] = field(default_factory=set)
    """The names of the parts that this load gave, which it therefore never replaces."""

    def named(self, name: str) -> tuple[Part, ...]:
        """Return the dictionaries that have a name, alone or with the number that set them apart."""
        return tuple(old for old in self.contents.of_kind("dictionary") if _is_named(old, name))

    def add(self, part: Part, label: str) -> bool:
        """Take a dictionary or a file of links. Return whether its content is new to the store."""
        held = self.contents.of_kind(part.kind)
        copy = next((old for old in held if self._is_copy(old, part)), None)
        outdated = [old for old in held if old is not copy and self._is_replaced(old, part)]
        if not (copy or outdated) and self._keeps_newer(part, held):
            return False
        for old in outdated:
            _log.info("Replacing %s with %s.", old.name, label)
            del self.contents.parts[old.name]
        if copy and not _is_named(copy, part.name):
            part = copy
            outdated = []
        elif copy:
            del self.contents.parts[copy.name]
            part = _loaded_again(copy, part, outdated)
        elif outdated and all(old.name != part.name for old in outdated):
            part = replace(part, name=outdated[0].name)
        else:
            part = replace(part, name=self._free_name(part, label))
        if copy and not outdated and part.name not in self.added:
            _log.info("%s is already in the store, as %s.", label, part.name)
        self.contents.parts[part.name] = self._inheriting(part, outdated)
        self.added.add(part.name)
        return not copy

    def add_run(self, part: Part, label: str) -> None:
        """Take a run, unless the store's run of that name may be newer work."""
        old = self.contents.parts.get(part.name)
        if not old or not self.contents.files(old).is_intact():
            self.contents.parts[part.name] = part
        elif old.digest == part.digest:
            _log.info("The run %s is already in the store.", part.name)
        elif self.replacing or _share_a_file(old, part):
            _log.info("Replacing the run %s with that of %s.", part.name, label)
            self.contents.parts[part.name] = part
        else:
            _log.warning(
                "The store has another run %s, which stays. To take that of %s instead, use --replace.",
                part.name,
                label,
            )
        self.added.add(part.name)

    def add_verdicts(self, verdicts: Verdicts, offered: Sequence[Verdict]) -> None:
        """Take each verdict that contradicts none of the store's, or only an earlier one of its reviewer."""
        stayed: list[str] = []
        overruled: list[str] = []
        with verdicts.copy() as trial:
            for new in sorted(offered, key=lambda verdict: verdict.time):
                displaced = trial.displaced(new.key, new)
                previous = displaced[new.key]
                clashes = [old for old in displaced.values() if old and new.contradicts(old)]
                notices = [f"{described(old.pair, old)}, but {described(new.pair, new)}" for old in clashes]
                is_later = all(new.time > trial.last_time(key) for key in displaced)
                is_same_reviewer = bool(new.reviewer) and all(old.reviewer == new.reviewer for old in clashes)
                if is_later and (not clashes or is_same_reviewer or self.replacing):
                    if previous and previous.added:
                        new = new._replace(added=True)
                    trial.take_in([new])
                    self.contents.verdicts += (new,)
                    overruled += notices
                elif clashes:
                    stayed += notices
                elif previous is None:  # The store's last word on the pair was a withdrawal.
                    stayed.append(described(new.pair, None))
        _report(stayed, "The store's verdict stays on %s. With --replace, the later verdict would.")
        _report(
            overruled, "Later verdicts overrule %s. Withdraw one, or prefer again, to put the first back."
        )

    def _is_copy(self, old: Part, new: Part) -> bool:
        """Tell whether the store already has a part's content."""
        if old.key == new.key:
            return True
        files = self.contents.files(old)
        if (old.digest, old.sizes) != (new.digest, new.sizes) or not files.is_intact():
            return False
        # Equal bytes give other links under other options or names, so what was just read is compared whole.
        was_just_read = new.kind == "dictionary" and new.origins
        if was_just_read and (old.origins or old.name == new.name):
            return files.table.read_bytes() == self.contents.files(new).table.read_bytes()
        return True

    def _is_replaced(self, old: Part, new: Part) -> bool:
        """Tell whether a new part takes the place of one that the store held before this load."""
        is_twin = (old.name, old.digest) == (new.name, new.digest)
        same_file = is_twin or _share_a_file(old, new)
        same_languages = old.kind == "links" or not old.sizes.keys().isdisjoint(new.sizes)
        asked = self.replacing and old.name == new.name
        return old.name not in self.added and (asked or (same_file and same_languages))

    def _keeps_newer(self, part: Part, held: list[Part]) -> bool:
        """Tell whether a backup offers a version that the store has since replaced."""
        newer = [old.name for old in held if part.digest in old.superseded]
        if not newer or part.origins or self.replacing:
            return False
        _log.warning("The store has a newer %s, which stays. To go back, use --replace.", newer[0])
        self.added.add(newer[0])
        return True

    def _free_name(self, part: Part, label: str) -> str:
        """Return a name for a new part. Refuse one that may be an edited copy of the store's own."""
        name = self.contents.free_name(part.name)
        old = self.contents.parts.get(part.name)
        if not old or old.name in self.added:
            return name
        if old.sizes.keys() & part.sizes and self.contents.files(old).is_intact():
            old_words = set(self.contents.files(old).link_table().words)
            new_words = set(self.contents.files(part).link_table().words)
            if 2 * len(old_words & new_words) >= min(len(old_words), len(new_words)):
                raise TiadError(
                    f"Is {label} a new version of the store's {old.name}? It lies elsewhere, but shares most "
                    "of its words. If it is, add --replace. To keep both, give the file another name."
                )
        _log.warning(
            "The store has another %s, so %s is named %s. To replace instead, use --replace.",
            part.name,
            label,
            name,
        )
        return name

    def _inheriting(self, part: Part, outdated: list[Part]) -> Part:
        """Return a part with the user's licence and credit, or its own, or those of what it replaces."""
        versions = [part, *outdated]
        digests = dict.fromkeys(digest for old in versions for digest in (old.digest, *old.superseded))
        superseded = tuple(digest for digest in digests if digest != part.digest)
        return replace(
            part,
            license=self.license or next((old.license for old in versions if old.license), ""),
            credit=self.credit or next((old.credit for old in versions if old.credit), ""),
            superseded=superseded[:_SUPERSEDED_KEPT],
        )


def _loaded_again(copy: Part, new: Part, outdated: list[Part]) -> Part:
    """Return the store's copy of a part that was loaded again, with where and how it was read this time."""
    origins = copy.origins
    if not set(new.origins) <= set(origins):
        origins = tuple(dict.fromkeys(new.origins + origins))
    has_freed_its_name = any(old.name == new.name for old in outdated)
    return replace(
        copy,
        name=new.name if has_freed_its_name else copy.name,
        origins=origins[:_ORIGINS_KEPT],
        method=new.method if new.origins else copy.method,
    )


def _share_a_file(old: Part, new: Part) -> bool:
    return not set(old.origins).isdisjoint(new.origins)


def _is_named(part: Part, name: str) -> bool:
    return re.fullmatch(rf"{re.escape(name)}(-\d+)?", part.name) is not None


def _report(clashes: list[str], message: str) -> None:
    if clashes:
        shown = clashes[:_CLASHES_SHOWN]
        if len(clashes) > _CLASHES_SHOWN:
            shown.append("…")
        _log.warning("%s", "\n  ".join([message % counted(len(clashes), "pair"), *shown]))
