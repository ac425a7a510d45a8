import hashlib
import random
import re
import subprocess
import sys
import unicodedata

import pytest

from tiad_rdf import inventory
from tiad_rdf.errors import TiadError
from tiad_rdf.inventory.bundled import bundled_inventory
from tiad_rdf.inventory.lexicon import Lexicon, WordLink
from tiad_rdf.inventory.queries import Relation, relation
from tiad_rdf.inventory.spelling import spelling_key
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.words import Sense, Translation, Word
from tiad_rdf.runtime.resources import INVENTORY


def word(text, pos="noun"):
    language, form = text.split(":")
    return Word(form, pos, language)


def known_words(language):
    return bundled_inventory().lexicon(language).forms


def test_the_inventory_has_45_languages_in_25_megabytes():
    assert len({code.partition("-")[0] for code in inventory.languages()}) == 45
    assert sum(path.stat().st_size for path in INVENTORY.rglob("*")) <= 25_000_000


def test_the_digest_is_that_of_the_files():
    files = sorted([*INVENTORY.rglob("*.npz"), INVENTORY / "usage.tsv"])
    assert inventory.digest() == hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def test_listing_the_languages_imports_no_numpy():
    code = "import sys, tiad_rdf.inventory as i; i.languages(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_language_that_it_lacks_is_refused():
    with pytest.raises(TiadError, match="no words of cy"):
        bundled_inventory().lexicon("cy")


@pytest.mark.parametrize("language", ["fr", "ru", "ar", "th", "sw"])
def test_words_have_no_debris_and_are_found_again(language):
    words = known_words(language)
    assert len(words) == inventory.languages()[language]
    debris = re.compile(r"[][(){}#/*+,;0-9\u064b-\u0652\u0301]| -|- |^[- ]|[- ]$")
    assert [form for form in words if debris.search(form) or not unicodedata.is_normalized("NFC", form)] == []
    lexicon = bundled_inventory().lexicon(language)
    for number in random.Random(0).sample(range(len(words)), 200):
        assert number in lexicon.find(lexicon.forms[number])


@pytest.mark.parametrize(
    ("language", "present", "absent"),
    [
        ("fr", "cœur œuf", "coeur oeuf"),
        ("ru", "ёж чёрный небо нёбо", "еж черный"),
        ("zh", "鸡 头发", "雞 頭髮"),
        ("zh-Hant", "雞 頭髮", "鸡 头发"),
        ("sh", "kuća jesti", "кућа jȅsti"),
    ],
)
def test_a_word_has_one_spelling(language, present, absent):
    words = set(known_words(language))
    assert words >= set(present.split())
    assert words.isdisjoint(absent.split())


def test_a_lexicon_is_read_as_it_was_saved(tmp_path):
    chance = random.Random(1)
    forms = ["Öl", "öl", "a-b", "ab", "ёж", "水", "z"]
    links = {(chance.choice(forms), chance.randrange(400_000)) for _ in range(60)}
    links = [WordLink(*link, *(chance.randrange(16) for _ in range(4))) for link in sorted(links)]
    Lexicon.from_links(links).save(tmp_path / "words.npz")
    loaded = Lexicon.load(tmp_path / "words.npz")
    assert sorted(loaded.links()) == links
    assert loaded.forms == sorted(loaded.forms, key=spelling_key)
    assert [loaded.forms[number] for number in loaded.find("ÖL")] == ["Öl", "öl"]


def test_a_synset_keeps_its_number_and_its_ili_though_debian_moves_verbs():
    concepts = bundled_inventory().concepts
    assert concepts.concept(concepts.synset_numbers["02084071-n"]).ili == "i46360"
    assert concepts.concept(concepts.synset_numbers["01168468-v"]).definition == "take in solid food"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("en:dog", "fr:chien", Relation.SYNONYMS),
        ("ru:собака", "de:Hund", Relation.SYNONYMS),
        ("yo:aja", "fr:chien", Relation.NEIGHBOURS),
        ("en:dog", "fr:fenêtre", Relation.UNRELATED),
        ("en:dog", "fr:cihen", Relation.UNKNOWN),
        ("cy:ci", "fr:chien", Relation.UNKNOWN),
    ],
)
def test_how_near_two_words_are(one, other, expected):
    assert relation(word(one), word(other)) == relation(word(other), word(one)) == expected


@pytest.mark.parametrize(
    ("source", "target", "is_kept"),
    [
        ("en:black", "fr:nègre", False),
        ("en:black person", "fr:nègre", False),
        ("en:ladybird", "fr:pédé", False),
        ("en:breast", "fr:nichon", False),
        ("en:hoe", "fr:pute", False),
        ("en:shell", "es:coño", False),
        ("en:bird", "it:cazzo", False),
        ("en:dung", "es:mierda", False),
        ("en:vulva", "pt:cona", False),
        ("en:buttocks", "de:Arsch", False),
        ("en:white sauce", "fr:béchamel", True),
        ("en:cat", "fr:chat", True),
        ("en:cat", "fr:chatte", True),
        ("en:tail", "fr:queue", True),
        ("en:gorilla", "es:gorila", True),
        ("en:eggs", "es:huevos", True),
        ("en:hen", "it:gallina", True),
        ("en:whore", "fr:pute", True),
        ("es:mierda", "fr:merde", True),
    ],
)
def test_an_offensive_word_is_only_for_an_offensive_one(source, target, is_kept):
    rows = [Translation(word(source), word(target), 0.9)]
    assert inventory.without_offence(rows) == (rows if is_kept else [])


@pytest.mark.parametrize(("gloss", "is_kept"), [("penis", False), ("(vulgar) penis", True)])
def test_a_label_on_the_sense_allows_an_offensive_word(gloss, is_kept):
    sense = Sense(word("cy:coc"), "key", 1, (read_gloss(gloss, "en", "noun"),))
    rows = [Translation(sense.headword, word("fr:bite"), 0.9, source_sense=sense)]
    assert bool(inventory.without_offence(rows)) == is_kept


def test_a_word_of_another_language_is_judged_by_its_pivots():
    plain = Translation(word("en:hoe"), word("oc:garça"), 0.9, ((word("fr:pute"),),))
    vulgar = Translation(word("oc:garça"), word("en:whore"), 0.9, ((word("fr:pute"),),))
    assert inventory.without_offence([plain, vulgar]) == [vulgar]


def test_a_coarse_word_of_an_apertium_language_is_known_whatever_its_pivots():
    rows = [Translation(word("en:bird"), word("eo:kaco"), 0.9, ((word("fr:oiseau"),),))]
    assert inventory.without_offence(rows) == []


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("en:widow", "fr:veuve", "fr:veuf"),
        ("en:queen", "fr:reine", "fr:roi"),
        ("en:wife", "fr:épouse", "fr:époux"),
        ("en:sister", "es:hermana", "es:hermano"),
        ("en:uncle", "fr:oncle", "fr:tante"),
        ("fr:nièce", "pt:sobrinha", "pt:sobrinho"),
    ],
)
def test_the_other_sex_is_dropped(source, right, wrong):
    rows = [Translation(word(source), word(target), 0.9) for target in (right, wrong)]
    assert inventory.without_other_sex(rows) == rows[:1]


def test_the_sex_of_another_languages_word_is_told_by_its_translations():
    given = {"patro": "fr:père es:padre fr:mère", "patrino": "fr:mère", "gepatro": "fr:père fr:mère"}
    rows = [Translation(word("en:mother"), word(f"eo:{form}"), 0.9) for form in given]
    assert inventory.without_other_sex(rows, lambda one: map(word, given[one.form].split())) == rows[1:]
