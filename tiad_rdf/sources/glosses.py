"""Making senses from a reader's links, whose right sides may be free text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tiad_rdf.model.glosses import gloss_words, read_gloss, reference, stated_pos
from tiad_rdf.model.words import Entry, Gloss, Link, Sense, Term, Word, sense_key
from tiad_rdf.sources.protocol import Findings, ReadOptions

_MAX_REFERRED = 10
"""The terms that a cross-reference takes from the entry that it points to."""


def parsed_links(links: Iterable[Link], options: ReadOptions, findings: Findings) -> Iterator[Link]:
    """Yield a link from each sense to each term of its glosses. A link that has no gloss passes as it is.

    `findings.senses` gets every sense, also those whose glosses hold no term.
    """
    lexicon = _Lexicon()
    for link in links:
        if link.gloss:
            findings.used.add("split")
            for reading in _readings(link, splits=options.split is not False):
                lexicon.add(reading)
        else:
            yield link
    if options.split is not False:
        lexicon.follow_references()
    yield from lexicon.links(findings)


def restored_senses(links: Iterable[Link], findings: Findings) -> Iterator[Link]:
    """Give whole senses to links that were stored with only a gloss and their sense's number."""
    lexicon = _Lexicon()
    numbered: list[tuple[int, Link]] = []
    for link in links:
        if link.source_sense:
            numbered.append((link.source_sense.number, link))
        else:
            yield link
    numbered.sort(key=lambda item: (item[0], item[1].place))
    for number, link in numbered:
        word = link.right.word
        gloss = read_gloss(link.gloss, word.language, word.pos)
        is_verb = any(term.is_verb for term in gloss.terms if term.form == word.form)
        gloss = gloss._replace(terms=(Term(word.form, link.right.gender, is_verb),))
        lexicon.add(_Reading(link, gloss, [link.right]), name=str(number))
    yield from lexicon.links(findings)


class _Reading(NamedTuple):
    """One headword with one parsed gloss."""

    link: Link
    """The reader's link, with that headword on its left."""
    gloss: Gloss
    entries: list[Entry]
    """One for each term of the gloss."""


@dataclass
class _Draft:
    """A sense whose glosses are still being gathered."""

    headword: Word
    identifier: str
    readings: list[_Reading] = field(default_factory=list)

    def glosses(self) -> tuple[Gloss, ...]:
        """Return one gloss for each language, in the order in which the languages came."""
        by_language: dict[str, list[Gloss]] = defaultdict(list)
        for reading in self.readings:
            by_language[reading.gloss.language].append(reading.gloss)
        return tuple(map(_joined, by_language.values()))


class _Lexicon:
    """The senses of one dictionary."""

    def __init__(self) -> None:
        self._entries: dict[Word, dict[str, _Draft]] = defaultdict(dict)

    def add(self, reading: _Reading, name: str = "") -> None:
        """Add a gloss to its sense. The glosses of a headword that have one `name` are of one sense."""
        link = reading.link
        headword = link.left.word
        name = name or link.identifier or link.sense or link.slot or link.gloss
        drafts = self._entries[headword]
        if name not in drafts:
            drafts[name] = _Draft(headword, link.identifier)
        drafts[name].readings.append(reading)

    def follow_references(self) -> None:
        """Give `plural of ci` the terms of `ci`, where the dictionary has that headword."""
        plain: dict[tuple[str, str, str], list[_Reading]] = defaultdict(list)
        referring: list[tuple[_Draft, int, str]] = []
        for headword, drafts in self._entries.items():
            for draft in drafts.values():
                for at, reading in enumerate(draft.readings):
                    referred_form = reference(reading.gloss.text)
                    if referred_form:
                        referring.append((draft, at, referred_form))
                    else:
                        plain[headword.form, headword.language, reading.gloss.language].append(reading)
        for draft, at, referred_form in referring:
            reading = draft.readings[at]
            referred = plain.get((referred_form, draft.headword.language, reading.gloss.language))
            if referred:
                draft.readings[at] = _with_terms_of(referred, reading)

    def links(self, findings: Findings) -> Iterator[Link]:
        """Yield the links of every sense, and list the senses in the findings."""
        for drafts in self._entries.values():
            seen: set[str] = set()
            for draft, sense in zip(drafts.values(), _senses(list(drafts.values())), strict=True):
                for slot in dict.fromkeys(reading.link.slot for reading in draft.readings):
                    findings.slots.setdefault(slot, []).append(sense)
                if sense.key in seen:
                    continue
                seen.add(sense.key)
                findings.senses.append(sense)
                yield from _term_links(draft, sense, findings.skipped)


def _senses(drafts: list[_Draft]) -> Iterator[Sense]:
    """Yield the sense for each draft of one headword. Drafts that say just the same give the same sense."""
    all_glosses = [draft.glosses() for draft in drafts]
    first_texts = Counter(glosses[0].text for glosses in set(all_glosses))
    by_key: dict[str, Sense] = {}
    for draft, glosses in zip(drafts, all_glosses, strict=True):
        name = glosses[0].text
        if first_texts[name] > 1:
            # Only their glosses in other languages tell these senses apart.
            name = "\n".join(gloss.text for gloss in glosses)
        key = sense_key(draft.headword, draft.identifier, name)
        if key not in by_key:
            by_key[key] = Sense(draft.headword, key, len(by_key) + 1, glosses, draft.identifier)
        yield by_key[key]


def _term_links(draft: _Draft, sense: Sense, skipped: Counter[str]) -> Iterator[Link]:
    places: dict[str, dict[str, int]] = defaultdict(dict)
    for reading in draft.readings:
        if not reading.entries:
            skipped["notes and placeholders with no word"] += 1
        for entry in reading.entries:
            in_language = places[entry.word.language]
            place = in_language.setdefault(entry.word.form, len(in_language) + 1)
            yield reading.link._replace(right=entry, source_sense=sense, place=place, slot="")


def _readings(link: Link, *, splits: bool) -> Iterator[_Reading]:
    """Yield each headword in a link's left side with the gloss on its right."""
    gloss_word = link.right.word
    if not gloss_word.form:
        # The reader gave a sense whose description is to be no word.
        yield _Reading(link, Gloss(gloss_word.language, link.gloss, definition=link.gloss), [])
        return
    if not splits:
        gloss = Gloss(gloss_word.language, link.gloss, (Term(gloss_word.form, link.right.gender),))
        yield _Reading(link, gloss, [link.right])
        return
    for left_text, right_text in _aligned_parts(link):
        gloss = read_gloss(right_text, gloss_word.language, gloss_word.pos)
        pos = stated_pos(gloss)
        if not pos and left_text.endswith((")", "]")):
            # The label in `uma (s.)` is in the language of the glosses.
            pos = stated_pos(read_gloss(left_text, gloss_word.language, ""))
        # A definition is linked as one phrase, so that a scorer can fall back on its head word.
        entries = _entries(_with_pos(link.right, pos), gloss_words(gloss))
        headword_terms = gloss_words(read_gloss(left_text, link.left.word.language, link.left.word.pos))
        # A headword that reads as no word, such as an affix, still has its sense.
        headwords = _entries(_with_pos(link.left, pos), headword_terms) or [link.left]
        for headword in headwords:
            yield _Reading(link._replace(left=headword), gloss, entries if headword_terms else [])


def _with_pos(entry: Entry, pos: str) -> Entry:
    """Give a word the part of speech that a label in its row or gloss states, unless it has one."""
    return entry._replace(word=entry.word._replace(pos=pos)) if pos and not entry.word.pos else entry


def _aligned_parts(link: Link) -> Iterable[tuple[str, str]]:
    """In Ding's layout, `Tür | Haustür :: door | front door`, the parts between bars correspond in order."""
    lefts = link.left.literal.split("|")
    rights = link.gloss.split("|")
    if len(lefts) == len(rights) > 1:
        return zip(map(str.strip, lefts), map(str.strip, rights), strict=True)
    return [(link.left.literal, link.gloss)]


def _entries(cell: Entry, terms: tuple[Term, ...]) -> list[Entry]:
    """Return an entry for each term that was found in a cell."""
    if len(terms) == 1 and terms[0].form == cell.word.form and not terms[0].gender:
        return [cell]
    entries = []
    for at, term in enumerate(terms):
        # One gender beside a list is that of its first word.
        gender = term.gender or (cell.gender if at == 0 else "")
        entries.append(Entry(cell.word._replace(form=term.form), term.form, cell.tag, gender=gender))
    return entries


def _joined(glosses: list[Gloss]) -> Gloss:
    """Return one gloss that says all that several of one language do."""
    if len(glosses) == 1:
        return glosses[0]
    terms: dict[str, Term] = {}
    for gloss in glosses:
        for term in gloss.terms:
            terms.setdefault(term.form, term)
    return Gloss(
        glosses[0].language,
        "; ".join(dict.fromkeys(gloss.text for gloss in glosses)),
        tuple(terms.values()),
        notes=tuple(dict.fromkeys(note for gloss in glosses for note in gloss.notes)),
        labels=tuple(dict.fromkeys(label for gloss in glosses for label in gloss.labels)),
        definition=" ".join(dict.fromkeys(gloss.definition for gloss in glosses if gloss.definition)),
    )


def _with_terms_of(referred: list[_Reading], reading: _Reading) -> _Reading:
    """Return a cross-reference with the first terms of the entry that it points to."""
    pos = reading.link.left.word.pos
    referred = referred[:_MAX_REFERRED]
    of_same_pos = [other for other in referred if other.link.left.word.pos == pos]
    # `plural of ci; hounds` has a term of its own. `see ci` is a term only if it points nowhere.
    entries = [entry for entry in reading.entries if not reference(entry.word.form)]
    terms = [term for term in reading.gloss.terms if not reference(term.form)]
    for other in of_same_pos or referred:
        terms += gloss_words(other.gloss)[: len(other.entries)]
        entries += other.entries
    gloss = reading.gloss._replace(terms=tuple(terms[:_MAX_REFERRED]), definition="")
    return _Reading(reading.link, gloss, entries[:_MAX_REFERRED])
