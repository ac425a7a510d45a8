"""Readers of Wiktionary's translation tables, the wordnets, and the dictionaries into English."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from inventory_sources.words import ChineseScripts, in_one_spelling, in_usual_case, printed
from tiad_rdf.inventory.concepts import Kind, Wording
from tiad_rdf.inventory.lexicon import Mark, WordLink

_POS = {
    **dict.fromkeys(("n", "noun"), "noun"),
    **dict.fromkeys(("v", "verb"), "verb"),
    **dict.fromkeys(("a", "s", "adj"), "adjective"),
    **dict.fromkeys(("r", "adv"), "adverb"),
    **dict.fromkeys(("prop", "name"), "properNoun"),
    **dict.fromkeys(("prep", "postp"), "preposition"),
    **dict.fromkeys(("interj", "intj"), "interjection"),
    **dict.fromkeys(("determiner", "det", "article"), "determiner"),
    "num": "numeral",
    "pron": "pronoun",
    "conj": "conjunction",
    "particle": "particle",
    "phrase": "",
}
"""The parts of speech that are kept. Affixes, letters, abbreviations and proverbs are not."""

_WORDNET_LANGUAGES = """arb:ar ben:bn bul:bg cat:ca ces:cs cmn:zh dan:da deu:de ell:el eng:en fas:fa fin:fi
fra:fr hbs:sh heb:he hin:hi hun:hu ind:id ita:it jpn:ja khm:km kor:ko mar:mr mya:my nld:nl nob:nb pol:pl
por:pt ron:ro rus:ru spa:es swa:sw swe:sv tam:ta tel:te tgl:tl tha:th tur:tr ukr:uk urd:ur vie:vi zsm:ms"""

_OFFENSIVE = re.compile(
    r"(?<!not )(?<!non-)\b(?:vulgar(?:ly|ism)?|vulg|offensive|derogatory|derog|pejorative(?:ly)?|pej|"
    r"disparaging|obscene|slur|rude|racist|taboo|coarse|crude|insulting|abusive)\b",
    re.IGNORECASE,
)
_UNUSUAL = re.compile(
    r"\b(?:slang|informal|colloq\w*|familiar|obsolete|archaic|dated|rare(?:ly)?|uncommon|dialect\w*|regional|"
    r"poetic|poetry|literary|elegant|humorous|childish|euphemistic|nonstandard|honorific|humble|royal|"
    r"in compounds|old-fashioned|Quebec|Switzerland|Ekiti|Dashtestan)\b",
    re.IGNORECASE,
)
# In a definition, only a label counts: `pejorative: bald person`, but not `strong or offensive taste`.
_LABELS = re.compile(
    r"^[^:]{3,40}(?=:| - )|\([^)]*\)|\b\w+(?: \w+)? (?:slang|(?:term|word|name|epithet)s? (?:for|of|used))\b|"
    r"\bethnic slur|[-,;:] (?:\w+ or )?\w+$|^(?:slang|pejorative|derogatory)\b"
)
_TRANSLITERATION = re.compile(r"(?<!\S)/(?=\S)[^/]*/")
_BRACKETS = re.compile(r"\[[^]]*\]?|\([^)]*\)?|（[^）]*）")
_GENDERS = re.compile(r"(?:\{[^}]*\} ?)+")
_ITEM = re.compile(r"(?:\[[^]]*\]|\([^)]*\)|[^,;，、،؛])+")
_INFLECTION = re.compile(r"\b(?:imperfect\w*|plural|pl|genitive|feminine|abbr\w*)\.?:")
_REFERENCE = re.compile(
    r"(?:[\w-]+ ){0,3}(?:form|spelling|synonym|aspect|reading|initialism|acronym|abbreviation|clipping|"
    r"contraction|ellipsis|noun|plural|participle|romanization|misspelling) of ",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"\b(?:kind|type|sort|species|variety|genus|name|etc|especially|such as)\b|^(?:or|and|used) "
)
_OBSCENE_DOMAINS = {"06717170-n", "06718862-n", "07124340-n"}
"""WordNet's usage domains of disparagement, ethnic slurs and obscenity."""
_INFORMAL_DOMAINS = {"07075172-n", "07157273-n", "07073447-n"}
"""Those of colloquialism, slang and archaism."""


@dataclass
class ConceptRecord:
    source: str
    kind: Kind
    pos: str
    wording: Wording
    marks: int = Mark.NONE
    hypernym: str = ""
    is_being: bool = False
    """Whether WordNet files it under people or animals."""


@dataclass
class Sources:
    """All that has been read. A concept's number is its place in `concepts`."""

    concepts: list[ConceptRecord] = field(default_factory=list)
    links: dict[str, list[WordLink]] = field(default_factory=lambda: defaultdict(list))
    synsets: dict[str, int] = field(default_factory=dict)

    def add(self, concept: ConceptRecord) -> int:
        self.concepts.append(concept)
        return len(self.concepts) - 1


def read_sources(world: Path, wordnet: Path) -> Sources:
    sources = Sources()
    scripts = _read_tables(world / "wiktionary", sources)
    _read_english_wordnet(wordnet, world / "wordnets/ili-map-pwn30.tab.xz", sources)
    _read_wordnets(world / "wordnets", scripts, sources)
    for path in sorted((world / "glosses").iterdir()):
        _read_glosses(path, sources)
    english = defaultdict(set)
    for link in sources.links["en"]:
        if not link.marks & Mark.INDIRECT:
            english[link.concept].add(link.form)
    for language, links in sources.links.items():
        sources.links[language] = in_one_spelling(in_usual_case(links, english, language), english)
    sources.links["en"] += _defining_phrases(sources.concepts)
    sources.links["zh-Hant"] = [
        link._replace(form=scripts.traditional(link.form)) for link in sources.links["zh"]
    ]
    return sources


def _defining_phrases(concepts: list[ConceptRecord]) -> list[WordLink]:
    """Link short definitions to their concepts, since a gloss may be such a phrase: `make smaller`."""
    concepts_of = defaultdict(list)
    for number, concept in enumerate(concepts):
        # A table's hint for a noun, such as `small bird`, is often no definition.
        is_hint = concept.kind == Kind.TABLE and concept.pos != "verb"
        if concept.kind == Kind.GLOSS or is_hint or concept.pos == "properNoun":
            continue
        for part in _BRACKETS.sub("", concept.wording.definition).split(";")[:2]:
            phrase = printed(re.sub("^(?:to|an?|the) ", "", part.strip().lower()), "en")
            if 1 <= phrase.count(" ") <= 2 and not _VAGUE.search(phrase):
                concepts_of[phrase].append(number)
    return [
        WordLink(phrase, number, marks=int(Mark.INDIRECT | Mark.DEFINING))
        for phrase, numbers in concepts_of.items()
        for number in numbers
        if concepts[number].pos != "noun" or len(numbers) == 1
    ]


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().split("\n") if line]


def _marks(labels: str) -> int:
    if not labels:
        return 0
    if _OFFENSIVE.search(labels):
        return int(Mark.OFFENSIVE)
    return int(Mark.UNUSUAL) if _UNUSUAL.search(labels) else 0


def definition_marks(definition: str) -> int:
    return _marks(" ".join(_LABELS.findall(definition)))


def table_words(text: str, language: str) -> Iterator[tuple[str, int]]:
    """Yield the words in a cell such as `binette {f}, houe [dated]`, each with its marks."""
    if language == "nb":
        text = text.partition("[Nynorsk]")[0]
    for item in _ITEM.findall(_TRANSLITERATION.sub("", text)):
        if _INFLECTION.search(item):
            continue
        marks = _marks(" ".join(_BRACKETS.findall(item)))
        bare = _BRACKETS.sub("", item).rpartition(":")[2]
        # A gender ends its word, even where no comma follows it.
        first, *others = _GENDERS.split(bare.replace("\u200e", ""))
        words = [first, *others] if bare.rstrip().endswith("}") else [" ".join([first, *others])]
        for word in words:
            is_list = " / " in word or " " not in word.strip()
            for place, text in enumerate(word.split("/") if is_list else [word]):
                form = printed(text, language)
                # What follows a slash may be an ending, as in `amigo/a`.
                if form and not (place and len(form) < 4):
                    yield form, marks


def _read_tables(folder: Path, sources: Sources) -> ChineseScripts:
    tables: dict[tuple[str, str, str], dict[str, list[tuple[str, int]]]] = defaultdict(dict)
    references = set()
    for path in sorted(folder.iterdir()):
        language = path.name[3:5]
        for english, pos, sense, text, see in _rows(path)[1:]:
            if pos not in _POS:
                continue
            if see:
                references.add((english, _POS[pos], sense, see))
            words = list(table_words(text, language))
            if words:
                definition = re.sub(r",? ?see also:.*", "", " ".join(sense.split()))
                tables[english, _POS[pos], definition].setdefault(language, []).extend(words)
    scripts = ChineseScripts([[form for form, _ in table.get("zh", ())] for table in tables.values()])
    senses_of = defaultdict(list)
    for (english, pos, definition), table in sorted(tables.items()):
        if not printed(english, "en"):
            continue
        wording = Wording(english, "", definition)
        number = sources.add(
            ConceptRecord("Wiktionary", Kind.TABLE, pos, wording, definition_marks(definition))
        )
        senses_of[english, pos].append((len(table), number))
        sources.links["en"].append(WordLink(printed(english, "en"), number))
        for language, words in table.items():
            distinct: dict[str, int] = {}
            for form, marks in words:
                spelt = scripts.simplified(form) if language == "zh" else form
                distinct[spelt] = distinct.get(spelt, 0) | marks
            for place, (form, marks) in enumerate(distinct.items()):
                sources.links[language].append(WordLink(form, number, place, marks=marks))
    for english, pos, sense, see in sorted(references):
        if senses_of.get((see, pos)) and printed(english, "en"):
            _, commonest = max(senses_of[see, pos])
            marks = int(Mark.INDIRECT) | definition_marks(sense)
            sources.links["en"].append(WordLink(printed(english, "en"), commonest, marks=marks))
    return scripts


def _read_english_wordnet(folder: Path, ili_map: Path, sources: Sources) -> None:
    """Read WordNet's own files, whose format its `wndb` and `cntlist` manual pages give."""
    letters = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
    uses = {}
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, sense_number, count = line.split()
        lemma, _, kind = key.partition("%")
        uses[lemma, " nvara"[int(kind[0])], int(sense_number) - 1] = int(count)
    # Debian's build moves the offsets of some synsets, but keeps their order. The map has the original ones.
    originals = defaultdict(list)
    for ili, synset in _rows(ili_map):
        offset, letter = synset.replace("-s", "-a").split("-")
        originals[letter].append((f"{offset}-{letter}", ili))
    for part, letter in letters.items():
        index = [
            line.split() for line in (folder / f"index.{part}").read_text().splitlines() if line[0] != " "
        ]
        offsets_of = {fields[0]: fields[-int(fields[2]) :] for fields in index}
        lines = [line for line in (folder / f"data.{part}").read_text().splitlines() if line[0] != " "]
        pairs = list(zip(lines, sorted(originals[letter]), strict=True))
        original_of = {line.split(" ", 1)[0]: synset for line, (synset, _) in pairs}
        for line, (synset, ili) in pairs:
            head, _, gloss = line.partition("|")
            offset, lexical_file, _, word_count, *rest = head.split()
            lemmas = [re.sub(r"\(\w+\)$", "", word) for word in rest[: 2 * int(word_count, 16) : 2]]
            pointers = re.findall(r" (@i?|;u) (\d{8}) (\w) (\w\w)", head)
            definition = gloss.split('"')[0].strip(" ;:")
            concept = ConceptRecord(
                "WordNet 3.0", Kind.SYNSET, _POS[letter], Wording(synset, ili, definition)
            )
            concept.is_being = lexical_file in ("05", "18")
            concept.marks = definition_marks(definition)
            word_marks: Counter[int] = Counter()
            for symbol, other, other_letter, word_number in pointers:
                if symbol != ";u":
                    concept.hypernym = concept.hypernym or original_of[other]
                    concept.pos = "properNoun" if symbol == "@i" else concept.pos
                    continue
                domain = f"{other}-{other_letter}"
                marks = Mark.OFFENSIVE if domain in _OBSCENE_DOMAINS else Mark.NONE
                marks |= Mark.UNUSUAL if domain in _INFORMAL_DOMAINS else Mark.NONE
                if word_number == "00":
                    concept.marks |= int(marks)
                else:
                    word_marks[int(word_number, 16) - 1] |= int(marks)
            number = sources.synsets[synset] = sources.add(concept)
            for place, lemma in enumerate(lemmas):
                form = printed(lemma.replace("_", " "), "en")
                rank = offsets_of[lemma.lower()].index(offset)
                count = uses.get((lemma.lower(), letter, rank), 0)
                if form:
                    sources.links["en"].append(WordLink(form, number, place, rank, count, word_marks[place]))


def _read_wordnets(folder: Path, scripts: ChineseScripts, sources: Sources) -> None:
    languages = dict(pair.split(":") for pair in _WORDNET_LANGUAGES.split())
    witnesses: dict[str, dict[tuple[str, int], set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in sorted(folder.glob("wn-*.tab.xz")):
        language = languages[path.name.removesuffix(".tab.xz")[-3:]]
        for synset, kind, text, *_ in (row for row in _rows(path) if len(row) > 2):
            number = sources.synsets.get(synset.replace("-s", "-a"))
            # The Chinese Open Wordnet joins a word to its particle with a plus sign.
            form = printed(text.removesuffix("+的").removesuffix("+地").replace("+", ""), language)
            if kind.endswith("lemma") and number is not None and form:
                form = scripts.simplified(form) if language == "zh" else form
                witnesses[language][form, number].add(path.name)
    for language, links in witnesses.items():
        for (form, number), files in links.items():
            marks = Mark.CONFIRMED if len(files) > 1 else Mark.NONE
            # WordNet's own English words were read before. These are the ones that Wiktionary adds.
            marks = Mark.INDIRECT if language == "en" else marks
            sources.links[language].append(WordLink(form, number, marks=int(marks)))


def _read_glosses(path: Path, sources: Sources) -> None:
    language = path.name.partition("-")[0]
    ranks: Counter[str] = Counter()
    numbers: dict[tuple[str, str], int] = {}
    for headword, gloss, pos in _rows(path):
        form = printed(headword, language)
        label = re.match(r"(?:\([^)]*\) ?)*", gloss)[0]
        text = gloss.removeprefix(label)
        if not form or pos not in _POS or _REFERENCE.match(text):
            continue
        rank = ranks[form]
        ranks[form] += 1
        terms = _gloss_terms(text, _POS[pos])
        if not terms:
            continue
        definition = gloss if len(gloss) <= 100 else gloss[:100].rpartition(" ")[0] + "…"
        if (definition, pos) not in numbers:
            wording = Wording("", "", definition)
            concept = ConceptRecord(f"Wiktionary, {language}-en", Kind.GLOSS, _POS[pos], wording)
            number = numbers[definition, pos] = sources.add(concept)
            sources.links["en"] += [WordLink(term, number, place) for place, term in enumerate(terms)]
        sources.links[language].append(
            WordLink(form, numbers[definition, pos], rank=rank, marks=_marks(label))
        )


def _gloss_terms(gloss: str, pos: str) -> list[str]:
    """Return the English words and short phrases that a gloss lists."""
    is_sentence = gloss[:1].isupper() and gloss.endswith(".") and pos != "properNoun"
    terms = []
    for item in re.split("[,;:]|(?<=[a-z]{3})\\. ", _BRACKETS.sub("", gloss)):
        term = printed(re.sub(r"^(?:[Tt]o|[Aa]n?|[Tt]he) ", "", item.strip()), "en")
        if term and term.count(" ") < 3 and term != "etc" and not (" " in term and _VAGUE.search(term)):
            terms.append(term[0].lower() + term[1:] if is_sentence and not terms else term)
    return terms[:6]
