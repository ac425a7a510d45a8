"""The words that RDF describes: their written forms, languages and grammar."""

from collections.abc import Collection, Iterator

from tiad_rdf.model.analyses import Analysis, gender
from tiad_rdf.model.normal import find_language, normal_form
from tiad_rdf.model.words import Entry, Word
from tiad_rdf.rdf import ntriples
from tiad_rdf.sources.rdf import roles

Objects = dict[str, list[str]]
"""Each subject's objects, as N-Triples has them."""

_WITH_CLASSES = {"verb", "adverb", "determiner", "subordinatingConjunction"}


class Lexicon:
    """Leads from either end of a translation to its words, given each role's statements."""

    def __init__(self, of: dict[str, Objects]) -> None:
        self._of = of
        self._entries: dict[tuple[str, str | None], list[Entry]] = {}
        self.senses = dict(of["sense of"])
        """Each sense's entries."""
        for entry, senses in of["sense"].items():
            for sense in senses:
                if entry not in self.senses.get(sense, ()):
                    self.senses[sense] = [*self.senses.get(sense, ()), entry]
        lexicons = ((self.language(lexicon), entries) for lexicon, entries in of["entry"].items())
        self._languages = {entry: language for language, entries in lexicons if language for entry in entries}
        self.is_plain = True
        """Whether every word read so far was a form's `writtenRep`."""

    def at(self, end: str, fallback: str | None) -> list[Entry]:
        """Return the words at a sense, an entry or a literal. `fallback` is for those with no language."""
        nodes = self.senses.get(end)
        found = []
        for node in nodes or (end,):
            entries = self._entries.get((node, fallback))
            if entries is None:
                entries = self._entries[node, fallback] = self._read(node, fallback, bool(nodes))
            found += entries
        return found

    def entries(self) -> Iterator[Entry]:
        """Yield every entry's words, whether or not they got a translation."""
        nodes = [node for role in ("canonical", "form", "lemma", "sense") for node in self._of[role]]
        nodes += [node for node in self._of["label"] if self._is_entry(node)]
        for node in dict.fromkeys(nodes):
            yield from self._read(node, None, True)

    def language(self, node: str, role: str = "language") -> str | None:
        """Return a node's language, given as a tag or as an IRI that ends in one, if it has just one."""
        terms = self._of[role].get(node, ())
        languages = {roles.language_of(ntriples.value(term)) for term in terms} - {None}
        return languages.pop() if len(languages) == 1 else None

    def lemmas(self, entry: str) -> list[str]:
        """Return the nodes of an entry's forms, without the inflected ones."""
        if entry in self._of["canonical"]:
            return self._of["canonical"][entry]
        forms, inflected = self._of["form"].get(entry, []), self._of["other"].get(entry)
        return sorted(set(forms).difference(inflected)) if inflected else forms

    def _read(self, node: str, fallback: str | None, is_entry: bool) -> list[Entry]:
        of, entries = self._of, []
        properties = tuple(of["tag"].get(node, ()))
        names = roles.parts_of_speech(tuple(of["pos"].get(node, ())), properties)
        spellings = [(form, term) for form in self.lemmas(node) for term in of["written"].get(form, ())]
        for form, term in spellings or self._other_spellings(node, is_entry):
            written, language, text, tag = read_literal(term)
            if not tag:
                language = self.language(node) or self._languages.get(node) or fallback
            if not (written and language):
                continue
            iri = ntriples.value(node) if node.startswith("<") else ""
            stated = of["gender"].get(node) or of["gender"].get(form)
            form_iri = ntriples.value(form) if form else ""
            for pos in names:
                grammar = gender_and_analysis(written, pos, iri, properties, stated or ())
                entries.append(Entry(Word(written, pos, language), text, tag, iri, form_iri, *grammar))
        return entries

    def _other_spellings(self, node: str, is_entry: bool) -> list[tuple[str, str]]:
        """Return the forms and literals of a word that has no `writtenRep`."""
        labels = self._of["label"]
        terms = [node] if node[0] == '"' else self._of["lemma"].get(node, [])
        if not terms and (is_entry or self._is_entry(node)):
            terms = labels.get(node, [])
        found = [("", term) for term in terms]
        found = found or [(form, term) for form in self.lemmas(node) for term in labels.get(form, ())]
        self.is_plain &= not found
        return found

    def _is_entry(self, node: str) -> bool:
        """Tell an entry from a sense or a concept, whose label is a description."""
        typed = roles.ENTRY_CLASSES.intersection(self._of["type"].get(node, ()))
        return (
            bool(typed)
            or node in self._languages
            or (node in self._of["pos"] and node not in self._of["type"])
        )


def gender_and_analysis(
    written: str, pos: str, iri: str, properties: tuple[str, ...], stated: Collection[str]
) -> tuple[str, str]:
    """Return those two fields of an entry, from its terms in the roles `tag` and `gender`."""
    tags = roles.apertium_tags(properties) if properties else ()
    tags = tags or (roles.tag_in_iri(iri) if pos in _WITH_CLASSES else ())
    if not (tags or stated):
        return "", ""
    genders = roles.genders(tuple(stated)) if stated else gender(tags)
    analysis = str(Analysis(written, tags)) if tags else ""
    return genders, analysis


def read_literal(term: str) -> tuple[str, str | None, str, str]:
    """Return a written form's normal form, language, text and tag."""
    text, tag = ntriples.read_literal(term) if term.startswith('"') else ("", "")
    return normal_form(text), find_language(tag) if tag else None, text, tag
