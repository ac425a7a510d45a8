"""Which evidence a run draws on: the user's sources, Apertium's dictionaries and the sense inventory.

docs/commands.md gives the rules as a table.
"""

import logging
from collections.abc import Callable, Iterable, Set
from functools import partial
from typing import NamedTuple

from tiad_rdf.errors import TiadError
from tiad_rdf.inference.concepts import parts_joining
from tiad_rdf.inference.paths import Languages, linking
from tiad_rdf.inference.request import Request, language_pair
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.wordgraph import connected
from tiad_rdf.open_store import Store, snapshot_of, wishes_of, with_bundled
from tiad_rdf.runtime.resources import BUNDLED_LANGUAGES, BUNDLED_PAIRS
from tiad_rdf.store.parts import Part

_log = logging.getLogger(__name__)

_FILLED = 0.9
"""A column counts as filled if it gives this share of the pairs that the fullest one gives."""


class Grounds(NamedTuple):
    """What one run draws on."""

    store: Store
    """The user's store, with the bundled dictionaries if they have joined in."""
    source: str
    target: str
    uses_inventory: bool
    uses_concepts: bool = False
    """Whether the pairs that share a concept of the user's own files are rows too."""
    uses_scorer: bool = True
    """False if those concepts are all that joins the two languages."""


def grounds_for(
    store: Store, request: Request, source: str, target: str, *, inventory_by_default: bool = True
) -> Grounds:
    """Choose the evidence for a run.

    Without `inventory_by_default`, the inventory must be asked for, and no concept gives a direct pair.
    """
    snapshot = snapshot_of(store)
    dictionaries = snapshot.contents.of_kind("dictionary")
    held = _pairs(dictionaries)
    source, target = language_pair(source, target, _languages(held))
    wants_pivots = request.pivots or request.query or request.filters.only_new
    joining = parts_joining(snapshot, source, target) if inventory_by_default and not wants_pivots else []
    if not joining:
        return _grounds_of_scorer(store, request, source, target, inventory_by_default)
    has_other_dictionary = any(source in part.languages for part in dictionaries if part not in joining)
    if has_other_dictionary or wishes_of(store).inventory:
        grounds = _grounds_of_scorer(store, request, source, target, inventory_by_default)
        held = _pairs(snapshot_of(grounds.store).contents.of_kind("dictionary"))
    else:
        grounds = Grounds(store, source, target, uses_inventory=False)
    has_paths = grounds.uses_inventory or _connects(held, source, target, request.scorer.whole_graph)
    # Any other scorer that has paths to score gives its own rows alone.
    return grounds._replace(uses_concepts=request.ranker is not None or not has_paths, uses_scorer=has_paths)


def _grounds_of_scorer(
    store: Store, request: Request, source: str, target: str, inventory_by_default: bool
) -> Grounds:
    dictionaries = snapshot_of(store).contents.of_kind("dictionary")
    wants_inventory = wishes_of(store).inventory
    may_use_inventory = request.ranker is not None and not request.pivots and request.query is None
    if wants_inventory and not may_use_inventory:
        raise TiadError("--inventory needs the default scorer, with no --pivot and no --paths.")
    if wants_inventory is None:
        wants_inventory = inventory_by_default and _needs_inventory(dictionaries, source, target)
    if wants_inventory and may_use_inventory:
        grounds = _grounds_with_inventory(store, request, source, target)
        if grounds:
            return grounds
    if request.query is None:
        store = dictionaries_for(store, source, target, request.scorer.whole_graph)
    if not snapshot_of(store).contents.parts:
        raise TiadError(
            f"No dictionary holds {language_name(source)} and {language_name(target)}. Give a source, or "
            "use the default scorer with no --pivot, which can draw on the sense inventory."
        )
    return Grounds(store, source, target, uses_inventory=False)


def _grounds_with_inventory(store: Store, request: Request, source: str, target: str) -> Grounds | None:
    """Return the evidence if both languages can be reached from the inventory, perhaps through Apertium's."""
    from tiad_rdf.inventory.extended import inventory_with

    has = inventory_with(snapshot_of(store).concepts()).has
    held = _pairs(snapshot_of(store).contents.of_kind("dictionary"))
    with_apertium = held | BUNDLED_PAIRS if wishes_of(store).bundled is None else held
    for language in (source, target):
        if not has(language) and language not in _languages(with_apertium):
            raise TiadError(
                f"No dictionary holds the language {language!r}, and neither does the sense inventory. "
                f"`tiad-rdf info` lists the languages. Add a dictionary between {language_name(language)} "
                "and one of them. FreeDict (freedict.org) and Wiktionary's extracts (kaikki.org) have many."
            )

    def reach_both(pairs: Set[Languages]) -> bool:
        return _meets_inventory(has, pairs, source, target) and _meets_inventory(has, pairs, target, source)

    if not reach_both(with_apertium):
        return None
    apertium_connects = connected(with_apertium, source, target)
    if not reach_both(held):
        joined = _joined_by_bundled(store, source, target)
        has_senses = bool(snapshot_of(store).senses.between(source, target))
        return Grounds(joined, source, target, uses_inventory=has_senses or not apertium_connects)
    # The ranker's files of evidence bear only on the candidates that dictionaries give.
    has_files = request.ranker is not None and request.ranker.draws_on_files
    if has_files and apertium_connects and not connected(held, source, target):
        store = _joined_by_bundled(store, source, target)
    return Grounds(store, source, target, uses_inventory=True)


def dictionaries_for(store: Store, source: str, target: str, whole_graph: bool = True) -> Store:
    """Return a store, with the bundled dictionaries if it takes those to connect two languages."""
    held = _pairs(snapshot_of(store).contents.of_kind("dictionary"))
    source, target = language_pair(source, target, _languages(held))
    connects = partial(_connects, source=source, target=target, whole_graph=whole_graph)
    may_join = wishes_of(store).bundled is None and not (
        held and _languages(held).isdisjoint((source, target))
    )
    if may_join and not connects(held) and connects(held | BUNDLED_PAIRS):
        return _joined_by_bundled(store, source, target)
    return store


def _connects(pairs: Set[Languages], source: str, target: str, whole_graph: bool) -> bool:
    return connected(pairs, source, target) if whole_graph else bool(linking(pairs, source, target))


def dictionaries_connect(dictionaries: Iterable[Part], source: str, target: str) -> bool:
    """Tell whether dictionaries lead from one language to another.

    A table whose column for the target is only partly filled leads nowhere from its other rows.
    """
    pairs = set()
    for part in dictionaries:
        is_partial = _is_partly_translated(part, source, target)
        pairs |= {pair for pair in part.sizes if not (is_partial and target in pair)}
    return connected(pairs, source, target)


def _is_partly_translated(part: Part, source: str, target: str) -> bool:
    direct = part.sizes.get((min(source, target), max(source, target)))
    if direct is None:
        return False
    return direct < _FILLED * max(size for pair, size in part.sizes.items() if source in pair)


def _needs_inventory(dictionaries: list[Part], source: str, target: str) -> bool:
    """Tell whether neither the user's own dictionaries nor Apertium's alone are enough."""
    users = [part for part in dictionaries if not part.is_bundled]
    if dictionaries_connect(users, source, target):
        return False
    brings_dictionary = not _languages(_pairs(users)).isdisjoint((source, target))
    return brings_dictionary or not dictionaries_connect(dictionaries, source, target)


def _meets_inventory(has: Callable[[str], bool], pairs: Set[Languages], language: str, other: str) -> bool:
    """Tell whether the inventory has a language, or one that is at most two dictionaries away from it."""
    usable = [pair for pair in pairs if other not in pair]
    reached = {language}
    for _ in range(2):
        reached |= {code for pair in usable if not reached.isdisjoint(pair) for code in pair}
    return any(map(has, reached))


def _joined_by_bundled(store: Store, source: str, target: str) -> Store:
    _log.info(
        "These sources do not connect %s and %s, so the bundled Apertium dictionaries join in. They are "
        "under the GPL, so the result is under GPL-3. --no-bundled leaves them out.",
        *map(language_name, (source, target)),
    )
    return with_bundled(store)


def _pairs(dictionaries: Iterable[Part]) -> set[Languages]:
    return {pair for part in dictionaries for pair in part.sizes}


def _languages(pairs: Iterable[Languages]) -> set[str]:
    return {language for pair in pairs for language in pair}


def is_apertium_pair(source: str, target: str) -> bool:
    """Tell whether the bundled dictionaries have both languages."""
    return BUNDLED_LANGUAGES.issuperset(language_pair(source, target, BUNDLED_LANGUAGES))
