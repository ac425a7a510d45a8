import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf.model import glosses
from tiad_rdf.model.glosses import gloss_words, head_words, read_gloss, reference, stated_pos
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Term


def forms(gloss, language="en", pos=""):
    return [term.form for term in read_gloss(gloss, language, pos).terms]


@pytest.mark.parametrize(
    ("gloss", "language", "pos", "expected"),
    [
        ("(transitive) to turn, to twist (a rope, or wire)", "en", "verb", ["turn", "twist"]),
        ("a house; the home", "en", "noun", ["house", "home"]),
        ("a lot", "en", "", ["a lot"]),
        ("to and fro", "en", "adverb", ["to and fro"]),
        ("to the front", "en", "", ["to the front"]),
        ("l'eau, une rivière", "fr", "noun", ["eau", "rivière"]),
        ("se laver", "fr", "verb", ["laver"]),
        ("a se spăla", "ro", "verb", ["spăla"]),
        ("der Hund", "de", "noun", ["Hund"]),
        ("La Paz", "es", "", ["La Paz"]),
        ("go.down", "en", "", ["go down"]),
        ("A large dog.", "en", "noun", ["large dog"]),
        ("old.", "en", "adjective", ["old"]),
        ("Mr.", "en", "", ["Mr."]),
        ("соба́ка", "ru", "", ["собака"]),
        ("*water?", "en", "", ["water"]),
        ("mother‐in‑law", "en", "", ["mother-in-law"]),
        ("1,000", "en", "", ["1,000"]),
        ("km/h", "en", "", ["km/h"]),
        ("U.S.A.", "en", "", ["U.S.A."]),
        ("DNA", "en", "", ["DNA"]),
        ("INTESTINES, GUTS", "en", "", ["intestines", "guts"]),
        ("PASS AWAY", "en", "", ["pass away"]),
        ("ВЫЙТИ.ЗАМУЖ", "ru", "verb", ["выйти замуж"]),
        ("eat-PST", "en", "", ["eat"]),
        ("1. cat 2. kitten", "en", "", ["cat", "kitten"]),
        ("1.cat 2.kitten", "en", "", ["cat", "kitten"]),
        ("(a) head (b) end", "en", "", ["head", "end"]),
        ("a) head b) end", "en", "", ["head", "end"]),
        ("(1) head (see 1) (2) end", "en", "", ["head", "end"]),
        ("water¹", "en", "", ["water"]),
        ("bank 2", "en", "", ["bank"]),
        ("m²", "en", "", ["m²"]),
        ("ndaa¹", "mig", "", ["ndaa¹"]),
        ("novio/a", "es", "", ["novio"]),
        ("hacer flojo/-a", "es", "verb", ["hacer flojo"]),
        ("blanco, -a", "es", "adjective", ["blanco"]),
        ("rojo(a)", "es", "adjective", ["rojo"]),
        ("actor/actriz", "es", "", ["actor", "actriz"]),
        ("Lehrer/in", "de", "", ["Lehrer"]),
        ("to come/go", "en", "", ["come", "go"]),
        ("‘water, medicine’", "en", "", ["water", "medicine"]),
        ("'to sleep', 'to lie'", "en", "verb", ["sleep", "lie"]),
        ("‘dog’s tail’", "en", "", ["dog’s tail"]),
        ('lose "face"', "en", "", ['lose "face"']),
        ("Ayudar a alguien.", "es", "verb", ["ayudar"]),
        ("to give sth. up", "en", "", ["give up"]),
        ("something", "en", "", ["something"]),
        ("jdn. fragen", "de", "verb", ["fragen"]),
        ("ждать кого-л.", "ru", "verb", ["ждать"]),
        ("scarce, rare.", "en", "adjective", ["scarce", "rare"]),
        ("变得、改变状态", "zh", "", ["变得", "改变状态"]),
        ("غاية، هدف", "ar", "", ["غاية", "هدف"]),
        ("=vuma; =puliza", "sw", "verb", ["vuma", "puliza"]),
        ("jars, pots, etc.", "en", "", ["jars", "pots"]),
        ("man who sells fish, fishmonger", "en", "noun", ["fishmonger"]),
        ("to move on or as if on foot: to walk, to step", "en", "verb", ["walk", "step"]),
        ("Nôm form of bơi (“swim, paddle”).", "en", "", ["swim", "paddle"]),
        *((gloss, "en", "", []) for gloss in ("-", "?", "N/A", "[filler]", "plural of ci", "var. kuaray")),
    ],
)
def test_a_gloss_gives_its_words(gloss, language, pos, expected):
    assert forms(gloss, language, pos) == expected


@pytest.mark.parametrize("gloss", ["PST2", "3SG", "2SG.M", "3.SG", "1pl.excl", "3SG POSS", "2sg.m"])
def test_a_grammatical_gloss_has_no_word(gloss):
    found = read_gloss(gloss, "en")
    assert (gloss_words(found), found.labels) == ((), ("grammatical",))


@pytest.mark.parametrize(
    ("gloss", "language", "term", "notes", "labels"),
    [
        ("spring (of water)", "en", "spring", ("of water",), ()),
        ("tree: a large plant", "en", "tree", ("a large plant",), ()),
        ("tool, e.g. hoe, axe", "en", "tool", ("e.g. hoe, axe",), ()),
        ("pupil; lit. child of learning", "en", "pupil", ("lit. child of learning",), ()),
        ("lever, a bar which turns, and lifts", "en", "lever", ("a bar which turns, and lifts",), ()),
        ("BOIL (TR, OF WATER)", "en", "boil", ("of water",), ("transitive",)),
        ("(mildly vulgar, anatomy) arse", "en", "arse", ("anatomy",), ("vulgar",)),
        ("vulg. arse", "en", "arse", (), ("vulgar",)),
        ("arse, vulg.", "en", "arse", (), ("vulgar",)),
        ("shoulder(s)", "en", "shoulder", (), ()),
        ("разг. картошка", "ru", "картошка", (), ("colloquial",)),
        ("Kohle (ugs.)", "de", "Kohle", (), ("colloquial",)),
        ("银行（机构）", "zh", "银行", ("机构",), ()),
        ("cidra, una especie de toronja", "es", "cidra", ("una especie de toronja",), ()),
        ("a kind of snake, very small", "en", "snake", ("very small",), ("kind",)),
    ],
)
def test_notes_and_labels_are_kept_apart_from_the_term(gloss, language, term, notes, labels):
    found = read_gloss(gloss, language)
    assert (forms(gloss, language), found.notes, found.labels) == ([term], notes, labels)


@pytest.mark.parametrize(
    ("gloss", "language", "term"),
    [
        ("a kind of tree", "en", "tree"),
        ("k.o. tree", "en", "tree"),
        ("tree.sp", "en", "tree"),
        ("tree sp.", "en", "tree"),
        ("A species of tree that grows by rivers.", "en", "tree"),
        ("sorte d’arbre", "fr", "arbre"),
        ("barco (tipo)", "pt", "barco"),
        ("eine Art Baum", "de", "Baum"),
        ("sejenis pohon", "id", "pohon"),
        ("bir tür ağaç", "tr", "ağaç"),
        ("一种树", "zh-Hant", "树"),
        ("aina ya mti", "sw", "mti"),
    ],
)
def test_a_kind_of_something_is_labelled(gloss, language, term):
    assert (forms(gloss, language), read_gloss(gloss, language).labels) == ([term], ("kind",))


@pytest.mark.parametrize(
    ("gloss", "language", "head"),
    [
        ("A small animal that barks, guards the house, and hunts.", "en", "animal"),
        ("a reddish, small ant that lives in the stalks of corn", "en", "ant"),
        ("poteau central qui soutient la toiture", "fr", "poteau"),
        ("Vogel, der nachts singt", "de", "Vogel"),
    ],
)
def test_a_description_is_one_definition(gloss, language, head):
    found = read_gloss(gloss, language, "noun")
    assert (found.terms, found.definition, gloss_words(found)) == ((), gloss, (Term(gloss),))
    assert list(head_words(gloss, language, "noun"))[-1] == head


@pytest.mark.parametrize(
    ("gloss", "headword"),
    [
        ("plural of ci", "ci"),
        ("(archaic) Alternative form of tŷ bach (“toilet”).", "tŷ bach"),
        ("third-person singular present indicative of bod", "bod"),
        ("see tŷ", "tŷ"),
        ("véase ñanduti", "ñanduti"),
        ("см. дом", "дом"),
        ("→ ci", "ci"),
    ],
)
def test_a_cross_reference_names_its_headword(gloss, headword):
    assert reference(gloss) == headword


@pytest.mark.parametrize(
    "gloss",
    ["to see off", "to see again", "form of government", "a form of address", "contraction of the womb"],
)
def test_a_phrase_that_looks_like_a_cross_reference_is_a_term(gloss):
    assert reference(gloss) == ""
    assert forms(gloss) == [gloss.removeprefix("to ").removeprefix("a ")]


def test_what_may_be_a_cross_reference_or_a_phrase_is_both():
    assert (reference("see off"), forms("see off")) == ("off", ["see off"])


def test_a_verb_is_known_by_its_particle_or_its_label():
    def verbs(gloss):
        return [term.is_verb for term in read_gloss(gloss, "en").terms]

    assert verbs("to cover, hide, a covering") == [True, True, False]
    assert verbs("hunt (v)") == verbs("(to) hunt") == [True]
    assert verbs("hunt") == [False]


@pytest.mark.parametrize(
    ("gloss", "pos"), [("n. house", "noun"), ("vi. sleep", "verb"), ("red (adj.)", "adjective"), ("red", "")]
)
def test_a_gloss_may_state_its_part_of_speech(gloss, pos):
    assert stated_pos(read_gloss(gloss, "en")) == pos


@pytest.mark.parametrize("gloss", ["maison {f}", "maison (f.)", "maison f.", "maison, f"])
def test_a_gender_mark_becomes_the_gender(gloss):
    assert read_gloss(gloss, "fr", "noun").terms == (Term("maison", "feminine"),)


WORDS = st.lists(st.text("bcdfghkmr", min_size=4, max_size=8), min_size=1, max_size=6, unique=True)


@given(WORDS, st.sampled_from([", ", "; ", " / "]), st.sampled_from(["", " (a, b)", " [rare; old]"]))
def test_a_list_gives_its_words_in_order_whatever_its_notes(words, separator, note):
    assert forms(separator.join(f"to {word}{note}" for word in words), pos="verb") == words


PIECES = [
    *" ,;:/.()[]{}*?'\"-=abé12PS\u0301\0",
    "to ",
    " that ",
    "e.g. ",
    "kind of ",
    "see ",
    "n. ",
    ", and ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["en", "fr", "ru", "zh"]))
def test_any_text_gives_distinct_words_in_normal_form(gloss, language):
    found = forms(gloss, language)
    assert len(set(found)) == len(found)
    assert all(form and form == normal_form(form) for form in found)


def test_one_gloss_yields_only_so_many_words():
    assert len(forms(", ".join(f"w{number}" for number in range(300)))) == glosses.MAX_WORDS
    assert len(gloss_words(read_gloss("a, " * glosses.MAX_LENGTH, "en"))) == 1
