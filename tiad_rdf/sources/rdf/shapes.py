"""Finding translations in RDF, in each of the shapes that lexical data takes."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.words import Entry, Link, Sense, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.licenses import find_license, strictest_license
from tiad_rdf.sources import protocol
from tiad_rdf.sources.links import LinkMaker
from tiad_rdf.sources.protocol import MAX_PAIRS, Findings, ReadOptions
from tiad_rdf.sources.rdf.concepts import ConceptFinder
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
_TOO_MANY_ENDS = f"translations that join over {MAX_PAIRS:,} pairs"


class Facts:
    """The statements of one dictionary that bear on its translations. Terms stay as N-Triples has them."""

    def __init__(self) -> None:
        self._objects: dict[str, Objects] = {term: {} for role in FILE_ROLES.values() for term in role}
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
            left_sense = _iri(left) if left in senses else ""
            right_sense = _iri(right) if right in senses else ""
            for one, other in product(lefts, rights):
                if not other.iri:
                    other = _with_pos_of(one, other)
                if directed or _rank(one, first) <= _rank(other, first):
                    link = Link(one, other, _iri(node), left_sense, right_sense)
                else:
                    link = Link(other, one, _iri(node), right_sense, left_sense)
                # A shortcut starts at the sense itself, where a translation's node may have one of its own.
                link = link if node else link._replace(sense=link.left_sense)
                yield self._with_notes(link) if has_notes else link
        yield from self._dbnary_links(skipped)

    def concepts(self, languages: tuple[str, str] | None, skipped: Counter[str]) -> list[ConceptWords]:
        """Return the concepts with words in several languages. A thesaurus is cut to some `languages`."""
        is_thesaurus = not (self._of["written"] or self._of["lemma"])
        findings = Findings(skipped)
        maker = LinkMaker(ReadOptions(languages if is_thesaurus else None), findings)
        finder = ConceptFinder(self._of, self.lexicon, maker)
        if is_thesaurus:
            finder.add_thesaurus()
        finder.add_exported()
        finder.add_shared("item")
        # A shared concept is OntoLex's weakest way to give a translation, so it counts only alone.
        if not any(self._of[role] for role in ("source", "relates", "shortcut", "translation of")):
            finder.add_shared("concept")
        return findings.concepts

    @property
    def in_ontolex(self) -> bool:
        """Whether the statements already have the shape of Apertium RDF v2. Ask after `links`."""
        tags_give_pos = any(entry not in self._of["pos"] for entry in self._of["tag"])
        senses = (sense for senses in self._of["sense"].values() for sense in senses)
        has_v2_properties = all(entry in self._of["form"] for entry in self._of["canonical"])
        has_v2_properties &= all(sense in self._of["sense of"] for sense in senses)
        is_plain = self.lexicon.is_plain and has_v2_properties
        return is_plain and not tags_give_pos and not any(self._objects[term] for term in NOT_V2)

    @property
    def described(self) -> set[str]:
        """The senses, entries and forms that these statements could lend to another file."""
        roles = ("form", "canonical", "written", "lemma", "label")
        return set(self.lexicon.senses).union(*(self._of[role] for role in roles))

    def concepts_of(self, entry: str) -> list[str]:
        """Return the IRIs of what the entry with some IRI denotes or evokes."""
        return [_iri(node) for node in self._of["concept"].get(f"<{entry}>", ())]

    def instances(self, class_: str) -> list[str]:
        return [_iri(node) for node, classes in self._of["type"].items() if f"<{class_}>" in classes]

    def rights(self) -> tuple[str, str]:
        """Return the strictest licence that the data gives itself, and its creators."""
        sets = [node for node, classes in self._of["type"].items() if DATASETS.intersection(classes)]

        def stated(role: str) -> list[str]:
            return sorted({term for node in sets for term in self._of[role].get(node, ())})

        notices = stated("license")
        license_ = strictest_license(map(_license_in, notices))
        # Where the licences are not understood, the credit keeps their words.
        credits = stated("credit") + ([] if license_ else notices)
        return license_, "; ".join(map(ntriples.value, credits))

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

    def _with_notes(self, link: Link) -> Link:
        """Add what our own RDF keeps of Apertium's tags and directions, and of a source's senses."""

        def note(role: str, node: str) -> str:
            return self._text(role, f"<{node}>")

        direction = note("direction", link.iri)
        number = note("sense number", link.left_sense)
        # Before 0.3, each translation had a source sense of its own, which held the place.
        place = note("place", link.iri) or note("place", link.left_sense)
        if re.fullmatch(r"[1-9][0-9]{0,5}\.[1-9][0-9]{0,5}", f"{number}.{place}"):
            # `restored_senses` makes the whole sense from all the links that have its number.
            numbered = Sense(link.left.word, "", int(number), ())
            glosses = map(ntriples.read_literal, self._of["definition"].get(f"<{link.left_sense}>", ()))
            in_language = (text for text, tag in glosses if tag == link.right.word.language.lower())
            link = link._replace(
                gloss=next(in_language, note("sense gloss", link.left_sense)),
                identifier=note("identifier", link.left_sense),
                source_sense=numbered,
                place=int(place),
            )
        return link._replace(
            left=link.left._replace(analysis=note("analysis", link.left_sense) or link.left.analysis),
            right=link.right._replace(analysis=note("analysis", link.right_sense) or link.right.analysis),
            direction=direction if direction in ("LR", "RL") else "",
            sense=note("sense label", link.left_sense) or link.sense,
        )

    def _dbnary_links(self, skipped: Counter[str]) -> Iterator[Link]:
        """Yield DBnary's translations, each of which is a node with a literal and no entry."""
        for node, origins in self._of["translation of"].items():
            lefts = {entry: origin for origin in origins for entry in self.lexicon.at(origin, None)}
            rights = list(self._dbnary_words(node))
            if not lefts:
                skipped[self._fault(origins[0])] += 1
            elif not rights:
                skipped["translations with no written form or language"] += 1
            for (left, origin), right in product(lefts.items(), rights):
                sense = _iri(origin) if origin in self.lexicon.senses else ""
                label = " ".join((sense or self._text("gloss", node)).split())
                yield Link(left, _with_pos_of(left, right), _iri(node), sense, sense=label)

    def _dbnary_words(self, node: str) -> Iterator[Entry]:
        gender = genders(tuple(self._of["gender"].get(node, ())))
        for term in self._of["written form"].get(node, ()):
            form, language, text, tag = read_literal(term)
            if not tag:
                language = self.lexicon.language(node, "target language")
            if form and language:
                yield Entry(Word(form, "", language), text, tag, gender=gender)

    def _text(self, role: str, node: str) -> str:
        """Return a node's first value in a role, or ""."""
        return ntriples.value(self._of[role].get(node, ['""'])[0])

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


def _iri(node: str) -> str:
    """Return a node's IRI without its angle brackets."""
    return node[1:-1]


def _license_in(term: str) -> str:
    return _iri(term) if term.startswith("<") else find_license(ntriples.value(term))


def _with_pos_of(headword: Entry, translation: Entry) -> Entry:
    """Give a translation that is only a literal its headword's part of speech."""
    return translation._replace(word=translation.word._replace(pos=headword.word.pos))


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
