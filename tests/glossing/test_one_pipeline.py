"""`gloss` and `infer` are one pipeline, whose unit is the sense."""

import csv
import io
import os

import pytest
from worlds import give_verdict

from tiad_rdf import Store, TiadError, Word, gloss, infer, load
from tiad_rdf.open_store import snapshot_of, verdicts_of

WELSH = """Welsh,English,POS,Notes
afal,zebra,noun,
afal,an apple,noun,
mainc,"bench, seat",noun,
tŷ,a house,noun,
"""


@pytest.fixture(scope="module")
def others(examples):
    return Store.from_sources(examples)


@pytest.fixture
def welsh(tmp_path):
    path = tmp_path / "welsh.csv"
    path.write_text(WELSH, encoding="utf-8")
    return path


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def french(content):
    return [row["French (inferred)"] for row in table(content)]


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def senses_in(tmp_path, text):
    (tmp_path / "cy-en.tsv").write_text(text, encoding="utf-8")
    return snapshot_of(Store.from_sources(tmp_path / "cy-en.tsv")).senses.between("cy", "fr")


def test_an_accepted_pair_stays_on_the_sense_that_proposes_it(welsh, examples, tmp_path):
    store = load(examples, welsh, store=tmp_path / "store")
    give_verdict(store, Word("afal", "noun", "cy"), Word("pomme", "noun", "fr"), "accepted")
    for threshold in (None, 1.0):
        once = gloss(welsh, store, target="fr", threshold=threshold)
        assert french(once.content)[:2] == ["", "pomme"]
    once.write(tmp_path / "once.csv")
    assert french(gloss(tmp_path / "once.csv", store, target="fr").content)[:2] == ["", "pomme"]


@pytest.mark.parametrize("with_dictionaries", [True, False])
def test_all_that_gloss_writes_is_in_the_run_with_its_confidence(welsh, examples, with_dictionaries):
    sources = [examples] if with_dictionaries else []
    made = gloss(welsh, Store.from_sources(*sources) if sources else None, target="fr")
    run = infer(Store.from_sources(welsh, *sources), source="cy", target="fr")
    in_run = {(row.source_sense.gloss, row.target.form): row.confidence for row in run}
    written = [row for row in table(made.content) if row["French (inferred)"]]
    assert len(written) >= 3
    for row in written:
        first, *rest = row["French (inferred)"].split("; ")
        assert 0 <= in_run[row["English"], first] - float(row["French (confidence)"]) < 0.01
        assert all((row["English"], form) in in_run for form in rest)


@pytest.mark.parametrize("scorer", ["ranker", "oneta"])
def test_two_senses_that_share_a_translation_both_keep_it(tmp_path, scorer):
    (tmp_path / "en-fr.tsv").write_text("house\tmaison\tnoun\n")
    (tmp_path / "cy-en.tsv").write_text("tŷ\thouse (building)\tnoun\ntŷ\thouse (family)\tnoun\n", "utf-8")
    result = infer(Store.from_sources(tmp_path), source="cy", target="fr", scorer=scorer)
    assert [row.sense for row in result if row.target.form == "maison"] == [0, 1]
    assert [row.target.form for row in result.pairs()].count("maison") == 1


def test_cross_references_are_followed_and_phrases_are_not_taken_for_them(tmp_path, others):
    rows = "tŷ\thouse\ntai\tplural of tŷ\ncartref\tsee tŷ\n"
    rows += "hebrwng\tto see off\nllywodraeth\tform of government\n"
    terms = {sense.headword.form: sense.glosses[0].terms[0].form for sense in senses_in(tmp_path, rows)}
    assert terms == {
        "tŷ": "house",
        "tai": "house",
        "cartref": "house",
        "hebrwng": "see off",
        "llywodraeth": "form of government",
    }
    lines = gloss(tmp_path / "cy-en.tsv", others, target="fr", top=1).content.decode().splitlines()
    assert [line.split("\t")[2] for line in lines[:3]] == ["maison"] * 3


def test_a_senses_key_outlives_a_change_of_order(tmp_path):
    rows = ["afal\tzebra\n", "afal\tan apple\n", "tŷ\ta house\n"]
    forth, back = (senses_in(tmp_path, "".join(order)) for order in (rows, rows[::-1]))
    assert {sense.gloss: sense.key for sense in forth} == {sense.gloss: sense.key for sense in back}
    assert len({sense.key for sense in forth}) == 3
    assert [sense.gloss for sense in back][:2] == ["an apple", "zebra"]


def test_two_lists_of_pairs_state_no_senses(tmp_path):
    lists = {"en-es": "house\tcasa", "en-ca": "house\tcasa", "fr-es": "maison\tcasa", "fr-ca": "maison\tcasa"}
    for name, row in lists.items():
        (tmp_path / f"{name}.tsv").write_text(f"{row}\tnoun\n")
    (row,) = infer(Store.from_sources(tmp_path), source="en", target="fr")
    assert row.source_sense is None and len(row.paths) == 2


def test_a_correction_is_a_verdict_on_its_sense(welsh, others, examples, tmp_path):
    output = tmp_path / "out.csv"
    made = gloss(welsh, others, target="fr", top=1)
    made.write(output)
    edit(output, ",banc,", ",siège,")
    store = load(output, examples, store=tmp_path / "store")
    judged = {verdict.second.form: verdict.accepted for verdict in verdicts_of(store).all().values()}
    assert judged == {"siège": True, "banc": False}
    rows = [row for row in infer(store, source="cy", target="fr") if row.source.form == "mainc"]
    assert (rows[0].target.form, rows[0].confidence, rows[0].checked) == ("siège", 1.0, True)
    assert "banc" not in [row.target.form for row in rows]


class TestWritingAgain:
    @pytest.fixture
    def again(self, welsh, others, tmp_path):
        output = tmp_path / "out.csv"

        def run(**options):
            gloss(welsh, others, target="fr", top=1).write(output, **options)
            return output

        run()
        return run

    def test_corrections_are_kept_unless_replaced(self, again):
        edit(again(), ",banc,", ",siège,")
        for _ in range(2):
            assert french(again().read_bytes()) == ["", "pomme", "siège", "maison"]
        assert french(again(replace=True).read_bytes()) == ["", "pomme", "banc", "maison"]

    def test_a_note_in_the_output_is_kept(self, again):
        edit(again(), "a house,noun,", "a house,noun,ask Mair")
        assert "ask Mair" in again().read_text("utf-8")

    def test_corrections_follow_their_senses_into_a_dictionary_that_grew(self, again, welsh):
        edit(again(), ",banc,", ",siège,")
        edit(welsh, "afal,zebra", "cartref,house,noun,\nafal,zebra")
        for _ in range(2):
            assert french(again().read_bytes()) == ["maison", "", "pomme", "siège", "maison"]

    def test_an_untouched_output_follows_its_dictionary(self, again, welsh):
        edit(welsh, "zebra", "house")
        assert french(again().read_bytes())[0] == "maison"

    def test_changes_to_both_are_refused_and_nothing_is_lost(self, again, welsh):
        output = again()
        edit(output, "a house,noun,", "a house,noun,ask Mair")
        edit(welsh, "zebra", "house")
        before = output.read_bytes()
        with pytest.raises(TiadError, match="--replace"):
            again()
        assert output.read_bytes() == before

    def test_another_file_is_not_overwritten(self, again):
        again().write_text("Dear diary\n")
        with pytest.raises(TiadError, match="is kept"):
            again()

    @pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
    def test_permissions_are_kept(self, again):
        again().chmod(0o600)
        assert again().stat().st_mode & 0o777 == 0o600


def test_the_command_takes_a_scorer_and_explain_shows_the_gloss(cli, welsh, tmp_path):
    (tmp_path / "en-fr.tsv").write_text("apple\tpomme\tnoun\n")
    cli("gloss", welsh, tmp_path / "en-fr.tsv", "--to", "fr", "--scorer", "otic", "-o", tmp_path / "out.csv")
    assert french((tmp_path / "out.csv").read_bytes())[1] == "pomme"
    assert "in .csv" in cli("gloss", welsh, "--to", "fr", "-o", tmp_path / "out.zip", status=2).stderr
    text = cli("explain", welsh, "--word", "afal", "--from", "cy", "--to", "fr").stdout
    assert text.index("Sense 1: zebra") < text.index("zèbre") < text.index("Sense 2: an apple")
    assert "concept: " in text


def test_a_table_with_no_header_keeps_its_languages_under_another_name(tmp_path, others):
    (tmp_path / "cy-en.tsv").write_text("mainc\tbench\tnoun\ntŷ\thouse\tnoun\n", encoding="utf-8")
    made = gloss(tmp_path / "cy-en.tsv", others, target="fr")
    made.write(tmp_path / "out.tsv")
    assert gloss(tmp_path / "out.tsv", others, target="fr").content == made.content
    assert Store.from_sources(tmp_path / "out.tsv").dictionaries[0].sizes == {("cy", "en"): 2}


def test_a_partly_filled_column_leaves_the_other_sources_in_use(tmp_path, examples):
    (tmp_path / "a.csv").write_text(
        "Welsh,English,French\nafal,apple,reinette\ntŷ,house,\n", encoding="utf-8"
    )
    result = infer(Store.from_sources(tmp_path / "a.csv", examples), source="cy", target="fr")
    assert "inventory" not in result.settings and "maison" in [row.target.form for row in result]


def test_the_language_of_the_glosses_cannot_be_added(welsh):
    with pytest.raises(TiadError, match="in English already"):
        gloss(welsh, target="en")
