"""What `gloss` writes into a workbook, and how its columns come back from LibreOffice."""

import io
import subprocess
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from own_tables import FRENCH, as_csv, glossed, glosses, marks, opened, persons_words, rows_of

NAME = "words.xlsx"
ROWS = [["Welsh", "English", "Note"], ["tŷ", "house", "old"], ["banc", "bank"], ["afal", "apple"]]
HEADINGS = [f"French ({role})" for role in ("inferred", "confidence", "checked", "suggested")]


def workbook(rows=ROWS, finish=lambda sheet: None):
    """Return a workbook as Excel saves one, with shared strings."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("My words")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        finish(sheet)
    return content.getvalue()


def sheet_of(content):
    return openpyxl.load_workbook(io.BytesIO(content)).active


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_table(sheet):
    sheet.add_table("A1:C4", {"columns": [{"header": heading} for heading in ROWS[0]]})


def test_other_sheets_formulas_and_charts_keep_their_bytes():
    book = openpyxl.Workbook()
    for row in (["Welsh", "English"], ["tŷ", "house"], ["afal", "apple", "=1+1"]):
        book.active.append(row)
    chart = BarChart()
    chart.add_data(Reference(book.active, 3, 3))
    book.create_sheet("Notes").add_chart(chart)
    old = saved(book)
    new = glossed(old, NAME)
    assert [row[2:6] for row in sheet_of(new).values] == [
        (None, *HEADINGS[:3]),
        (None, "maison", 0.9, "unchecked"),
        ("=1+1", "pomme", 0.9, "unchecked"),
    ]
    before, after = (zipfile.ZipFile(io.BytesIO(content)) for content in (old, new))
    changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]
    assert glossed(new, NAME) == new


def test_a_filter_takes_in_the_new_columns():
    new = glossed(workbook(finish=lambda sheet: sheet.autofilter("A1:C4")), NAME)
    assert sheet_of(new).auto_filter.ref == "A1:G4"
    assert b"'My words'!$A$1:$G$4" in zipfile.ZipFile(io.BytesIO(new)).read("xl/workbook.xml")


@pytest.mark.parametrize("beside", [[], ["aside"]])
def test_a_table_takes_in_the_new_columns_and_any_between(beside):
    sheet = sheet_of(glossed(workbook([*ROWS[:3], ["afal", "apple", "", *beside]], as_table), NAME))
    (table,) = sheet.tables.values()
    assert table.ref == table.autoFilter.ref == ("A1:H4" if beside else "A1:G4")
    assert [column.name for column in table.tableColumns] == [cell.value for cell in sheet[1]]
    assert len({column.id for column in table.tableColumns}) == len(table.tableColumns)


def test_the_new_columns_lie_past_merged_notes_and_are_not_hidden():
    def finish(sheet):
        sheet.merge_range("C3:E3", "a long note")
        sheet.set_column("D:XFD", None, None, {"hidden": True})

    sheet = sheet_of(glossed(workbook(finish=finish), NAME))
    assert [cell.value for cell in sheet[1]][3:] == [None, None, *HEADINGS]
    assert sheet["F3"].value == "banque; banc"
    settings = [(setting.min, setting.max, setting.hidden) for setting in sheet.column_dimensions.values()]
    assert settings == [(4, 5, True), (6, 9, False), (10, 16_384, True)]


@pytest.mark.parametrize("header", [["Welsh", "English"], ["English", "Welsh"]])
def test_each_sense_of_a_merged_headword_is_glossed(header):
    order = 1 if header[0] == "Welsh" else -1
    rows = [header, ["banc", "bank"][::order], ["", "house"][::order]]
    merged = "A2:A3" if order == 1 else "B2:B3"
    new = glossed(workbook(rows, lambda sheet: sheet.merge_range(merged, "banc")), NAME)
    assert glosses(new, NAME) == [("banc", "bank"), ("banc", "house")]
    assert [cell.value for cell in sheet_of(new)["C"]][1:] == ["banque; banc", "maison"]


@pytest.mark.parametrize("stray", ["Z40", "Z3"])
@pytest.mark.parametrize("rows", [ROWS, [row[:2] for row in ROWS[1:]]], ids=["headed", "headerless"])
def test_a_stray_cell_changes_nothing(rows, stray):
    new = glossed(workbook(rows, lambda sheet: sheet.write(stray, "oops")), "cy-en.xlsx")
    sheet = sheet_of(new)
    assert sheet[stray].value == "oops" and sheet.cell(len(rows), len(rows[0]) + 1).value == "pomme"
    assert len(marks(new, "cy-en.xlsx")) == 3


@given(
    st.lists(st.sampled_from([*FRENCH, "PROG", ""]), min_size=1, max_size=6),
    st.integers(0, 2),
    st.integers(0, 2),
)
def test_no_cell_changes_and_each_new_word_is_in_its_own_row(english, rows_above, columns_before):
    rows = [["Welsh", "English"], *(["gair", gloss] if gloss else [] for gloss in english)]
    old = workbook([[]] * rows_above + [[""] * columns_before + row for row in rows])
    before, after = sheet_of(old), sheet_of(glossed(old, NAME))
    for row in before.iter_rows():
        assert [after[cell.coordinate].value for cell in row] == [cell.value for cell in row]
    for number, gloss in enumerate(english, rows_above + 2):
        assert after.cell(number, columns_before + 3).value == ("; ".join(FRENCH.get(gloss, ())) or None)


@pytest.mark.slow
def test_corrections_and_guesses_come_back_from_libreoffice(program, tmp_path):
    """LibreOffice reads and saves each file, and turns `true`, `007` and `0.90` into what it likes."""
    rows = [*ROWS, ["ci", "dog"], ["gwir", "real"], ["saith", "seven"], ["od", "ness"]]
    words = FRENCH | {"real": ["true"], "seven": ["007"], "ness": ["-ité"]}
    text = rows_of(glossed(as_csv(rows), words=words))
    text[2][3], text[3][5] = "rive", "x"
    (tmp_path / "text.csv").write_bytes(as_csv(text))
    sheet = sheet_of(glossed(workbook(rows, lambda sheet: sheet.autofilter("A1:C8")), NAME, words))
    sheet["D3"], sheet["F4"] = "rive", "x"
    (tmp_path / "book.xlsx").write_bytes(saved(sheet.parent))
    (tmp_path / "untouched.xlsx").write_bytes(glossed(workbook(ROWS, as_table), NAME))

    def convert(kind, *names):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [program("soffice"), profile, "--headless", "--convert-to", kind, "--outdir", "saved"]
        subprocess.run([*command, *names], cwd=tmp_path, check=True, capture_output=True, timeout=200)

    convert("xlsx", "book.xlsx", "untouched.xlsx")
    convert(
        "csv:Text - txt - csv (StarCalc):44,34,76", "--infilter=CSV:44,34,76,1,,1033,false,true", "text.csv"
    )
    for name in ("book.xlsx", "text.csv"):
        content = (tmp_path / "saved" / name).read_bytes()
        assert persons_words(content, name) == {"bank": ("rive",), "apple": ("pomme",)}
        assert len(marks(content, name)) == 7
        assert opened(content, name).authors_text() - opened(as_csv(rows)).authors_text() == {}
        again = glossed(content, name, words)
        assert persons_words(again, name) == persons_words(content, name)
        assert glossed(again, name, words) == again
    (table,) = sheet_of((tmp_path / "saved" / "untouched.xlsx").read_bytes()).tables.values()
    assert table.ref == "A1:G4"
