import csv

import openpyxl
import pytest

from tiad_rdf import Store, check

RIGHT = {
    "dog": "chien",
    "cat": "chat",
    "house": "maison",
    "water": "eau",
    "sun": "soleil",
    "moon": "lune",
    "tree": "arbre",
    "bread": "pain",
    "milk": "lait",
    "horse": "cheval",
    "window": "fenêtre",
    "knife": "couteau",
}


def saved(folder, rows, name="en-fr.tsv"):
    path = folder / name
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def test_a_right_list_has_no_findings_and_unknown_words_are_no_errors(tmp_path):
    rows = [*RIGHT.items(), ("dog", "zbrouillon"), ("qwzxing stick", "bâton")]
    found = check(saved(tmp_path, rows))
    assert (list(found), found.translations) == ([], 14)


@pytest.mark.parametrize(
    ("word", "translation", "reason", "suggestion"),
    [
        ("cheese", "formage", "typo", "fromage"),
        ("school", "écolle", "typo", "école"),
        ("cheese", "fenêtre", "another meaning: it means window, and is also given for window", "fromage"),
        ("sister", "frère", "other sex", "sœur"),
        ("breast", "nichon", "vulgar", "sein"),
        ("bank (of a river)", "banque", "another sense", "rive"),
    ],
)
def test_each_kind_of_error_is_named_with_a_suggestion(tmp_path, word, translation, reason, suggestion):
    (finding,) = check(saved(tmp_path, [*RIGHT.items(), (word, translation)]))
    assert (finding.word, finding.translation, finding.suggestion) == (word, translation, suggestion)
    assert reason in finding.finding


def test_columns_that_slipped_are_one_finding_a_row(tmp_path):
    english, french = list(RIGHT), list(RIGHT.values())
    del french[5]
    found = check(saved(tmp_path, zip(english, french, strict=False)))
    assert [finding.word for finding in found] == english[5:11]
    assert all("slipped" in finding.finding for finding in found.findings[:5])
    assert (found.findings[1].word, found.findings[1].suggestion) == ("tree", "arbre")


def test_a_second_gloss_is_compared_with_the_first(tmp_path):
    rows = [("Welsh", "English", "French"), ("ci", "a dog", "chien"), ("cath", "a cat", "fromage")]
    (finding,) = check(saved(tmp_path, rows, "words.tsv"))
    assert (finding.word, finding.meaning, finding.suggestion) == ("cath", "a cat", "chat")


def test_a_copy_of_the_file_is_no_evidence_but_another_dictionary_is(tmp_path):
    path = saved(tmp_path, [*RIGHT.items(), ("cheese", "fenêtre")])
    assert len(check(path, Store.from_sources(path))) == 1
    other = saved(tmp_path, [("cheese", "fenêtre")], "other.en-fr.tsv")
    assert len(check(path, Store.from_sources(other))) == 0


def test_the_command_reads_rdf_and_writes_tables(cli, examples, tmp_path):
    assert cli("check", examples / "en-es.ttl").stdout.startswith("word\ttranslation\tfinding\tsuggestion\t")
    path = saved(tmp_path, [*RIGHT.items(), ("cheese", "formage")])
    assert "1 of 13 translations" in cli("check", path, "-o", tmp_path / "found.csv").stderr
    with (tmp_path / "found.csv").open(encoding="utf-8-sig") as file:
        assert [row["suggestion"] for row in csv.DictReader(file)] == ["fromage"]
    cli("check", path, "-o", tmp_path / "found.xlsx")
    assert openpyxl.load_workbook(tmp_path / "found.xlsx").active["B2"].value == "formage"
    assert "reads that file" in cli("check", path, "-o", path, status=1).stderr


def test_a_bidix_may_give_a_woman_the_masculine_lemma_with_a_tag(tmp_path):
    entries = "".join(
        f'<e><p><l>{english}<s n="n"/></l><r>{spanish}<s n="n"/><s n="{gender}"/></r></p></e>'
        for english, spanish, gender in (("sister", "hermano", "f"), ("aunt", "tío", "m"))
    )
    path = tmp_path / "apertium-en-es.en-es.dix"
    path.write_text(
        f'<dictionary><section id="main" type="standard">{entries}</section></dictionary>', "utf-8"
    )
    assert [finding.word for finding in check(path)] == ["aunt"]
