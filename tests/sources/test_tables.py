import csv
import io
from collections import Counter
from contextlib import suppress

import pytest
from editions import EN_ES, EN_FR, ES_FR, TABLES, acoli, gold, listing, saved_as_csv, submission, tiad_2019
from hypothesis import given
from hypothesis import strategies as st
from reading import candidates, expected, pair, pairs, saved

from tiad_rdf import Store, TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.sources.names import languages_in_name
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.reader import read_table

PLAIN = [("cat", "gato", "noun"), ("eat", "comer", "verb")]


def read(text, name="en-es.csv", languages=None, skipped=None):
    content = text.encode() if isinstance(text, str) else text
    file = InputFile(name, name, lambda: io.BytesIO(content))
    links = read_table([file], ReadOptions(languages), Findings(Counter() if skipped is None else skipped))
    return {frozenset((tuple(link.left.word), tuple(link.right.word))) for link in links}


@pytest.mark.parametrize("layout", TABLES)
def test_every_layout_gives_the_same_candidates(tmp_path, layout):
    saved(tmp_path / f"trans_EN-ES{TABLES[layout]}", layout(EN_ES, ("en", "es")))
    saved(tmp_path / f"TransSetES-FR{TABLES[layout]}", layout(ES_FR, ("es", "fr")))
    assert pairs(tmp_path) == expected(EN_ES) | expected(ES_FR, ("es", "fr"))
    assert candidates(Store.from_sources(tmp_path)) == EN_FR


@pytest.mark.parametrize("layout", [tiad_2019, acoli, listing])
def test_rows_that_give_their_languages_need_no_name(layout):
    assert read(layout(EN_ES, ("en", "es")), "words.tsv") == expected(EN_ES)


@pytest.mark.parametrize(
    "text",
    [
        "cat;gato;noun\reat;comer;verb\r",
        "sep=;\ncat;gato;Noun\neat;comer;VERB",
        "cat | gato | n.\neat | comer | vblex\n",
        "Animals and such\n\nSource,Target,POS,,\n,,,,\ncat,gato,noun,,\neat,comer,verb,,\n",
        "POS,Spanish,English\nnoun,gato,cat\nverb,comer,eat\n",
        "Inglés;Español;Categoría;Notas\ncat;gato;sustantivo;m.\neat;comer;verbo;\n",
        'Headword,Translation,Part of speech,Note\ncat,gato,noun,"two\nlines"\neat,comer,verb (tr.),\n',
        'en\tes\tpos\tnote\ncat\tgato\tnoun\t"two\nlines"\neat\tcomer\tverb\t\n',
        ",source,target,pos\n0,cat,gato,noun\n1,eat,comer,verb\n",
        "1\tcat\tgato\tnoun\n2\teat\tcomer\tverb\n",
        "cat\tnoun\tgato\neat\tverb\tcomer\n",
        "en,es,pos\ncat,gato,noun\n\ufeffen,es,pos\neat,comer,verb\n",
        "# exported\ncat\tgato\tnoun\neat\tcomer\tverb\n",
        'English,Spanish,Spanish POS\ncat,gato,"noun, m."\neat,comer,transitive verb\n',
        "cat;gato;noun;0,5\neat;comer;verb;1\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert read(text) == expected(PLAIN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "cat,gato,noun\nyes, sir,sí,adverb\neat,comer,verb\n",
            "line 2: the cells of this row do not line up",
        ),
        ('cat,gato,noun\n"eat,comer,verb\ndog,perro,noun\n', "line 2: a quoted cell"),
        ("cat gato noun\n", "cannot tell which columns"),
        (
            "cat\tnoun\ten\tgato\tnoun\tes\neat\tverb\ten\tcomer\tverb\t??\n",
            r"line 2: '\?\?' is not a language",
        ),
        ("cat\tgato\nchild\tniño\n".encode("cp1252"), "line 2: the encoding is not UTF-8"),
        ("cat\tgato\n".encode("utf-16"), "not UTF-8"),
        ("<!DOCTYPE html>\n<p>a, b</p>", "HTML"),
        pytest.param("a" * MAX_LINE + "\tb\n", "the limit", id="long line"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(TiadError, match=message):
        read(text)


@pytest.mark.parametrize(
    "table",
    [
        [("cat", "gato"), ("word", "palabra"), ("dog", "perro")],
        [("from", "de"), ("dog", "perro")],
        [("in", "en"), ("dog", "perro")],
        [("dog", "perro"), ("translation", "traducción"), ("English", "inglés")],
    ],
)
def test_a_translation_is_never_taken_for_a_header(table):
    assert read(saved_as_csv(table)) == expected([(*row, "") for row in table])


@given(
    st.lists(
        st.tuples(*[st.sampled_from(["cat", "en", "a", "word", "to"]), st.sampled_from(["", "noun"])] * 2),
        min_size=1,
    )
)
def test_no_row_of_a_listing_is_taken_for_a_header(table):
    cells = [(a, pos_a, "en", b, pos_b, "es") for a, pos_a, b, pos_b in table]
    assert read(gold(cells), "en-es.tsv") == {pair(*row) for row in cells}


def test_a_first_row_that_could_be_either_is_reported(caplog):
    assert read("word,palabra\ndog,perro\n") == expected([("dog", "perro", "")])
    assert "line 1: took ['word', 'palabra'] for a heading" in caplog.text


def test_a_heading_may_be_the_name_of_a_part_of_speech():
    assert read("Num,English,Spanish,Article,POS\n1,cat,gato,el,noun\n2,eat,comer,,verb\n") == expected(PLAIN)


@pytest.mark.parametrize("layout", [gold, listing, submission, tiad_2019])
def test_a_table_that_lacks_a_column_of_words_is_refused(layout):
    lines = layout(EN_ES, ("en", "es")).splitlines()[1:]
    with pytest.raises(TiadError, match="cannot tell which columns"):
        read("\n".join(line.partition("\t")[2] for line in lines))


def test_acoli_table_that_lost_its_quotes_in_a_spreadsheet():
    assert read(acoli(EN_ES, ("en", "es")).replace('"', "")) == expected(EN_ES)


def test_languages_option_serves_a_table_with_none():
    with pytest.raises(TiadError, match="--languages"):
        read(gold(PLAIN), "words.tsv")
    assert read(gold(PLAIN), "words.tsv", ("en", "es")) == expected(PLAIN)


def test_two_of_many_language_columns_are_chosen():
    text = "French,English,Spanish,POS\nchat,cat,gato,noun\nmanger,eat,comer,verb\n"
    assert len(read(text, "words.csv")) == 6
    with pytest.raises(TiadError, match="asks for en and de, and its columns hold fr, en, es"):
        read(text, "words.csv", ("en", "de"))
    assert read(text, "words.csv", ("en", "es")) == expected(PLAIN)


def test_incomplete_rows_are_counted():
    skipped = Counter()
    assert read(gold([*PLAIN, ("dog", "", "noun")]), skipped=skipped) == expected(PLAIN)
    assert skipped == {"rows without two words": 1}


def test_a_cell_with_several_translations_is_reported(caplog):
    read(gold([*PLAIN, ("dog", "perro; can", "noun")]))
    assert "'perro; can' is read as one word. If it lists several translations, add --split" in caplog.text


def test_unknown_part_of_speech_is_reported(caplog):
    assert read(gold([*PLAIN, ("dog", "perro", "nuon")])) == expected([*PLAIN, ("dog", "perro", "")])
    assert "line 3: unknown part of speech 'nuon'" in caplog.text


@pytest.mark.parametrize(
    ("name", "languages"),
    [
        ("trans_EN-ES.tsv", ("en", "es")),
        ("TransSetEN-ES.csv", ("en", "es")),
        ("trans_OC_CA.csv", ("oc", "ca")),
        ("apertium-eng-spa.spa-eng.dix", ("es", "en")),
        ("apertium-es-ast.es-ast.dix", ("es", "ast")),
        ("English to Spanish (2).csv", ("en", "es")),
        ("my-en-es glossary.csv", ("en", "es")),
        ("en-pt_BR.tsv", ("en", "pt")),
        ("new-big-set.tsv", None),
        ("en-es-fr.tsv", None),
    ],
)
def test_languages_in_a_name(name, languages):
    assert languages_in_name(name) == languages


words = st.text('ab ñ,;|"#\\', min_size=1, max_size=6).filter(normal_form)
rows = st.lists(st.tuples(words, words, st.sampled_from(["noun", "verb"])), min_size=1, max_size=5)


def cleaned(table):
    return expected([(normal_form(a), normal_form(b), pos) for a, b, pos in table])


@given(rows, st.sampled_from(",;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.booleans())
def test_any_words_survive_a_spreadsheet(table, separator, quoting, has_header):
    head = [("English", "Spanish", "POS")] * has_header
    assert read(saved_as_csv(head + table, delimiter=separator, quoting=quoting)) == cleaned(table)


@given(rows.filter(lambda table: not any(word.strip().endswith('"') for row in table for word in row)))
def test_any_words_survive_a_listing(table):
    assert read(listing(table, ("en", "es"))) == cleaned(table)


@given(st.lists(st.sampled_from([*'\t,;" \n\r@<>1', "cat", "noun", "en", "es", "source", "pos", "http://a"])))
def test_any_text_is_read_or_refused(pieces):
    with suppress(TiadError):
        assert all(form and language for pair in read("".join(pieces)) for form, _, language in pair)
