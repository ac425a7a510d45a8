import difflib
import io
import re
import zipfile

import openpyxl
import pytest
from lxml import etree
from openpyxl.chart import BarChart, Reference

from tiad_rdf import Store, TiadError, Word, gloss, load
from tiad_rdf.model.verdicts import verdict_key
from tiad_rdf.open_store import verdicts_of

LIFT = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Mine -->
<lift version='0.13'>
\t<entry id="a" guid="1">
\t\t<lexical-unit><form lang="cy"><text>mainc</text></form></lexical-unit>
\t\t<sense id="s">
\t\t\t<grammatical-info value="Noun"/>
\t\t\t<gloss lang="en"><text>a bench &amp; seat; bench</text></gloss> <!-- sure -->
\t\t\t<example><form lang="cy"><text>Dyma’r fainc.</text></form></example>
\t\t</sense>
\t\t<sense id="t">
\t\t\t<gloss lang="en"><text>house</text></gloss>
\t\t</sense>
\t\t<sense id="u">
\t\t\t<gloss lang="en"><text>apple</text></gloss>
\t\t\t<gloss lang="fr"><text>reinette</text></gloss>
\t\t</sense>
\t\t<sense id="v">
\t\t\t<gloss lang="en"><text>PST2</text></gloss>
\t\t</sense>
\t</entry>
</lift>
"""
TEI = """<?xml version="1.0" encoding="ISO-8859-1"?>
<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:text><t:body>
  <t:entry><t:form><t:orth>tê</t:orth></t:form>
    <t:sense>
      <t:cit type="trans"><t:quote>house</t:quote></t:cit>
    </t:sense>
  </t:entry>
</t:body></t:text></t:TEI>
"""


@pytest.fixture(scope="module")
def others(examples):
    return Store.from_sources(examples)


def glossed(path, content, store, **options):
    """Return the report on a file, having checked that a second run adds nothing and reads the same."""
    path.write_bytes(content)
    made = gloss(path, store, target="fr", **options)
    before = Store.from_sources(path).dictionaries[0].sizes
    made.write(path)
    assert gloss(path, store, target="fr", **options).content == made.content
    assert Store.from_sources(path).dictionaries[0].sizes == before
    return made


def added_lines(old, new):
    changes = [line for line in difflib.ndiff(old.splitlines(True), new.splitlines(True)) if line[0] != " "]
    assert all(line.startswith("+") for line in changes), changes
    return [line[2:] for line in changes]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_lift_sense_gains_lines_from_its_own_glosses(tmp_path, others, newline):
    old = LIFT.replace("\n", newline)
    made = glossed(tmp_path / "a.lift", old.encode(), others, top=1)
    new_lines = added_lines(old, made.content.decode())
    assert all(line.endswith(f">{newline}") for line in new_lines)
    assert [line[:9] for line in new_lines if "<gloss" in line] == ["\t\t\t<gloss"] * 2
    root = etree.fromstring(made.content)
    found = [sense.xpath("gloss[@lang='fr']/text/text()") for sense in root.iter("sense")]
    assert found == [["banc"], ["maison"], ["reinette"], []]
    assert len(root.xpath("//gloss[annotation/@name='inferred']/annotation[@name='confidence']")) == 2
    assert (made.senses, made.added, made.kept) == (4, 2, 1)
    assert made.missing == [(Word("mainc", "", "cy"), "PST2: its glosses hold no word")]


def test_tei_keeps_its_prefix_and_encoding(tmp_path, others):
    made = glossed(tmp_path / "cym-eng.tei", TEI.encode("latin-1"), others)
    credit, line, record = added_lines(TEI, made.content.decode("latin-1"))
    assert credit.startswith("<!-- tiad-rdf inferred") and record.startswith('      <t:note type="source">')
    assert line.startswith('      <t:cit type="trans" subtype="inferred" xml:lang="fr"><t:quote>maison<')


@pytest.mark.parametrize(
    ("name", "old"),
    [
        ("cy-en.tsv", "tŷ\thouse\tnoun\nyn\t-\tnoun\nafal\tan apple\tnoun"),
        ("a.csv", '\ufeffMy words\r\n\r\nWelsh;English;Notes\r\ntŷ;house;"one\ntwo"\r\nafal;apple\r\n'),
    ],
)
def test_a_table_gains_cells_at_the_ends_of_its_rows(tmp_path, others, name, old):
    new = glossed(tmp_path / name, old.encode(), others).content.decode()
    assert all(map(str.startswith, new.splitlines(), old.splitlines())) and new.count("\n") == old.count("\n")
    assert re.search(r'(noun\t|two";)maison.0\.\d\d.(fr: )?unchecked', new)
    assert re.search(r"(noun\t|apple;;)pomme", new)


def test_a_workbook_keeps_its_other_sheets_formulas_and_charts(tmp_path, others):
    book = openpyxl.Workbook()
    for row in (["Welsh", "English", "French"], ["tŷ", "house"], ["afal", "apple", "reinette", "=1+1"]):
        book.active.append(row)
    chart = BarChart()
    chart.add_data(Reference(book.active, 4, 3))
    book.create_sheet("Notes").add_chart(chart)
    book.save(old := io.BytesIO())
    new = io.BytesIO(glossed(tmp_path / "a.xlsx", old.getvalue(), others).content)
    rows = list(openpyxl.load_workbook(new).active.values)
    assert [row[2:5] for row in rows] == [
        ("French", None, "French (inferred)"),
        (None, None, "maison"),
        ("reinette", "=1+1", None),
    ]
    one, other = map(zipfile.ZipFile, (old, new))
    assert [name for name in one.namelist() if one.read(name) != other.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]


def test_a_stores_verdicts_are_followed(tmp_path, examples):
    store, head = load(examples, store=tmp_path / "store"), Word("mainc", "noun", "cy")
    with verdicts_of(store).edit() as held:
        for form, choice in (("banc", "rejected"), ("établi", "added")):
            held.put(
                verdict_key(head, other := Word(form, "noun", "fr")), held.chosen(head, other, choice, "")
            )
    root = etree.fromstring(glossed(tmp_path / "a.lift", LIFT.encode(), store).content)
    found = root.xpath("//sense[@id='s']/gloss[@lang='fr']/text/text()")
    assert found[0] == "établi" and "banc" not in found


def test_the_command_reports_and_never_overwrites_its_input(cli, examples, tmp_path):
    (path := tmp_path / "a.lift").write_text(LIFT, encoding="utf-8")
    command = "gloss", path, examples, "--to", "fr", "-o"
    assert (
        "3 of 4 senses (75%) got a translation"
        in cli(*command, tmp_path / "b.lift", "--missing", tmp_path / "m.tsv").stdout
    )
    assert "mainc" in (tmp_path / "m.tsv").read_text()
    assert "reads that file" in cli(*command, path, status=1).stderr
    assert "in .lift" in cli(*command, tmp_path / "b.tei", status=2).stderr
    with pytest.raises(TiadError, match="Give LIFT, TEI"):
        gloss(examples / "en-es.ttl", target="fr")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target", "schema"),
    [("lift-fieldworks/Sena.lift", "fr", "lift-0.13"), ("tei-freedict/wol-fra.tei", "en", "freedict-P5")],
)
def test_real_files_are_mostly_glossed_and_as_valid_as_they_were(real_data, name, target, schema):
    path = real_data / "formats" / name
    made, check = gloss(path, target=target), etree.RelaxNG(file=real_data / f"schemas/{schema}.rng")
    assert made.added >= 0.75 * made.senses
    assert check(etree.fromstring(made.content)) == check(etree.fromstring(path.read_bytes()))
