"""Finding translations in RDF, in each of the shapes that lexical data takes."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

from tiad_rdf.model.words import Entry, Link, Sense, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.sources import protocol
from tiad_rdf.sources.links import LinkMaker, count_pairs
from tiad_rdf.sources.protocol import MAX_PAIRS, Findings, ReadOptions
from tiad_rdf.sources.rdf.entries import Lexicon, Objects, read_literal
from tiad_rdf.sources.rdf.roles import (
    DATASETS,
    FILE_ROLES,
    INFERRED,
    NO_WORD,
    NOT_V2,
    TRANSLATION,
    UNINFORMATIVE,
    genders,
)

_LENT = (
    *("form", "canonical", "other", "written", "lemma", "label", "pos", "tag", "gender"),
    *("sense of", "sense", "entry", "language"),
)
_SCHEME = "<http://www.w3.org/2004/02/skos/core#ConceptScheme>"
_TOO_MANY_ENDS = f"translations that join over {MAX_PAIRS:,} pairs"


class Facts:
    """The statements of one dictionary that bear on its translations. Terms stay as N-Triples has them."""

    def __init__(self) -> None:
        self._objects: dict[str, Objects] = {term: {} for role in FILE_ROLES.values() for term in role}
        self._by_concept = False
        self.missing: set[str] = set()
        """The nodes that translations lead to and that nothing describes. `links` fills it."""

    def add(self, block: bytes) -> None:
        _collect(block, self._objects)

    def borrow(self, block: bytes) -> None:
        """Add what another dictionary says of its entries and senses, but none of its translations."""
        _collect(block, {term: self._objects[term] for role in _LENT for term in FILE_ROLES[role]})

    def links(self, languages: tuple[str, str] | None, skipped: Counter[str]) -> Iterator[Link]:
        """Yield every translation. `languages` serves for a source and target that have none."""
        first, second = languages or (None, None)
        words_at, senses = self.lexicon.at, self.lexicon.senses
        has_notes = any(self._of[role] for role in ("analysis", "direction", "sense label", "place"))
        for node, left, right, directed in self._relations(skipped):
            lefts = words_at(left, first if directed else None)
            rights = words_at(right, second if directed else None)
            if not lefts or not rights:
                skipped[self._fault(right if lefts else left)] += 1
            elif len(lefts) * len(rights) > MAX_PAIRS:
                skipped[_TOO_MANY_ENDS] += 1
                continue
            left_sense = left[1:-1] if left in senses else ""
            right_sense = right[1:-1] if right in senses else ""
            for a, b in product(lefts, rights):
                if not b.iri:
                    b = b._replace(word=b.word._replace(pos=a.word.pos))
                if directed or _rank(a, first) <= _rank(b, first):
                    link = Link(a, b, node[1:-1], left_sense, right_sense)
                else:
                    link = Link(b, a, node[1:-1], right_sense, left_sense)
                # A shortcut starts at the sense itself, where a translation's node may have one of its own.
                link = link if node else link._replace(sense=link.left_sense)
                yield self._with_notes(link) if has_notes else link
        yield from self._dbnary_links(skipped)
        if not (self._of["written"] or self._of["lemma"]):
            yield from self._thesaurus_links(languages, skipped)

    @property
    def in_ontolex(self) -> bool:
        """Whether the statements already have the shape of Apertium RDF v2. Ask after `links`."""
        tags_give_pos = any(entry not in self._of["pos"] for entry in self._of["tag"])
        senses = (sense for senses in self._of["sense"].values() for sense in senses)
        has_v2_properties = all(entry in self._of["form"] for entry in self._of["canonical"])
        has_v2_properties &= all(sense in self._of["sense of"] for sense in senses)
        is_plain = self.lexicon.is_plain and has_v2_properties and not self._by_concept
        return is_plain and not tags_give_pos and not any(self._objects[term] for term in NOT_V2)

    @property
    def described(self) -> set[str]:
        """The senses, entries and forms that these statements could lend to another file."""
        roles = ("form", "canonical", "written", "lemma", "label")
        return set(self.lexicon.senses).union(*(self._of[role] for role in roles))

    def instances(self, class_: str) -> list[str]:
        return [node[1:-1] for node, classes in self._of["type"].items() if f"<{class_}>" in classes]

    def rights(self) -> tuple[str, str]:
        """Return the licence that the data gives itself, if it gives just one, and its creators."""
        sets = [node for node, classes in self._of["type"].items() if DATASETS.intersection(classes)]
        stated = (self._of[role] for role in ("license", "credit"))
        licenses, credits = (sorted({term for node in sets for term in own.get(node, ())}) for own in stated)
        only = licenses[0][1:-1] if len(licenses) == 1 and licenses[0].startswith("<") else ""
        return only, "; ".join(map(ntriples.value, credits))

    @cached_property
    def _of(self) -> dict[str, Objects]:
        """Each subject's distinct objects, by role. No statement may be added once this is read."""
        return {role: _merged([self._objects[term] for term in terms]) for role, terms in FILE_ROLES.items()}

    def _relations(self, skipped: Counter[str]) -> Iterator[tuple[str, str, str, bool]]:
        """Yield each translation's node or "", its two ends, and whether the first is its source."""
        types, sources, targets, related = (
            self._of[role] for role in ("type", "source", "target", "relates")
        )
        members = {node for nodes in self._of["member"].values() for node in nodes}
        for node in dict.fromkeys([*sources, *targets, *related]):
            classes = types.get(node, ())
            plain = not classes and node not in self._of["category"]
            if INFERRED in classes:
                skipped[protocol.INFERRED] += 1
            elif not (plain or node in members or TRANSLATION.intersection(classes)):
                skipped["relations that are not translations"] += 1
            elif len(sources.get(node, ())) * len(targets.get(node, ())) > MAX_PAIRS:
                skipped[_TOO_MANY_ENDS] += 1
            elif node in sources and node in targets:
                yield from ((node, left, right, True) for left in sources[node] for right in targets[node])
            else:
                ends = sorted({*related.get(node, ()), *sources.get(node, ()), *targets.get(node, ())})
                if len(ends) < 2:
                    skipped["translations with only one end"] += 1
                elif len(ends) * (len(ends) - 1) > 2 * MAX_PAIRS:
                    skipped[_TOO_MANY_ENDS] += 1
                else:
                    yield from ((node, left, right, False) for left, right in combinations(ends, 2))
        for left, rights in self._of["shortcut"].items():
            yield from (("", left, right, True) for right in rights)
        # A shared concept is OntoLex's weakest way to give a translation, so it counts only alone.
        stated = sources or related or self._of["shortcut"] or self._of["translation of"]
        yield from self._sharing("item", skipped)
        yield from () if stated else self._sharing("concept", skipped)

    def _sharing(self, role: str, skipped: Counter[str]) -> Iterator[tuple[str, str, str, bool]]:
        """Yield the senses or entries that share a concept and a part of speech, and differ in language."""
        concepts: dict[tuple[str, str], dict[str, dict[str, None]]] = {}
        for end, nodes in self._of[role].items():
            for node, entry in product(nodes, self.lexicon.at(end, None)[:1]):
                key = self._of["index"].get(node, [node])[0], entry.word.pos
                concepts.setdefault(key, {}).setdefault(entry.word.language, {})[end] = None
        for languages in concepts.values():
            if count_pairs(languages.values()) > MAX_PAIRS:
                skipped[_TOO_MANY_ENDS] += 1
                continue
            for lefts, rights in combinations(languages.values(), 2):
                self._by_concept = True
                yield from (("", left, right, False) for left, right in product(lefts, rights))

    def _with_notes(self, link: Link) -> Link:
        """Add what our own RDF keeps of Apertium's tags and directions, and of a source's senses."""

        def note(role: str, node: str) -> str:
            return ntriples.value(self._of[role].get(f"<{node}>", ['""'])[0])

        direction = note("direction", link.iri)
        number = note("sense number", link.left_sense)
        # Before 0.3, each translation had a source sense of its own, which held the place.
        place = note("place", link.iri) or note("place", link.left_sense)
        if re.fullmatch(r"[1-9][0-9]{0,5}\.[1-9][0-9]{0,5}", f"{number}.{place}"):
            # `restored_senses` makes the whole sense from all the links that have its number.
            numbered = Sense(link.left.word, "", int(number), ())
            glosses = map(ntriples.read_literal, self._of["tagged gloss"].get(f"<{link.left_sense}>", ()))
            in_language = (text for text, tag in glosses if tag == link.right.word.language.lower())
            link = link._replace(
                gloss=next(in_language, note("own gloss", link.left_sense)),
                identifier=note("sense identifier", link.left_sense),
                source_sense=numbered,
                place=int(place),
            )
        return link._replace(
            left=link.left._replace(analysis=note("analysis", link.left_sense) or link.left.analysis),
            right=link.right._replace(analysis=note("analysis", link.right_sense) or link.right.analysis),
            direction=direction if direction in ("LR", "RL") else "",
            sense=note("sense label", link.left_sense) or link.sense,
        )

    def _thesaurus_links(self, languages: tuple[str, str] | None, skipped: Counter[str]) -> Iterator[Link]:
        """Yield the labels of each SKOS concept as translations of each other."""
        maker = LinkMaker(ReadOptions(languages), Findings(skipped))
        concepts = {
            node[1:-1]: [
                entry
                for term in terms + self._of["other label"].get(node, [])
                if term[0] == '"' and (entry := maker.entry(*ntriples.read_literal(term)))
            ]
            for node, terms in self._of["preferred label"].items()
            if not (DATASETS | {_SCHEME}).intersection(self._of["type"].get(node, ()))
        }
        self._by_concept |= bool(concepts)
        if maker.wanted - {entry.word.language for own in concepts.values() for entry in own}:
            maker.wanted = frozenset()
        return maker.concepts(concepts, "The thesaurus")

    def _dbnary_links(self, skipped: Counter[str]) -> Iterator[Link]:
        for node, origins in self._of["translation of"].items():
            literals = map(read_literal, self._of["written form"].get(node, ()))
            default = self.lexicon.language(node, "target language")
            written = [
                (form, language, text, tag)
                for form, own, text, tag in literals
                if form and (language := own if tag else default)
            ]
            lefts = {entry: origin for origin in origins for entry in self.lexicon.at(origin, None)}
            if not lefts or not written:
                skipped[
                    "translations with no written form or language" if lefts else self._fault(origins[0])
                ] += 1
            for (left, origin), (form, language, text, tag) in product(lefts.items(), written):
                sense = origin[1:-1] if origin in self.lexicon.senses else ""
                gender = genders(tuple(self._of["gender"].get(node, ())))
                right = Entry(Word(form, left.word.pos, language), text, tag, gender=gender)
                label = sense or ntriples.value(self._of["gloss"].get(node, ['""'])[0])
                yield Link(left, right, node[1:-1], sense, sense=" ".join(label.split()))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._of)

    def _fault(self, end: str) -> str:
        """Say why an end gave no word, and note what another file might describe."""
        entries = self.lexicon.senses.get(end) or [end]
        forms = [form for entry in entries for form in self.lexicon.lemmas(entry)]
        if end[0] == '"' or any(form in self._of["written"] for form in forms):
            return NO_WORD
        self.missing.update(forms or entries)
        return "translations of an entry that is never described"


def _collect(block: bytes, by_property: dict[str, Objects]) -> None:
    find = by_property.get
    for subject, predicate, object_ in ntriples.statements(block):
        objects = find(predicate)
        if objects is None or object_ in UNINFORMATIVE:
            continue
        if subject in objects:
            objects[subject].append(object_)
        else:
            objects[subject] = [object_]


def _merged(tables: list[Objects]) -> Objects:
    """Join the objects of properties that have one role, without repeats."""
    first, *others = [table for table in tables if table] or [{}]
    for table in others:
        for subject, objects in table.items():
            first.setdefault(subject, []).extend(objects)
    for objects in first.values():
        if len(objects) > 1:
            objects[:] = dict.fromkeys(objects)
    return first


def _rank(entry: Entry, first: str | None) -> tuple[bool, str]:
    """Order the ends of an undirected translation as the dictionary's name does, or else by language."""
    return entry.word.language != first, entry.word.language
