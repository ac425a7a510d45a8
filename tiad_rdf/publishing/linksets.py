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
from tiad_rdf.rdf.iris import Iris, off_page, run_path, word_in_slug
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
        shared = commonprefix(list(map(self.their_end, self.links)))  # noqa: RUF071
        found = re.match(r"\w+://[^/]+/(?:.*[/#])?", shared)
        return found[0] if found else ""

    def our_end(self, link: Triple) -> str:
        subject, _, object_ = link
        return object_ if self.is_inward else subject

    def their_end(self, link: Triple) -> str:
        subject, _, object_ = link
        return subject if self.is_inward else object_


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
            _, predicate, _ = link
            groups[predicate, is_inward].add(link)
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

    run_paths = {run_path(run.key): edition.path_of(run) for run in edition.runs}

    def published(iri: str) -> str | None:
        # A user may name a thing as the store does or as the release does, and with or without escapes.
        iri = private.rebase(iri, public.base)
        if not public.owns(iri):
            return iri if iri in entry_iris else None
        steps = off_page(iri.removeprefix(public.base)).split("/")
        match steps:
            case ["word", language, text]:
                return entries.get(word_in_slug(text, language))
            case ["run", languages, name, *rest] if f"run/{languages}/{name}" in run_paths:
                steps = [run_paths[f"run/{languages}/{name}"], *rest]
        return edition.find("/".join(steps))

    def is_ours(iri: str) -> bool:
        return private.owns(iri) or public.owns(iri)

    for subject, predicate, object_ in links:
        published_subject, published_object = published(subject), published(object_)
        if published_subject and not is_ours(object_):
            yield (published_subject, predicate, object_), False
        elif published_object and not is_ours(subject):
            yield (subject, predicate, published_object), True
