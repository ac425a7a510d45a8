import csv
import io
from contextlib import suppress

import pytest
from editions import (
    EN_ES,
    EN_FR,
    ES_FR,
    TABLES,
    acoli,
    gold,
    listing,
    saved_as_csv,
    submission,
    tiad_2019,
    tiad_2021,
)
from hypothesis import assume, given
from hypothesis import strategies as st
from reading import candidates, expected, pair, pairs, saved

from tiad_rdf import Store, TiadError
from tiad_rdf.files.inputs import MAX_LINE, InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.sources.protocol import Findings, ReadOptions, sample_pair
from tiad_rdf.sources.tables.contents import HOLDS
from tiad_rdf.sources.tables.reader import read_table
from tiad_rdf.sources.tables.rows import read_counts

PLAIN = [("cat", "gato", "noun"), ("eat", "comer", "verb")]


def links(text, name="en-es.csv", findings=None, **options):
    content = text.encode() if isinstance(text, str) else text
    file = InputFile(name, name, lambda: io.BytesIO(content))
    given = ReadOptions.given(options.get("languages"), options.get("columns"), options.get("split", False))
    return list(read_table([file], given, findings or Findings()))


def read(text, name="en-es.csv", languages=None, **options):
    found = links(text, name, languages=languages, **options)
    return {pair(*link.left.word, *link.right.word) for link in found}


@pytest.mark.parametrize("layout", TABLES)
def test_every_layout_gives_the_same_candidates(tmp_path, layout):
    saved(tmp_path / f"trans_EN-ES{TABLES[layout]}", layout(EN_ES, ("en", "es")))
    saved(tmp_path / f"TransSetES-FR{TABLES[layout]}", layout(ES_FR, ("es", "fr")))
    assert pairs(*tmp_path.iterdir()) == expected(EN_ES) | expected(ES_FR, ("es", "fr"))
    assert candidates(Store.from_sources(*tmp_path.iterdir())) == EN_FR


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
        "1\tcat\tnoun\tgato\n2\teat\tverb\tcomer\n",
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
        ('en,es\n"12 inch,doce\nnail,clavo\nruler 12",regla\n', "line 2: a word runs over several lines"),
        pytest.param(
            "cat,gato\na" + "\u0301\u0316" * 50_000 + ",b\n", "line 2: .* 100 combining marks", id="marks"
        ),
        pytest.param("a," * 2000, "over 1,024 columns", id="wide"),
        ("cat,gato,noun,0,5\neat,comer,verb,1\n", "numbers hold commas"),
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
        [("note", "nota"), ("dog", "perro")],
        [("bench", "banda"), ("iron", "cara")],
        [("Spanish", "hispano"), ("dog", "perro")],
        [("letter", "letra"), ("word", "translation"), ("verse", "verso")],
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


def test_headings_after_an_empty_row_do_not_discard_the_rows_above():
    assert len(read("cat,gato\n\nword,translation\ndog,perro\n")) == 3


def test_two_columns_of_source_words_are_refused():
    assert len(read("Word,Translation 1,Translation 2\ndog,perro,can\n")) == 2
    with pytest.raises(TiadError, match="--columns"):
        read("Word,Lemma,Translation\ndogs,dog,perro\n")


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
    findings = Findings()
    assert read(gold([*PLAIN, ("dog", "", "noun")]), findings=findings) == expected(PLAIN)
    assert findings.skipped == {"rows without two words": 1}


def test_unknown_part_of_speech_is_reported(caplog):
    assert read(gold([*PLAIN, ("dog", "perro", "nuon")])) == expected([*PLAIN, ("dog", "perro", "")])
    assert "line 3: unknown part of speech 'nuon'" in caplog.text


UNTAGGED = expected([("window", "ventana", ""), ("river", "río", "")])


@pytest.mark.parametrize(
    "header",
    [
        "Front,Back",
        "Term,Definition",
        "Side 1,Side 2",
        "0,1",
        "eng,spa",
        "en-US,es-MX",
        "#en,es",
        "English (US),Spanish (Mexico)",
        "Ingles,Castellano",
        "Английский,Испанский",
        "Term [en],Term [es]",
        "Translation,Spanish",
        "English,Whatever",
        "Source language,Target language",
        "Author,Ann\n\nEnglish,Spanish",
        "# kept by,a club\n# since,1990",
    ],
)
def test_headers_and_comments_are_no_translations(header):
    assert read(f"{header}\nwindow,ventana\nriver,río\n") == UNTAGGED


@pytest.mark.parametrize(
    "text",
    [
        "window ventana\nriver  río\n",
        "window - ventana\nriver - río\n",
        "window: ventana\nriver: río\n",
        "#separator:tab\n#html:true\n<b>window</b>\tventana&nbsp;<br>\nriver\trío [sound:rio.mp3]\n",
        "#separator:Pipe\n#deck column:1\n#tags column:4\nHome|window|ventana|easy\nLand|river|río|\n",
        "##sourceLang\tSpanish\n##targetLang\tEnglish\nventana\twindow\nrío\triver\n",
        "#source\tSpanish\n#target\tEnglish\nventana\twindow\nrío\triver\n",
        "Source language:,English\nTarget language:,Spanish\n\nwindow,ventana\nriver,río\n",
        "English,Spanish,window,ventana\nSpanish,English,río,river\n",
        "ventana,window,ES,EN\nrío,river,ES,EN\n",
        "window,ventana,2020-01-01\nriver,río,2020-01-02\n",
        "id,es,en\nb_win,ventana,window\nb_riv,río,river\n",
        "Word,Translation,Source\nwindow,ventana,Smith\nriver,río,Jones\n",
        "Category,English_descr,Spanish_word,English_word\nHome,Hole,ventana,window\nLand,Wet,río,river\n",
    ],
)
def test_exports_of_other_programs(text):
    assert read(text, "en-es.txt") == UNTAGGED


@pytest.mark.parametrize("header", ["Swahili,English", "Kiswahili,Kiingereza", "sw,en", "swahili,english"])
def test_the_header_outranks_the_order_in_the_name(header):
    (link,) = links(f"{header}\ndirisha,window\n", "en-sw.csv")
    assert sample_pair(link) == "Swahili dirisha = English window"


def test_a_rare_language_heads_a_column_by_code_or_name():
    for header in "es,yua", "Spanish,Yucateco":
        assert read(f"{header}\nagua,ja\n", "words.csv") == {pair("agua", "", "es", "ja", "", "yua")}


def test_rows_in_an_unknown_language_are_reported(caplog):
    text = "Detect language,Spanish,dog,perro\n" + "French,Russian,pain,хлеб\n" * 3
    assert read(text, "saved.csv") == {pair("pain", "", "fr", "хлеб", "", "ru")}
    assert "line 1: rows in the unknown language 'Detect language'" in caplog.text


def test_parts_of_speech_count_under_any_heading():
    assert read("English,Spanish,Kind\ncat,gato,noun\neat,comer,verb\n") == expected(PLAIN)


def test_gender_goes_to_its_own_word():
    (link,) = links("German,Gender,French,Gender\nHaus,n,maison,f.\n", "words.csv")
    assert (link.left.gender, link.right.gender) == ("neuter", "feminine")
    (link,) = links("Spanish,English,Gender\ncasa,house,f\n", "words.csv")
    assert (link.left.gender, link.right.gender) == ("feminine", "")
    (link,) = links("Spanish,French,Gender\ncoche,voiture,f\n", "words.csv")
    assert (link.left.gender, link.right.gender) == ("", "")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("window,ventana,not for screens\nriver,río\n", "en,es,-"),
        ("Author,Ann\nEnglish,Spanish\nwindow,ventana\nriver,río\n", "en,es"),
        ("he,el\nwindow,ventana\nriver,río\n", "en,es"),
        ("Form,Value,Sounds,Source\nwindow,ventana,w i n,Smith\nriver,río,r i v,Smith\n", "en,es,-,-"),
    ],
)
def test_an_unclear_table_is_shown_with_columns_that_read_it(text, columns):
    with pytest.raises(TiadError) as refusal:
        read(text)
    assert "window | ventana" in str(refusal.value)
    assert str(refusal.value).endswith(f"--columns {columns}")
    assert read(text, columns=columns) - UNTAGGED <= expected([("Author", "Ann", ""), ("he", "el", "")])
    assert read(text, columns=columns) >= UNTAGGED


@pytest.mark.parametrize("header", ["", "A,B,C,D\n", "Word,Note,Meaning,Type\n"])
def test_columns_say_what_each_holds(header):
    findings = Findings()
    text = f"{header}gato,a pet,cat,noun\ncomer,daily,eat,verb\n"
    assert read(text, columns="Spanish, -, en, pos", findings=findings) == expected(PLAIN)
    assert read(text, columns="target,-,source,pos") == expected(PLAIN)
    assert "columns" in findings.used


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("en,-,es", "names 3 columns, and it has 2"),
        ("en,x1", "'x1' is no language"),
        ("en,pos", "two columns"),
    ],
)
def test_columns_that_cannot_hold_are_refused(columns, message):
    with pytest.raises(TiadError, match=message):
        read("cat,gato\n", columns=columns)


def test_columns_outrank_the_header_with_a_warning(caplog):
    assert read("Spanish,English\nwindow,ventana\nriver,río\n", columns="en,es") == UNTAGGED
    assert "headed 'Spanish' is read as en" in caplog.text


def test_columns_leave_a_listing_alone_and_say_so(caplog):
    findings = Findings()
    assert read(listing(PLAIN, ("en", "es")), "a.tsv", columns="fr,-,de", findings=findings) == expected(
        PLAIN
    )
    ReadOptions(("fr", "de"), ("fr", "-", "de"), True).warn_unused(findings.used, [[("en", "es")]])
    assert all(
        f"{option} was not used" in caplog.text for option in ("--columns", "--split", "--languages fr de")
    )


def test_options_that_applied_get_no_warning(caplog):
    options = ReadOptions(("es", "en"), ("word", "word"), True)
    options.warn_unused({"columns", "split"}, [[("en", "fr")], [("en", "es")]])
    assert not caplog.text


def test_a_tsv_has_tabs():
    assert read("a, b\tc, noun\nd, e\tg, verb\n", "en-es.tsv") == expected(
        [("a, b", "c, noun", ""), ("d, e", "g, verb", "")]
    )
    with pytest.raises(TiadError, match=r"has tabs .* name it \.csv"):
        read("cat,gato\n", "en-es.tsv")


def test_the_line_limit_holds_for_a_cell():
    (link,) = links(f'cat,"{"a" * 200_000}"\n')
    assert len(link.right.word.form) == 200_000
    with pytest.raises(TiadError, match=r"line 2: .* 1,048,576 characters, the limit"):
        read('cat,gato\ndog,"' + ("a" * 100_000 + "\n") * 11 + '"')


def test_a_header_alone_holds_nothing():
    assert read("English,Spanish,POS,Score\n") == set()


def glosses(text, name="words.csv", **options):
    file = InputFile(name, name, lambda: io.BytesIO(text.encode()))
    found = read_table([file], ReadOptions(**options), Findings())
    return [f"{link.left.word.form} {link.left.word.language} = {link.gloss}" for link in found]


@pytest.mark.parametrize(
    ("header", "options", "first"),
    [
        ("English,Welsh", {}, "b cy = a"),
        ("Welsh,English", {}, "a cy = b"),
        ("Swahili,Sukuma", {}, "b suk = a"),
        ("English,Spanish", {}, "a en = b"),
        ("Spanish,English", {}, "a es = b"),
        ("source (en),target (cy)", {}, "a en = b"),
        ("English,Welsh", {"headwords": "en"}, "a en = b"),
        ("English,Spanish", {"headwords": "es"}, "b es = a"),
        ("English,Welsh", {"headwords": "de"}, "b cy = a"),
        ("Headword,English", {"headwords": "cy"}, "a cy = b"),
        ("Headword,English,French", {"headwords": "cy"}, "a cy = b"),
    ],
)
def test_the_headwords_are_in_the_language_that_is_given_or_least_known(header, options, first):
    assert glosses(f"{header}\na,b\n", **options) == [first]


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("Welsh,English\nbanc,bank\n,bench\n,\n,Animals\n", ["banc cy = bank", "banc cy = bench"]),
        ('Welsh,English,Note\nbanc,bank,"a\nb"\n,bench,\n', ["banc cy = bank", "banc cy = bench"]),
        ("English,Welsh\nbank,banc\nbench,\n,mainc\n", ["banc cy = bank"]),
        ("English,French,German\ndog,chien,\n,chat,Katze\n", ["dog en = chien", "chat fr = Katze"]),
    ],
)
def test_an_empty_headword_repeats_the_one_above_but_a_gap_stays_a_gap(text, read_as):
    assert glosses(text) == read_as


def test_a_further_sense_has_its_headwords_part_of_speech_unless_it_gives_one():
    found = links("Welsh,English,POS\nbanc,bank,noun\n,bench,\n,deposit,verb\n", "words.csv", split=None)
    assert [link.left.word.pos for link in found] == ["noun", "noun", "verb"]


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("Hausa,pl.,French\nkare,karnuka,chien\n", ["kare ha = chien"]),
        ("sg,pl,English\nkare,karnuka,dog\n", ["kare ha = dog"]),
        ("english,tausug\ndog,iru\n", ["iru tsg = dog"]),
        ("Lexeme/Word/Phrase,Phonetic,français Gloss\nkare,kàɾé,chien\n", ["kare ha = chien"]),
        ("Word,English definition,English gloss\nkare,a pet,dog\n", ["kare ha = dog"]),
        ("guid,form,sense_gloss_fr,sense_note\nk_1,kare,chien,old\n", ["kare ha = chien"]),
        ("lexeme,en_gloss,s2.en_gloss\nkare,dog,guard\n", ["kare ha = dog", "kare ha = guard"]),
        ("Word,English,Sense 2: English\nkare,dog,guard\n", ["kare ha = dog", "kare ha = guard"]),
        ("Hausa\tEnglish\nkare\tdog\\nguard\n", ["kare ha = dog; guard"]),
        ('Hausa,English\nkare,"dog, cur\n\nguard"\n', ["kare ha = dog, cur; guard"]),
        ("Hausa,English\n<b>kare</b>&nbsp;,dog\nruwa,water\n", ["kare ha = dog", "ruwa ha = water"]),
        ("Hausa,English,\nkare,dog,seen once\n", ["kare ha = dog"]),
        ("Hausa,English\nkare,dog\n,,,,,oops\n", ["kare ha = dog"]),
    ],
)
def test_field_workers_tables(text, read_as):
    assert glosses(text, headwords="ha") == read_as


def test_a_further_senses_columns_may_give_its_own_part_of_speech():
    found = links("lexeme,POS,es_gloss,s3.POS,s3.es_gloss\nfly,n,mosca,v,volar\n", split=None)
    assert [(link.left.word.pos, link.gloss, link.slot) for link in found] == [
        ("noun", "mosca", "2 1 "),
        ("verb", "volar", "2 3 "),
    ]


def test_headwords_that_look_like_codes_of_languages_are_words():
    text = "Lexeme,Speaker,French,English\nso,Ali,maison,house\nji,Ali,eau,water\n"
    assert glosses(text, "bm-fr.csv")[0] == "so bm = maison"


@pytest.mark.parametrize("row", ["kër (n.f.) - maison", "kër [n] - maison", "kër - n.f. maison"])
def test_a_part_of_speech_may_stand_beside_a_word(tmp_path, row):
    assert pairs(saved(tmp_path / "wo-fr.txt", row)) == {pair("kër", "noun", "wo", "maison", "noun", "fr")}


def test_numbered_meanings_are_senses():
    found = links("Word,Meaning 1,Meaning 2\nbank,banco,orilla\n", split=None)
    assert [(link.gloss, link.slot) for link in found] == [("banco", "2 1 "), ("orilla", "2 2 ")]


@pytest.mark.parametrize(("heading", "identifier"), [("Sense ID", "a7"), ("sense_guid", "a7"), ("ID", "")])
def test_only_a_column_that_plainly_names_senses_identifies_them(heading, identifier):
    (link,) = links(f"{heading},English,Spanish\na7,dog,perro\n", split=None)
    assert link.identifier == identifier


@pytest.mark.parametrize("layout", [tiad_2019, tiad_2021, acoli, listing, submission])
def test_a_last_row_that_is_cut_short_is_named(layout):
    *whole, last = layout(EN_ES, ("en", "es")).splitlines(keepends=True)
    for length in (2, len(last) // 3, len(last) // 2):
        with pytest.raises(TiadError, match=f"line {len(whole) + 1}: "):
            read("".join(whole) + last[:length], f"trans_EN-ES{TABLES[layout]}")


words = st.text('ab ñ,;|"#\\', min_size=1, max_size=6).filter(normal_form)
rows = st.lists(st.tuples(words, words, st.sampled_from(["noun", "verb"])), min_size=1, max_size=5)


def cleaned(table):
    return expected([(normal_form(a), normal_form(b), pos) for a, b, pos in table])


@given(rows, st.sampled_from(",;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.booleans())
def test_any_words_survive_a_spreadsheet(table, separator, quoting, has_header):
    assume(not any(HOLDS["markup"](cell) for row in table for cell in row))
    head = [("English", "Spanish", "POS")] * has_header
    assert read(saved_as_csv(head + table, delimiter=separator, quoting=quoting)) == cleaned(table)


@given(rows.filter(lambda table: not any(word.strip().endswith('"') for row in table for word in row)))
def test_any_words_survive_a_listing(table):
    assert read(listing(table, ("en", "es"))) == cleaned(table)


@given(st.lists(st.sampled_from([*'\t,;" \n\r@<>1', "cat", "noun", "en", "es", "source", "pos", "http://a"])))
def test_any_text_is_read_or_refused(pieces):
    with suppress(TiadError):
        assert all(form and language for pair in read("".join(pieces)) for form, _, language in pair)


@pytest.mark.parametrize(("other", "count"), [("900", 1500), ("4.25", 1.5), ("0.250", 1.5)])
def test_a_point_in_a_count_is_read_as_its_column_has_it(tmp_path, other, count):
    assert dict(read_counts(saved(tmp_path / "eu.tsv", f"etxe\t{other}\nate\t1.500\n")))["ate"] == count
