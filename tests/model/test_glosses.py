import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf.model import glosses
from tiad_rdf.model.glosses import parse
from tiad_rdf.model.normal import normal_form


def forms(gloss, language="en", pos=""):
    return [word.form for word in parse(gloss, language, pos)]


@pytest.mark.parametrize(
    ("gloss", "language", "pos", "expected"),
    [
        ("(transitive) to turn, to twist (a rope, or wire)", "en", "verb", ["turn", "twist"]),
        ("a house; the home", "en", "noun", ["house", "home"]),
        ("a lot", "en", "", ["a lot"]),
        ("to and fro", "en", "adverb", ["to and fro"]),
        ("l'eau, une rivière", "fr", "noun", ["eau", "rivière"]),
        ("se laver", "fr", "verb", ["laver"]),
        ("der Hund", "de", "noun", ["Hund"]),
        ("go.down", "en", "", ["go down"]),
        ("A large dog.", "en", "noun", ["large dog"]),
        ("соба́ка", "ru", "", ["собака"]),
        ("*water?", "en", "", ["water"]),
        ("1. cat 2. kitten", "en", "", ["cat", "kitten"]),
        ("1,000", "en", "", ["1,000"]),
        ("km/h", "en", "", ["km/h"]),
        ("U.S.A.", "en", "", ["U.S.A."]),
        ("eat-PST", "en", "", ["eat"]),
        *((gloss, "en", "", []) for gloss in ("PST2", "3SG", "-", "?", "N/A", "[filler]")),
    ],
)
def test_a_gloss_gives_its_words(gloss, language, pos, expected):
    assert forms(gloss, language, pos) == expected


@pytest.mark.parametrize("gloss", ["maison {f}", "maison (f.)", "maison f.", "maison, f"])
def test_a_gender_mark_becomes_the_gender(gloss):
    assert parse(gloss, "fr", "noun") == [("maison", "feminine")]


WORDS = st.lists(st.text("bcdfghkmr", min_size=4, max_size=8), min_size=1, max_size=6, unique=True)


@given(WORDS, st.sampled_from([", ", "; ", " / "]), st.sampled_from(["", " (a, b)", " [rare; old]"]))
def test_a_list_gives_its_words_in_order_whatever_its_notes(words, separator, note):
    assert forms(separator.join(f"to {word}{note}" for word in words), pos="verb") == words


@given(st.text(" ,;/.()[]{}*?'-abtoé1PS\u0301", max_size=40), st.sampled_from(["en", "fr", "ru"]))
def test_any_text_gives_distinct_words_in_normal_form(gloss, language):
    found = forms(gloss, language)
    assert len(set(found)) == len(found)
    assert all(form and form == normal_form(form) for form in found)


def test_one_gloss_yields_only_so_many_words():
    assert len(forms(", ".join(f"w{number}" for number in range(300)))) == glosses.MAX_WORDS
    assert len(forms("a, " * glosses.MAX_LENGTH)) == 1
