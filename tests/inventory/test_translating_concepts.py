import csv
import random

import pytest

from tiad_rdf.inventory.bundled import bundled_inventory
from tiad_rdf.inventory.extended import ExtendedInventory
from tiad_rdf.model.concepts import ConceptWords
from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.words import Concept, Entry, Sense, Translation, Word
from tiad_rdf.scoring.concepts import chosen, translate_senses, translate_words, words_of


def sense(text, language="en", pos="noun", **other_glosses):
    glosses = tuple(
        read_gloss(gloss, code, pos) for code, gloss in ({language: text} | other_glosses).items()
    )
    return Sense(Word("headword", pos, "qaa"), f"{text} {pos} {other_glosses}", 1, glosses)


def written(senses, target, **options):
    rows = chosen(translate_senses(senses, target, **options))
    return [[row.target.form for row in rows if row.source_sense == one] for one in senses]


def first_words(senses, target, **options):
    return [words[0] if words else "" for words in written(senses, target, **options)]


def test_a_note_chooses_the_sense_and_rules_out_the_others():
    senses = [sense(text) for text in ("apple (tree)", "apple (fruit)", "bat (animal)", "mole (on the skin)")]
    rows = translate_senses(senses, "fr")
    assert [row.target.form for row in chosen(rows)] == [
        "pommier",
        "pomme",
        "chauve-souris",
        "grain de beauté",
    ]
    assert "pomme" not in [row.target.form for row in rows if row.source_sense == senses[0]]


def test_a_note_that_names_a_class_chooses_the_sense_of_that_class():
    senses = [sense(text) for text in ("seal (animal)", "sloth (animal)", "orange (tree)", "bark (of tree)")]
    assert first_words(senses, "fr") == ["phoque", "paresseux", "oranger", "écorce"]


@pytest.mark.parametrize("target", ["ca", "uk", "th", "sw"])
def test_a_sense_that_the_target_has_no_word_for_stays_blank(target):
    of_water, season = first_words([sense("spring (of water)"), sense("spring (season)")], target)
    assert season
    assert not of_water


def test_other_terms_the_part_of_speech_and_a_second_language_choose_the_sense():
    senses = [
        sense("bank, shore"),
        sense("bank"),
        sense("fly"),
        sense("fly", pos="verb"),
        sense("bank", de="Ufer"),
    ]
    assert first_words(senses, "fr") == ["rive", "banque", "mouche", "voler", "rive"]


@pytest.mark.parametrize(
    ("gloss", "language", "target", "expected"),
    [
        ("СОБА́КА", "ru", "en", "dog"),
        ("rumah", "id", "fr", "maison"),
        ("perro", "es", "de", "Hund"),
        ("ajá", "yo", "fr", "chien"),
        ("頭髮", "zh", "en", "hair"),
        ("كَلْب", "ar", "ru", "собака"),
    ],
)
def test_any_language_goes_into_any_other(gloss, language, target, expected):
    assert first_words([sense(gloss, language)], target) == [expected]


def test_a_term_is_found_by_its_lemma_its_spelling_or_its_head():
    senses = [sense("children"), sense("lazyness"), sense("a kind of fish"), sense("be heavy", pos="verb")]
    assert first_words(senses, "fr") == ["enfant", "paresse", "poisson", "être lourd"]


def test_a_relative_named_by_steps_is_not_taken_for_the_last_step():
    senses = [sense("mother's elder brother"), sense("son's wife"), sense("father's sister's son")]
    assert first_words(senses, "es") == ["tío", "nuera", ""]


def test_a_plain_word_comes_before_a_coarse_one():
    assert "cul" not in written([sense("buttocks")], "fr")[0]


def test_a_blank_is_better_than_a_wild_guess():
    senses = [sense(text) for text in ("3PL.F", "?", "zzyzxq", "")]
    assert written([*senses, senses[0]._replace(glosses=())], "fr") == [[]] * 5
    assert written([sense("Paul Zzyzxq", "fr", "properNoun")], "de") == [[]]
    assert translate_senses([], "fr") == []


def test_a_gloss_in_the_target_language_is_no_evidence():
    assert translate_senses([sense("chien", "fr")], "fr") == []


def test_a_row_holds_its_evidence():
    dog = sense("dog")._replace(number=2)
    row = translate_senses([dog], "fr")[0]
    assert (row.source, row.target, row.sense) == (dog.headword, Word("chien", "noun", "fr"), 1)
    assert row.paths == ((Word("dog", "noun", "en"),),)
    assert row.concept.definition
    assert 0.5 < row.confidence < 1


def test_a_senses_rows_do_not_depend_on_the_other_senses():
    texts = ["river", "seal (animal)", "hand; arm", "big stone", "lock, bolt", "aunt", "fire", "left"]
    senses = [sense(text) for text in texts]
    together = translate_senses(random.Random(0).sample(senses, len(senses)), "es")
    for one in senses[:4]:
        among = {row.target: row.confidence for row in together if row.source_sense == one}
        alone = {row.target: row.confidence for row in translate_senses([one], "es")}
        assert among == pytest.approx(alone, abs=1e-4)


def test_the_rankers_rows_add_evidence_and_words_but_revive_no_sense_that_is_ruled_out():
    tree = sense("apple (tree)")
    forms = "pommier", "pomme", "doucin"
    graph_rows = [Translation(tree.headword, Word(form, "noun", "fr"), 0.9) for form in forms]
    alone = translate_senses([tree], "fr")[0]
    rows = {row.target.form: row for row in translate_senses([tree], "fr", graph_rows=graph_rows)}
    assert rows["pommier"].confidence > alone.confidence
    assert rows["doucin"].source_sense == tree
    assert "pomme" not in rows


def test_further_words_are_synonyms_or_translate_another_term():
    spring = sense("spring")
    path = ((Word("spring", "noun", "en"),),)

    def kept(*forms):
        rows = [
            Translation(spring.headword, Word(form, "noun", "fr"), 0.5, path, source_sense=spring)
            for form in forms
        ]
        return [row.target.form for row in chosen(rows)]

    assert kept("printemps", "ressort") == ["printemps"]
    assert kept("lion", "lionne") == ["lion"]
    assert kept("vélo", "bicyclette") == ["vélo", "bicyclette"]
    assert kept("événement", "évènement") == ["événement"]
    assert written([sense("dog; cat")], "fr") == [["chien", "chat"]]


def test_words_are_translated_with_no_dictionary():
    assert words_of("id", {"rumah"})[0] == Word("rumah", "noun", "id")
    row = translate_words("id", "fr", forms={"rumah"})[0]
    assert (row.source.form, row.target.form, row.source_sense, row.paths) == ("rumah", "maison", None, ())


def test_a_users_concepts_add_languages_and_meanings():
    def concept(key, *words, definition="", ili=""):
        entries = tuple(Entry(Word(form, "noun", language), form, language) for language, form in words)
        return ConceptWords(Concept("mine", key, definition, ili), entries)

    added = [
        concept("02084071-n", ("eu", "txakur")),
        concept("own-number", ("eu", "katu"), ili="i46593"),
        concept("t1", ("en", "flange"), ("eu", "brida"), ("fr", "bridelle"), definition="a rim on a pipe"),
    ]
    extended = ExtendedInventory(bundled_inventory(), added)
    senses = [sense("собака", "ru"), sense("cat"), sense("flange (of a pipe)")]
    rows = translate_senses(senses, "eu", inventory=extended)
    assert [row.target.form for row in chosen(rows, extended)] == ["txakur", "katu", "brida"]
    assert rows[-1].concept == added[-1].concept
    into_french = translate_senses([sense("txakur", "eu"), sense("brida", "eu")], "fr", inventory=extended)
    assert [row.target.form for row in chosen(into_french)] == ["chien", "bridelle"]


@pytest.mark.slow
def test_the_sense_cases(real_data):
    with (real_data / "sense-cases.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    right = 0
    for case in cases:
        (words,) = written([sense(case["gloss"], pos=case["pos"])], case["into"])
        assert set(words).isdisjoint(case["never"].split(";"))
        right += bool(words) and words[0] in case["first"].split(";")
    assert right >= 24


def test_a_users_wordnets_join_their_languages_to_the_inventorys(tmp_path, cli):
    wordnets = [tmp_path / "wn-data-mlt.tab", tmp_path / "wn-data-isl.tab"]
    for path, form in zip(wordnets, ("kelb", "hundur"), strict=True):
        path.write_text(f"02084071-n\tlemma\t{form}\n", "utf-8")
    (tmp_path / "cy-ru.tsv").write_text("cy\tru\nci\tсобака\n", "utf-8")
    output = tmp_path / "glossed.tsv"
    cli("gloss", tmp_path / "cy-ru.tsv", *wordnets, "--to", "mt", "-o", output)
    assert output.read_text("utf-8").splitlines()[1].split("\t")[:3] == ["ci", "собака", "kelb"]
