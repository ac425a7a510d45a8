"""Finding translations in RDF, in each of the shapes that lexical data takes."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.words import Entry, Link, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.sources.rdf.roles import (
    DATASETS,
    INFERRED,
    NO_WORD,
    NOT_V2,
    ROLES,
    TRANSLATION,
    UNINFORMATIVE,
    language_of,
    parts_of_speech,
)

_Objects = dict[str, list[str]]
"""Each subject's objects."""

_LENT = ("form", "canonical", "other", "written", "pos", "tag", "sense of", "sense", "entry", "language")
_MAX_PAIRS = 10_000
_TOO_MANY_ENDS = f"translations that join over {_MAX_PAIRS:,} pairs"


class Facts:
    """The statements of one dictionary that bear on its translations. Terms stay as N-Triples has them."""

    def __init__(self) -> None:
        self._objects: dict[str, _Objects] = {term: {} for role in ROLES.values() for term in role}
        self._entries: dict[tuple[str, str | None], list[Entry]] = {}
        self.missing: set[str] = set()
        """The nodes that translations lead to and that nothing describes. `links` fills it."""

    def add(self, block: bytes) -> None:
        _collect(block, self._objects)

    def borrow(self, block: bytes) -> None:
        """Add what another dictionary says of its entries and senses, but none of its translations."""
        _collect(block, {term: self._objects[term] for role in _LENT for term in ROLES[role]})

    def links(self, languages: tuple[str, str] | None, skipped: Counter[str]) -> Iterator[Link]:
        """Yield every translation. `languages` serves for a source and target that have none."""
        first, second = languages or (None, None)
        senses = self._sense_entries
        for node, left, right, directed in self._relations(skipped):
            lefts = self._entries_at(left, first if directed else None)
            rights = self._entries_at(right, second if directed else None)
            if not lefts or not rights:
                skipped[self._fault(right if lefts else left)] += 1
            elif len(lefts) * len(rights) > _MAX_PAIRS:
                skipped[_TOO_MANY_ENDS] += 1
                continue
            left_sense, right_sense = (
                left[1:-1] if left in senses else "",
                right[1:-1] if right in senses else "",
            )
            for a, b in product(lefts, rights):
                if directed or _rank(a, first) <= _rank(b, first):
                    yield Link(a, b, node[1:-1], left_sense, right_sense)
                else:
                    yield Link(b, a, node[1:-1], right_sense, left_sense)
        yield from self._dbnary_links(skipped)

    @property
    def in_ontolex(self) -> bool:
        """Whether the statements already have the shape of Apertium RDF v2."""
        tags_give_pos = any(entry not in self._of["pos"] for entry in self._of["tag"])
        return not tags_give_pos and not any(self._objects[term] for term in NOT_V2)

    @property
    def described(self) -> set[str]:
        """The senses, entries and forms that these statements could lend to another file."""
        return {*self._sense_entries, *self._of["form"], *self._of["canonical"], *self._of["written"]}

    def instances(self, class_: str) -> list[str]:
        return [node[1:-1] for node, classes in self._of["type"].items() if f"<{class_}>" in classes]

    def rights(self) -> tuple[str, str]:
        """Return the licence that the data gives itself, if it gives just one, and its creators."""
        licenses, credits = (
            sorted(
                {
                    term
                    for node, terms in self._of[role].items()
                    if DATASETS.intersection(self._of["type"].get(node, ()))
                    for term in terms
                }
            )
            for role in ("license", "credit")
        )
        only = licenses[0][1:-1] if len(licenses) == 1 and licenses[0].startswith("<") else ""
        return only, "; ".join(map(ntriples.value, credits))

    @cached_property
    def _of(self) -> dict[str, _Objects]:
        """Each subject's distinct objects, by role. No statement may be added once this is read."""
        return {role: _merged([self._objects[term] for term in terms]) for role, terms in ROLES.items()}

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
                skipped["inferred translations, which are never evidence"] += 1
            elif not (plain or node in members or TRANSLATION.intersection(classes)):
                skipped["relations that are not translations"] += 1
            elif len(sources.get(node, ())) * len(targets.get(node, ())) > _MAX_PAIRS:
                skipped[_TOO_MANY_ENDS] += 1
            elif node in sources and node in targets:
                yield from ((node, left, right, True) for left in sources[node] for right in targets[node])
            else:
                ends = sorted({*related.get(node, ()), *sources.get(node, ()), *targets.get(node, ())})
                if len(ends) < 2:
                    skipped["translations with only one end"] += 1
                elif len(ends) * (len(ends) - 1) > 2 * _MAX_PAIRS:
                    skipped[_TOO_MANY_ENDS] += 1
                else:
                    yield from ((node, left, right, False) for left, right in combinations(ends, 2))
        for left, rights in self._of["shortcut"].items():
            yield from (("", left, right, True) for right in rights)

    def _dbnary_links(self, skipped: Counter[str]) -> Iterator[Link]:
        for node, origins in self._of["translation of"].items():
            literals = map(_literal, self._of["written form"].get(node, ()))
            default = self._language(node, "target language")
            written = [
                (form, language, text, tag)
                for form, own, text, tag in literals
                if form and (language := own if tag else default)
            ]
            lefts = {entry: origin for origin in origins for entry in self._entries_at(origin, None)}
            if not lefts or not written:
                skipped[
                    "translations with no written form or language" if lefts else self._fault(origins[0])
                ] += 1
            for (left, origin), (form, language, text, tag) in product(lefts.items(), written):
                sense = origin[1:-1] if origin in self._sense_entries else ""
                yield Link(left, Entry(Word(form, left.word.pos, language), text, tag), node[1:-1], sense)

    @cached_property
    def _sense_entries(self) -> dict[str, list[str]]:
        entries = dict(self._of["sense of"])
        for entry, senses in self._of["sense"].items():
            for sense in senses:
                if entry not in entries.get(sense, ()):
                    entries[sense] = [*entries.get(sense, ()), entry]
        return entries

    @cached_property
    def _lexicon_languages(self) -> dict[str, str | None]:
        lexicons = ((self._language(lexicon), entries) for lexicon, entries in self._of["entry"].items())
        return {entry: language for language, entries in lexicons if language for entry in entries}

    def _language(self, node: str, role: str = "language") -> str | None:
        """Return a node's language, given as a tag or as an IRI that ends in one, if it has just one."""
        languages = {language_of(ntriples.value(term)) for term in self._of[role].get(node, ())} - {None}
        return languages.pop() if len(languages) == 1 else None

    def _entries_at(self, end: str, fallback: str | None) -> list[Entry]:
        """Return the words at one end of a translation, which is a sense or an entry."""
        found = []
        for node in self._sense_entries.get(end) or (end,):
            entries = self._entries.get((node, fallback))
            if entries is None:
                entries = self._entries[node, fallback] = self._read_entry(node, fallback)
            found += entries
        return found

    def _read_entry(self, node: str, fallback: str | None) -> list[Entry]:
        entries, tags = [], self._pos(node)
        for form in self._lemmas(node):
            for term in self._of["written"].get(form, ()):
                written, language, text, tag = _literal(term)
                if not tag:
                    language = self._language(node) or self._lexicon_languages.get(node) or fallback
                if written and language:
                    entries += [
                        Entry(Word(written, pos, language), text, tag, node[1:-1], form[1:-1]) for pos in tags
                    ]
        return entries

    def _lemmas(self, entry: str) -> list[str]:
        if entry in self._of["canonical"]:
            return self._of["canonical"][entry]
        forms, inflected = self._of["form"].get(entry, []), self._of["other"].get(entry)
        return sorted(set(forms).difference(inflected)) if inflected else forms

    def _pos(self, entry: str) -> tuple[str, ...]:
        return parts_of_speech(tuple(self._of["pos"].get(entry, ())), tuple(self._of["tag"].get(entry, ())))

    def _fault(self, end: str) -> str:
        """Say why an end gave no word, and note what another file might describe."""
        entries = self._sense_entries.get(end) or [end]
        forms = [form for entry in entries for form in self._lemmas(entry)]
        if any(form in self._of["written"] for form in forms):
            return NO_WORD
        self.missing.update(forms or entries)
        return "translations of an entry that is never described"


def _collect(block: bytes, by_property: dict[str, _Objects]) -> None:
    find = by_property.get
    for subject, predicate, object_ in ntriples.statements(block):
        objects = find(predicate)
        if objects is None or object_ in UNINFORMATIVE:
            continue
        if subject in objects:
            objects[subject].append(object_)
        else:
            objects[subject] = [object_]


def _merged(tables: list[_Objects]) -> _Objects:
    """Join the objects of properties that have one role, without repeats."""
    first, *others = [table for table in tables if table] or [{}]
    for table in others:
        for subject, objects in table.items():
            first.setdefault(subject, []).extend(objects)
    for objects in first.values():
        if len(objects) > 1:
            objects[:] = dict.fromkeys(objects)
    return first


def _literal(term: str) -> tuple[str, str | None, str, str]:
    """Return a written form's normal form, language, text and tag."""
    text, tag = ntriples.read_literal(term) if term.startswith('"') else ("", "")
    return normal_form(text), find_language(tag) if tag else None, text, tag


def _rank(entry: Entry, first: str | None) -> tuple[bool, str]:
    """Order the ends of an undirected translation as the dictionary's name does, or else by language."""
    return entry.word.language != first, entry.word.language
