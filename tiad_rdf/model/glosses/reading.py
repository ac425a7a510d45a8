"""Reading a gloss: deciding whether each of its items is a term, a label, a note or a description."""

from functools import lru_cache

from tiad_rdf.model.glosses import marks, terms
from tiad_rdf.model.glosses.conventions import conventions
from tiad_rdf.model.glosses.grammar import without_categories
from tiad_rdf.model.glosses.heads import before_modifiers
from tiad_rdf.model.glosses.items import Aside, Item, divide
from tiad_rdf.model.glosses.references import find_pointer
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Gloss, Term

MAX_WORDS = 50
"""The terms of one gloss. Further ones are left out."""
MAX_LENGTH = 2000
"""The characters in a gloss. A longer text is a definition, and is not parsed."""

_MAX_TERM_WORDS = 7
_MAX_UNSPACED_LETTERS = 40
_MIN_CLAUSE_WORDS = 4
_MAX_ACRONYM = 4
_MAX_ABBREVIATION = 6
_MAX_ENDING = 6
_POS_LABELS = "noun verb adjective adverb pronoun preposition conjunction interjection numeral"
_POS_OF_LABELS = {pos: pos for pos in _POS_LABELS.split()} | {"transitive": "verb", "intransitive": "verb"}


@lru_cache(maxsize=4096)
def read_gloss(text: str, language: str, pos: str = "") -> Gloss:
    """Return the terms, notes, labels and definition of a gloss. `pos` is its headword's part of speech."""
    if len(text) > MAX_LENGTH:
        return Gloss(language, text, definition=normal_form(text))
    if text.isalpha() and text.islower() and not terms.is_placeholder(text):
        return Gloss(language, text, (Term(normal_form(text)),))
    reading = _Reading(text, language, pos)
    for part in divide(text):
        reading.read_part(part)
    return reading.gloss()


def gloss_words(gloss: Gloss) -> tuple[Term, ...]:
    """Return the terms of a gloss or, if it has none, its definition as one phrase."""
    if gloss.terms or not gloss.definition:
        return gloss.terms
    return (Term(gloss.definition),)


def stated_pos(gloss: Gloss) -> str:
    """Return the part of speech that a gloss's labels state, as in `n. house`, or "" if not just one."""
    stated = {_POS_OF_LABELS[label] for label in gloss.labels if label in _POS_OF_LABELS}
    return stated.pop() if len(stated) == 1 else ""


def reference(text: str) -> str:
    """Return the headword that a gloss such as `plural of ci` or `see tŷ` opens by pointing to, or ""."""
    if text.isalpha() or len(text) > MAX_LENGTH:
        return ""
    first = next((item.text for part in divide(text) for item in part if item.text), "")
    pointer = find_pointer(first)
    return pointer.headword if pointer else ""


class _Reading:
    """Gathers what one gloss holds, part by part."""

    def __init__(self, text: str, language: str, pos: str) -> None:
        self._text = text
        self._language = language
        self._pos = pos
        self._rules = conventions(language)
        self._terms: dict[str, Term] = {}
        self._notes: list[str] = []
        self._labels: list[str] = []
        self._descriptions: list[str] = []
        self._lists_verbs = False
        """Whether the last term was a verb. The `to` of `to turn, twist` serves both."""
        stripped = text.strip()
        self._is_sentence = stripped[:1].isupper() and stripped.endswith(".")
        self._is_in_capitals = self._rules.is_listed and stripped.isupper() and len(stripped) > _MAX_ACRONYM

    def gloss(self) -> Gloss:
        """Return what was read. Beside terms, a description is one more note."""
        notes = self._notes + self._descriptions if self._terms else self._notes
        return Gloss(
            self._language,
            self._text,
            terms=tuple(self._terms.values())[:MAX_WORDS],
            notes=tuple(note for note in dict.fromkeys(notes) if note),
            labels=tuple(dict.fromkeys(self._labels)),
            definition="" if self._terms else "; ".join(self._descriptions),
        )

    def read_part(self, items: list[Item]) -> None:
        """Read the items between two semicolons."""
        items = self._without_note(items)
        start, end = self._find_description(items)
        for item in items[:start]:
            self._read_item(item)
        if start < end:
            self._read_description(items[start:end])
            self.read_part(items[end:])

    def _without_note(self, items: list[Item]) -> list[Item]:
        """Take off the end of a part any note that has no brackets, and return the items before it."""
        for position in range(len(items)):
            if self._opens_note(items, position):
                for item in items[position:]:
                    self._notes += [aside.text for aside in item.asides]
                self._notes.append(_joined(items[position:]))
                return items[:position]
        return items

    def _opens_note(self, items: list[Item], position: int) -> bool:
        item = items[position]
        is_example = bool(self._rules.example_markers.match(item.text))
        if position == 0:
            # At the very start of a gloss, `lit. red devil` is all that there is.
            return is_example and bool(self._terms or self._descriptions)
        previous = items[position - 1].text
        if item.follows_colon:
            return not self._introduces_terms(previous)
        if is_example:
            return True
        # `citron, a kind of grapefruit` and `a kind of snake, very small` each have one term.
        return (
            bool(previous)
            and " " in item.text
            and (self._names_kind(item.text) or self._names_kind(previous))
        )

    def _names_kind(self, text: str) -> bool:
        phrase = terms.uncited(text, self._rules, "noun").form
        return terms.without_kind(phrase, self._rules) != phrase

    def _introduces_terms(self, text: str) -> bool:
        """Tell whether the terms come after a colon, as they do after a label, a pointer or a description."""
        return not text or self._is_description(text) or bool(find_pointer(text) or self._lone_label(text))

    def _lone_label(self, text: str) -> str:
        """Return the label that an item is, if it is an abbreviation. In `scarce, rare.` it is a term."""
        label = marks.find_label(text, self._rules)
        is_abbreviation = text.endswith(".") and text[:-1].lower() != label and len(text) <= _MAX_ABBREVIATION
        return label if is_abbreviation and label != "kind" else ""

    def _find_description(self, items: list[Item]) -> tuple[int, int]:
        """Return the range of the items that make up the first description. It is empty if there is none."""
        for position, item in enumerate(items):
            continues = position > 0 and self._continues(item.text)
            if not continues and not self._is_description(item.text):
                continue
            start = position - 1 if continues else position
            if (self._is_sentence and continues) or self._opens_with_adjectives(items[:start], item):
                start = 0
            return start, self._description_end(items, position)
        return len(items), len(items)

    def _continues(self, text: str) -> bool:
        """Tell whether an item can only go on from the one before it, as `and hunts` does in a sentence."""
        if text.count(" ") >= 2 and self._rules.relative_pronouns.match(text):
            return True
        return self._is_sentence and self._opens_with_article() and bool(self._rules.conjunctions.match(text))

    def _opens_with_article(self) -> bool:
        return bool(self._rules.articles.match(self._text.lstrip()))

    def _opens_with_adjectives(self, before: list[Item], item: Item) -> bool:
        """Tell whether one article serves all the items, as in `a small, red ant that lives in corn`."""
        if not before or not self._rules.head_last:
            return False
        has_article = [bool(self._rules.articles.match(other.text)) for other in (*before, item)]
        return has_article[0] and not any(has_article[1:]) and before[0].text.count(" ") == 1

    def _description_end(self, items: list[Item], position: int) -> int:
        """Return where a description ends. Terms may follow it, as in `man who sells fish, fishmonger`."""
        end = position + 1
        for later in range(position + 1, len(items)):
            item = items[later]
            if item.follows_colon:
                break
            is_clause = self._rules.conjunctions.match(item.text) or self._rules.list_endings.search(
                item.text
            )
            is_phrase = terms.uncited(item.text, self._rules, "").form.count(" ") >= 2
            if self._is_sentence or is_clause or is_phrase:
                end = later + 1
        return end

    def _is_description(self, text: str) -> bool:
        if self._rules.unspaced:
            return len(text) > _MAX_UNSPACED_LETTERS
        words = text.count(" ") + 1
        if words < _MIN_CLAUSE_WORDS or find_pointer(text):
            return False
        return words > _MAX_TERM_WORDS or bool(self._rules.clause_words.search(text))

    def _read_description(self, items: list[Item]) -> None:
        for item in items:
            self._read_asides(item.asides)
        labels, text = marks.leading_labels(_joined(items), self._rules)
        self._labels += labels
        self._descriptions.append(text)
        # `A kind of tree that grows by rivers` still names the tree.
        if self._names_kind(text) and not self._terms:
            self._labels.append("kind")
            named = terms.without_kind(terms.uncited(text, self._rules, "noun").form, self._rules)
            head = terms.without_punctuation(before_modifiers(named, self._rules), self._rules)
            if not self._is_description(head):
                self._add(Term(head))

    def _read_item(self, item: Item) -> None:
        gender = self._read_asides(item.asides)
        if self._read_pointer(item):
            return
        labels, text = marks.leading_labels(item.text, self._rules)
        self._labels += labels
        word, marked_gender = marks.trailing_gender(text, self._pos)
        if word or self._terms:
            text, gender = word, marked_gender or gender
        if text and not self._read_lone_mark(text):
            self._read_terms(text, gender)
        elif gender and self._terms:
            # The gender stands apart from its noun, as in `maison, f`.
            last = next(reversed(self._terms.values()))
            self._add(last._replace(gender=gender))

    def _read_asides(self, asides: tuple[Aside, ...]) -> str:
        """Take the labels and notes from an item's brackets, and return any gender that they mark."""
        gender = ""
        for aside in asides:
            labels, note = marks.labels_and_note(self._in_usual_case(aside.text), self._rules)
            marked = marks.bracketed_gender(aside)
            if marked:
                gender = marked
                if "noun" in labels and aside.bracket != "{":  # As in `(n.f.)`, while `{n}` is neuter.
                    self._labels.append("noun")
            elif aside.text == "to":
                self._lists_verbs = True
            elif not aside.is_ending or labels == ["verb"]:
                self._labels += labels
                self._notes.append(note)
        return gender

    def _read_pointer(self, item: Item) -> bool:
        """Tell whether an item is a pointer, and read any meaning that it quotes: `plural of ci (“dog”)`."""
        pointer = find_pointer(item.text)
        if not pointer:
            return False
        meanings = [aside.text for aside in item.asides if aside.text.startswith("“")]
        if not (pointer.is_certain or meanings):
            return False
        self._notes = [note for note in self._notes if note not in meanings]
        for meaning in meanings:
            for part in divide(meaning):
                self.read_part([quoted._replace(asides=()) for quoted in part])
        return True

    def _read_lone_mark(self, text: str) -> bool:
        """Tell whether an item is only a label or the ending of another gender, as in `blanco, -a`."""
        label = self._lone_label(text)
        if label and (self._terms or f"{text}:" in self._text):
            self._labels.append(label)
            return True
        follows_word = bool(self._terms) and not next(reversed(self._terms)).startswith("-")
        return follows_word and self._rules.is_listed and text.startswith("-") and len(text) <= _MAX_ENDING

    def _read_terms(self, text: str, gender: str) -> None:
        """Bring an item to the form that a dictionary would list, one step at a time."""
        rules = self._rules
        if terms.is_placeholder(text):
            return
        text = terms.without_punctuation(text, rules)
        lexical = without_categories(text)
        if text and not lexical:
            self._labels.append("grammatical")
        text = terms.with_blanks(self._in_usual_case(lexical))
        text, cited_as = terms.uncited(self._without_opening_capital(text), rules, self._pos)
        if cited_as:
            self._lists_verbs = cited_as == "verb"
        is_verb = self._lists_verbs or "verb" in map(_POS_OF_LABELS.get, self._labels)
        named = text if is_verb else terms.without_kind(text, rules)
        if named != text and self._terms and "kind" not in self._labels:
            self._notes.append(text)
            return
        if named != text:
            self._labels.append("kind")
        text = terms.without_objects(named, rules, "verb" if is_verb else self._pos)
        for form in terms.alternatives(text, rules):
            self._add(Term(form, gender, is_verb))

    def _in_usual_case(self, text: str) -> str:
        """Return text in lower case if the whole gloss is in capitals, as those of many word lists are."""
        is_abbreviation = text.endswith(".") and " " not in text and text.count(".") > 1
        if not self._is_in_capitals or self._pos == "properNoun" or is_abbreviation:
            return text
        return text.title() if self._rules.capital_nouns and self._pos == "noun" else text.lower()

    def _without_opening_capital(self, text: str) -> str:
        """Return an item without the capital that it has only for opening a sentence."""
        is_noun = self._rules.capital_nouns and " " not in text and self._pos in ("", "noun")
        is_abbreviation = text[1:2].isupper() or text.endswith(".")
        if not self._is_sentence or self._pos == "properNoun" or is_noun or is_abbreviation:
            return text
        return text[:1].lower() + text[1:]

    def _add(self, term: Term) -> None:
        form = normal_form(term.form)
        if terms.is_placeholder(form):
            return
        earlier = self._terms.get(form, term)
        self._terms[form] = Term(form, earlier.gender or term.gender, earlier.is_verb)


def _joined(items: list[Item]) -> str:
    """Return items as the running text that they were divided from."""
    text = ""
    for item in items:
        if text and item.text:
            text += ": " if item.follows_colon else ", "
        text += item.text
    return text
