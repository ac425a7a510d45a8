"""Give the feminine nouns of the bundled dictionaries their own written forms.

Apertium files a noun of either sex under its masculine lemma, so it translates `widow` as `vidu<n><f>`. A
dictionary prints `vídua`. The pairs' generators know that form, and their tags say which entries need it.
The RDF edition has lost the tags, so its entries follow what the tagged dictionaries say of their words.
"""

import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import simplemma

from tiad_rdf.model.analyses import Analysis, gender
from tiad_rdf.model.inflections import GENDERS
from tiad_rdf.model.words import Entry, Link, Word

Dictionaries = dict[str, list[Link]]
Partners = Mapping[Word, set[Word]]

_GALICIAN_ENDINGS = {"o": "a", "or": "ora", "án": "á", "ón": "oa", "és": "esa", "ó": "oa"}
_WITHOUT_GENDER = ("en", "eo", "eu")
_ROUNDS = 3
"""How many dictionaries away from a word for a woman its translations are added."""


class Nouns:
    """What is known of each noun alone."""

    def __init__(self, dictionaries: Dictionaries, generators: Mapping[str, Path]) -> None:
        self.feminine: dict[Word, Word] = {}
        """For the lemma of a noun of either sex, its feminine, if that is written differently."""
        self.gender: dict[Word, str] = {}
        """The LexInfo genders of the nouns that the generators know, and of most Galician ones."""
        links = list(_noun_links(dictionaries))
        partners = _partners(links)
        for language, generator in generators.items():
            self._ask(generator, [word for word in partners if word.language == language])
        for side in (side for link in links for side in (link.left, link.right)):
            if side.word.language == "eo" and side.gender == "feminine":
                self._add_esperanto(side.word)
        for word, others in partners.items():
            if word.language == "eo" and _esperanto_feminine(word) in partners:
                # Not every noun in -ino is a feminine: maŝino is a machine, and maŝo a mesh.
                if any(other in self.feminine for other in others):
                    self._add_esperanto(word)
            elif word.language == "gl" and any(other in self.feminine for other in others):
                self._add_galician(word)
        for word, others in partners.items():
            if word.language == "gl" and word not in self.gender:
                self._add_galician_gender(word, others)

    def _ask(self, generator: Path, words: list[Word]) -> None:
        words = [word for word in words if word.form.replace("-", "").isalpha()]
        masculine, feminine, either = (_generated(generator, words, tag) for tag in ("m", "f", "mf"))
        for word in words:
            if word in masculine and feminine.get(word, word.form) != word.form:
                self.feminine[word] = word._replace(form=feminine[word])
                self.gender[word] = "masculine"
                self.gender.setdefault(self.feminine[word], "feminine")
            elif word in either or (word in masculine and word in feminine):
                self.gender[word] = "feminine masculine"
            elif word in masculine or word in feminine:
                self.gender[word] = "masculine" if word in masculine else "feminine"

    def _add_esperanto(self, word: Word) -> None:
        if word.form.isalpha() and word.form.endswith("o") and not word.form.endswith("ino"):
            self.feminine[word] = _esperanto_feminine(word)

    def _add_galician(self, word: Word) -> None:
        """No Galician generator may be used under GPL 3, so try the regular endings against a word list."""
        for masculine, feminine in _GALICIAN_ENDINGS.items():
            form = word.form.removesuffix(masculine) + feminine
            if word.form.endswith(masculine) and form.isalpha() and simplemma.is_known(form, "gl"):
                self.feminine[word] = word._replace(form=form)
                self.gender.setdefault(self.feminine[word], "feminine")

    def _add_galician_gender(self, word: Word, partners: set[Word]) -> None:
        """Take the gender of its Spanish and Portuguese translations that end alike, if they agree."""
        ending = word.form[-1] if word.form.endswith(("o", "a")) else word.form[-2:]
        alike = (
            other for other in partners if other.language in ("es", "pt") and other.form.endswith(ending)
        )
        genders = {self.gender[other] for other in alike if other in self.gender}
        if len(genders) == 1 and word.form.isalpha():
            self.gender[word] = genders.pop()


def _esperanto_feminine(word: Word) -> Word:
    return word._replace(form=word.form.removesuffix("o") + "ino")


def _generated(generator: Path, words: list[Word], gender_tag: str) -> dict[Word, str]:
    """Return the singular of each word that has one in a gender."""
    found = {}
    for number in ("sp", "sg"):
        asked = "".join(f"^{word.form}<n><{gender_tag}><{number}>$\n" for word in words)
        done = subprocess.run(
            ["lt-proc", "-g", generator], input=asked, capture_output=True, encoding="utf-8", check=True
        )
        for word, line in zip(words, done.stdout.splitlines(), strict=True):
            if not line.startswith("#"):
                found[word], _, _ = line.replace("~", "").replace("\\", "").partition("/")
    return found


def with_feminine_words(dictionaries: Dictionaries, nouns: Nouns) -> Dictionaries:
    """Return the dictionaries with a feminine form wherever a link is about a woman or a female alone."""
    tagged = {name: _by_tags(links, nouns) for name, links in dictionaries.items() if links[0].left.analysis}
    untagged = {name: links for name, links in dictionaries.items() if name not in tagged}
    female = _female_by_tags(tagged, nouns)
    female |= _female_by_partners(dictionaries, female, nouns)
    partners = _partners(_noun_links(tagged | untagged))
    female_in_esperanto = female | _never_masculine(partners, female, nouns)
    mended = dict(tagged)
    for name, links in untagged.items():
        known = female_in_esperanto if name.startswith("eo-") else female
        mended[name] = [_by_partner(link, known, nouns) for link in links]
    mended = _with_twins(mended, female, nouns)
    crossed = _crossed(_partners(_noun_links(mended)), nouns)
    return {
        name: [_with_genders(link, nouns) for link in links if _ends(link) not in crossed]
        for name, links in mended.items()
    }


def _by_tags(links: list[Link], nouns: Nouns) -> list[Link]:
    """Write a noun as its feminine where all its entries with some partner have the feminine's tag."""
    not_only_feminine = {
        (side.word, other.word)
        for link in links
        for side, other in _both_ways(link)
        if side.gender != "feminine"
    }

    def written(side: Entry, other: Entry) -> Entry:
        if side.word in nouns.feminine and (side.word, other.word) not in not_only_feminine:
            return side._replace(word=nouns.feminine[side.word])
        return side

    return [
        link._replace(left=written(link.left, link.right), right=written(link.right, link.left))
        for link in links
    ]


def _female_by_tags(tagged: Dictionaries, nouns: Nouns) -> set[Word]:
    """Return the feminine forms in use, and the words that translate such forms and never their lemmas."""
    female, of_either_sex = set(), set(nouns.feminine)
    for link in _noun_links(tagged):
        for side, other in _both_ways(link):
            if side.word in nouns.feminine:
                of_either_sex.add(other.word)
            elif nouns.feminine.get(side.word._replace(form=Analysis.parse(side.analysis).form)) == side.word:
                female |= {side.word, other.word}
    return female - of_either_sex


def _female_by_partners(dictionaries: Dictionaries, female: set[Word], nouns: Nouns) -> set[Word]:
    """Return Esperanto's feminines, and the other words whose partners of a known sex are all female."""
    found = {feminine for lemma, feminine in nouns.feminine.items() if lemma.language == "eo"}
    tagged = {link.left.word for link in _noun_links(dictionaries) if link.left.analysis}
    tagged |= {link.right.word for link in _noun_links(dictionaries) if link.right.analysis}
    known = female | found
    for word, others in _partners(_noun_links(dictionaries)).items():
        telling = {other for other in others if other not in nouns.feminine}
        if word not in nouns.feminine and word not in tagged and telling and telling <= known:
            found.add(word)
    return found


def _never_masculine(partners: Partners, female: set[Word], nouns: Nouns) -> set[Word]:
    """Return the words such as `mother`: they translate a female word, and no masculine but Esperanto's.

    Esperanto alone files even these under the word for a man, so no other pair's tags reveal them.
    """
    return {
        word
        for word, others in partners.items()
        if not female.isdisjoint(others)
        and not any("masculine" in nouns.gender.get(other, "") for other in (word, *others))
    }


def _by_partner(link: Link, female: set[Word], nouns: Nouns) -> Link:
    """Write the lemma in a link with no tags as its feminine, if its partner is female."""

    def written(side: Entry, other: Entry) -> Entry:
        if side.word in nouns.feminine and other.word in female:
            return side._replace(word=nouns.feminine[side.word])
        return side

    return link._replace(left=written(link.left, link.right), right=written(link.right, link.left))


def _with_twins(dictionaries: Dictionaries, female: set[Word], nouns: Nouns) -> Dictionaries:
    """Add `veuve`-`vídua` beside `veuf`-`vidu`, where a word such as `widow` needs it as a path."""
    partners = _partners(_noun_links(dictionaries))
    # Música is a woman who plays, but mostly music. Such a form would lead from the one to the other.
    has_another_meaning = {
        side.word
        for link in _noun_links(dictionaries)
        for side, other in _both_ways(link)
        if other.word.language in _WITHOUT_GENDER and other.word not in female
    }
    twins = {
        name: [
            twin
            for link in links
            for twin in _twin(link, nouns)
            if has_another_meaning.isdisjoint(_ends(twin))
        ]
        for name, links in dictionaries.items()
    }
    needed = {word for word in female if word.language in ("en", "eu") and word in partners}
    needed |= {other for word in needed for other in partners[word]}
    for _ in range(_ROUNDS):
        reached = (_ends(twin) for twin in _noun_links(twins) if not needed.isdisjoint(_ends(twin)))
        needed = needed.union(*reached)
    return {
        name: [*links, *(twin for twin in twins[name] if needed.issuperset(_ends(twin)))]
        for name, links in dictionaries.items()
    }


def _twin(link: Link, nouns: Nouns) -> Iterator[Link]:
    """Yield the link of the two feminines, if a link joins two lemmas in both sexes."""
    sides = link.left, link.right
    if all(side.word in nouns.feminine and side.gender in ("", "feminine") for side in sides):
        left, right = (_as_feminine(side, nouns.feminine[side.word]) for side in sides)
        yield link._replace(left=left, right=right)


def _as_feminine(side: Entry, feminine: Word) -> Entry:
    if not side.analysis:
        return side._replace(word=feminine)
    lemma, (kind, *rest) = Analysis.parse(side.analysis)
    tags = (kind, "f", *(tag for tag in rest if tag not in GENDERS))
    return side._replace(word=feminine, gender=gender(tags), analysis=str(Analysis(lemma, tags)))


def _crossed(partners: Partners, nouns: Nouns) -> set[frozenset[Word]]:
    """Return the links from a word for a man to one for a woman, in a language that has a word for her."""
    found = set()
    for lemma, feminine in nouns.feminine.items():
        of_lemma, of_feminine = partners.get(lemma, set()), partners.get(feminine, set())
        males, females = {lemma} | (of_lemma - of_feminine), {feminine} | (of_feminine - of_lemma)
        for her in females:
            english = {word for word in partners.get(her, ()) if word.language == "en"}
            of_men = {word for word in english if not partners[word].isdisjoint(males)}
            if any(word in of_feminine and word not in of_men for word in english):
                found |= {frozenset((word, her)) for word in of_men if word not in of_feminine}
    return found


def _with_genders(link: Link, nouns: Nouns) -> Link:
    if link.left.analysis:
        return link
    left, right = (side._replace(gender=nouns.gender.get(side.word, "")) for side in (link.left, link.right))
    return link._replace(left=left, right=right)


def _noun_links(dictionaries: Dictionaries) -> Iterator[Link]:
    for links in dictionaries.values():
        yield from (link for link in links if link.left.word.pos == link.right.word.pos == "noun")


def _partners(links: Iterable[Link]) -> Partners:
    found = defaultdict(set)
    for link in links:
        found[link.left.word].add(link.right.word)
        found[link.right.word].add(link.left.word)
    return dict(found)


def _both_ways(link: Link) -> tuple[tuple[Entry, Entry], ...]:
    return (link.left, link.right), (link.right, link.left)


def _ends(link: Link) -> frozenset[Word]:
    return frozenset((link.left.word, link.right.word))
