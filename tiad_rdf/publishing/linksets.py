"""The links from a release to other lexicons, as VoID linksets."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from os.path import commonprefix
from typing import NamedTuple

from tiad_rdf.model.words import Word
from tiad_rdf.open_store import Store, snapshot_of
from tiad_rdf.publishing.edition import Edition
from tiad_rdf.rdf.iris import Iris, off_page
from tiad_rdf.runtime import progress
from tiad_rdf.sparql.links import Links, Triple

_log = logging.getLogger(__name__)


class Linkset(NamedTuple):
    """The links of one source that share a property and a direction."""

    name: str
    license: str
    credit: str
    predicate: str
    is_inward: bool
    """Whether our IRIs are the objects."""
    links: list[Triple]

    @property
    def property_name(self) -> str:
        return re.split("[#/:]", self.predicate)[-1]

    @property
    def uri_space(self) -> str:
        """What all the other side's IRIs start with, if they are of one host."""
        shared = commonprefix([link[0 if self.is_inward else 2] for link in self.links])  # noqa: RUF071
        found = re.match(r"\w+://[^/]+/(?:.*[/#])?", shared)
        return found[0] if found else ""

    def our_end(self, link: Triple) -> str:
        return link[2 if self.is_inward else 0]


def find_linksets(stores: Iterable[Store], edition: Edition) -> list[Linkset]:
    """Return the links in some stores that start or end in the published runs."""
    held = (snapshot_of(store).contents for store in stores)
    sources = [(contents, part) for contents in held for part in contents.of_kind("links")]
    if not sources:
        return []
    entries = {word: iri for run in edition.runs for word, iri in edition.entries(run).items()}
    linksets = []
    for contents, part in sources:
        with progress.step(f"Linking to {part.name}"):
            links = Links.read(contents.files(part).read_given())
        groups: dict[tuple[str, bool], set[Triple]] = defaultdict(set)
        matched = ((link, False) for link in links.matches(entries.items()))
        for link, is_inward in (*matched, *_stated(links.stated, contents.iris, entries, edition)):
            groups[link[1], is_inward].add(link)
        if not groups:
            _log.warning("Nothing in the published runs links to %s, so it gives no linkset.", part.name)
        linksets += [
            Linkset(part.name, part.license, part.credit, *key, sorted(groups[key])) for key in sorted(groups)
        ]
    return linksets


def _stated(
    links: Iterable[Triple], private: Iris, entries: Mapping[Word, str], edition: Edition
) -> Iterator[tuple[Triple, bool]]:
    """Yield the user's links that have an end in the release, and whether only the object is."""
    public, entry_iris = Iris(edition.base), set(entries.values())

    def published(iri: str) -> str | None:
        # A user may name a word under the store's base or the public one, and with or without escapes.
        iri = private.rebase(iri, public.base)
        if not public.owns(iri):
            return iri if iri in entry_iris else None
        path = off_page(iri.removeprefix(public.base))
        if path.startswith("word/") and path.count("/") == 2:
            return entries.get(public.word_at(path))
        iri = edition.address(public.base + path)
        return iri if iri in edition.minted else None

    def is_ours(iri: str) -> bool:
        return private.owns(iri) or public.owns(iri)

    for subject, predicate, object_ in links:
        if (ours := published(subject)) and not is_ours(object_):
            yield (ours, predicate, object_), False
        elif (ours := published(object_)) and not is_ours(subject):
            yield (subject, predicate, ours), True
