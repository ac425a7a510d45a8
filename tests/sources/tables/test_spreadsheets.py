import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
import reading
from hypothesis import given
from hypothesis import strategies as st
from reading import saved, words
from sensed import sensed_run

from tiad_rdf import TiadError, Translation, Word
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.normal import normal_form
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.cells import read_sheets
from tiad_rdf.sources.tables.reader import read_table
from tiad_rdf.sources.tables.rows import Row, read_counts, read_rows, read_words
from tiad_rdf.writers.tables import write_csv, write_sheet, write_tsv, write_xlsx

ODF = "urn:oasis:names:tc:opendocument:xmlns"


def as_file(name, content):
    return InputFile(name, name, lambda: io.BytesIO(content))


def read_cells(file):
    return [record for sheet in read_sheets(file)[:1] for record in sheet.records]


def read(name, content):
    return list(read_table([as_file(name, content)], ReadOptions(), Findings()))


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def xlsx(rows, prolog=""):
    """Return a workbook whose one sheet has some XML for its rows."""
    namespace = openpyxl.xml.constants.SHEET_MAIN_NS
    sheet = f'{prolog}<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Words=[]))) as empty,
        zipfile.ZipFile(content := io.BytesIO(), "w") as archive,
    ):
        for name in empty.namelist():
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else empty.read(name))
    return content.getvalue()


def ods(*tables):
    names = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("table", "text", "office"))
    sheets = "".join(f'<table:table table:name="S{n}">{rows}</table:table>' for n, rows in enumerate(tables))
    return zipped({"content.xml": f"<office:document-content {names}>{sheets}</office:document-content>"})


def ods_row(*texts, repeats=1):
    cell = '<table:table-cell table:number-columns-repeated="{}"><text:p>{}</text:p></table:table-cell>'
    cells = "".join(cell.format(repeats, text) for text in texts)
    return f"<table:table-row>{cells}{cell.format(16_000, '')}</table:table-row>"


def test_sheets_with_a_header_are_read_and_notes_are_not(caplog):
    content = workbook(
        hidden=["Old"],
        About=[("Author", "Ann"), ("Licence", "none")],
        Nouns=[(None, "My words"), (), (None, "English", "Spanish"), (None, "cat", "gato")],
        Old=[("English", "Spanish"), ("cat", "perro")],
        Odd=[("Spanish", "English"), ("verdadero", True), ("mil", 1000), ("-dad", "#NAME?")],
    )
    found = words(read("en-es.xlsx", content))
    assert found == ["cat en = gato es", "mil es = 1000 en"]
    assert "en-es.xlsx, sheet About was passed over" in caplog.text


def test_a_sheets_name_gives_its_languages():
    content = workbook(**{"en-es": [("Word", "Translation"), ("cat", "gato")]})
    assert words(read("words.xlsx", content)) == ["cat en = gato es"]


def test_a_merged_cell_counts_in_each_of_its_rows():
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"
    merged = cell.format("", "bank") + cell.format('table:number-rows-spanned="2"', "banco")
    rows = (
        f"{ods_row('en', 'es')}<table:table-row>{merged}</table:table-row>{ods_row('bench')}{ods_row('cat')}"
    )
    assert words(read("a.ods", ods(rows))) == ["bank en = banco es", "bench en = banco es"]


def test_inline_and_rich_text_without_reading_aids():
    first = '<c t="inlineStr"><is><r><t>ca</t></r><r><t>t_x000D_</t></r></is></c>'
    second = '<c t="inlineStr"><is><t>猫</t><rPh sb="0" eb="1"><t>ネコ</t></rPh></is></c>'
    assert words(read("en-ja.xlsx", xlsx(f"<row>{first}{second}</row>"))) == ["cat en = 猫 ja"]


def test_ods_blanks_repeats_and_notes():
    empty = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    note = "helado</text:p><office:annotation><text:p>check</text:p></office:annotation><text:p>"
    first = ods_row("en", "es") + ods_row("ice<text:s/>cream", note) + empty + ods_row("hotel", repeats=2)
    content = ods(first, ods_row("fr", "en") + ods_row("chat", "cat"))
    assert words(read("a.ods", content)) == [
        "ice cream en = helado es",
        "hotel en = hotel es",
        "chat fr = cat en",
    ]
    assert [number for number, _ in read_cells(as_file("a.ods", content))] == [1, 2, 1_000_003]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", b"en,es\n", "is not an .xlsx spreadsheet"),
        ("a.xlsx", ods(), "is not an .xlsx spreadsheet"),
        ("a.xlsx", xlsx("")[:-30], "cut short"),
        ("a.xlsx", xlsx('<row r="7"><c r="XFD7"><v>1</v></c></row>'), "row 7: over 1,024 columns"),
        ("a.xlsx", xlsx('<row><c t="s"><v>5</v></c></row>'), "is damaged"),
        ("a.xlsx", xlsx("&x;", '<!DOCTYPE worksheet [<!ENTITY x SYSTEM "other.txt">]>'), "entities"),
        ("a.ods", ods(ods_row("a", repeats=10**9)), "over 1,024 columns"),
        ("a.ods", ods(ods_row("a" * 1000, repeats=1000) * 100), "expands to over 300 times"),
    ],
    ids=range(8),
)
def test_refusals(name, content, message):
    with pytest.raises(TiadError, match=message):
        list(read_cells(as_file(name, content)))


CELLS = ['<c r="B1">', '<c r="a">', '<c r="">', '<c t="s">', '<c t="b">', '<c t="inlineStr">', "<c>"]


@given(
    st.lists(
        st.tuples(st.sampled_from(CELLS), st.sampled_from(["<v>-1</v>", "<v>x</v>", "<v/>", "<is/>", ""]))
    )
)
def test_any_cells_are_read_or_refused(cells):
    content = xlsx("<row>" + "".join(f"{start}{value}</c>" for start, value in cells) + "</row>")
    with suppress(TiadError):
        assert all(any(row) for _, row in read_cells(as_file("a.xlsx", content)))


def test_words_are_written_as_text():
    texts = ["=1+1", "1e5", "March 1", "<r>a</r>", "_x0041_", "http://example.org"]
    write_sheet([["word"], *([text] for text in texts)], content := io.BytesIO())
    cells = [cell for (cell,) in openpyxl.load_workbook(content).active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
    with pytest.raises(TiadError, match="32,767 characters"):
        write_sheet([["a" * 40_000]], io.BytesIO())


PIECES = [
    *"\"',; #=-@1<",
    "a",
    "noun",
    "en",
    "source",
    "English",
    '"a, b"',
    '"a"@en',
    "http://a",
    "<html",
    "_x0041_",
]
forms = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).map(normal_form).filter(bool)
rows = st.builds(Row, forms, forms, st.sampled_from(["", "noun", "verb"]), st.sampled_from([0.0, 0.25, 1.0]))


@pytest.mark.parametrize(("suffix", "write"), [("tsv", write_tsv), ("csv", write_csv), ("xlsx", write_xlsx)])
@given(st.lists(rows, min_size=1, max_size=6))
def test_what_we_write_we_read_back(tmp_path_factory, suffix, write, table):
    translations = [Translation(Word(a, pos, "en"), Word(b, pos, "sh"), score) for a, b, pos, score in table]
    content = io.BytesIO()
    write(replace(sensed_run("sh"), source="en", translations=tuple(translations)), content)
    path = saved(tmp_path_factory.getbasetemp() / f"en-hbs.{suffix}", content.getvalue())
    assert list(read_rows(path, scored=True)) == table
    links = read(path.name, content.getvalue())
    assert [(link.left.word, link.right.word) for link in links] == [row[:2] for row in translations]


def test_a_baselines_six_columns_keep_their_scores(tmp_path):
    text = "cat\tchat\tnoun\tn\t0.5\tgato\neat\tmanger\tverb\tvblex\t1.0\tcomer\n"
    found = list(read_rows(saved(tmp_path / "otic.tsv", text), scored=True))
    assert found == [Row("cat", "chat", "noun", 0.5), Row("eat", "manger", "verb", 1.0)]


@pytest.mark.parametrize(
    "text",
    [
        "ice cream\nyes, sir\nhot dog\n",
        "# mine\n\nice cream \nyes, sir\nhot dog\nice cream",
        "Word\tPOS\nice cream\tnoun\nyes, sir\t\nhot dog\tnoun\n",
    ],
)
def test_word_lists(tmp_path, text):
    assert read_words(saved(tmp_path / "words.txt", text)) == ["ice cream", "yes, sir", "hot dog"]


@pytest.mark.parametrize(
    "text",
    [
        "the 1200\nof 8\n",
        "   1200 the\n      8 of\n",
        'word,count\nthe,"1,200"\nof,8\n',
        "1\tthe\t1200\n2\tof\t8\n",
    ],
)
def test_word_counts(tmp_path, text):
    assert list(read_counts(saved(tmp_path / "counts.txt", text))) == [("the", 1200), ("of", 8)]


def test_dates_and_booleans_are_no_words(tmp_path):
    book = openpyxl.Workbook()
    for row in (["English", "Spanish"], ["cat", "gato"], ["may", date(2024, 5, 1)], [True, "cierto"]):
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    links, findings = reading.read(tmp_path / "words.xlsx")
    assert words(links) == ["cat en = gato es"] and findings.skipped.total() == 2
