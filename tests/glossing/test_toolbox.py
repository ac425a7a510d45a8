"""Reading Toolbox lexicons, and giving them back with more glosses."""

import gzip
import random
import re

import pytest
from own_files import glossed, marks, opened, row
from reading import read, saved, words

from tiad_rdf import TiadError, gloss
from tiad_rdf.glossing.toolbox import ToolboxFile

ENGLISH = ["house", "water", "dog", "stone", "river", "tree"]
SPANISH = ["casa", "agua", "perro", "piedra", "río", "árbol"]


def fields(text):
    """Return a lexicon that was written on one line, with a line for each field."""
    return text.replace(" \\", "\n\\") + "\n"


def toolbox(content, **options):
    return opened(ToolboxFile, "lexicon.db", content, **({"headwords": "fj"} | options))


def senses(text):
    return [(link.left.word.form, link.left.word.pos, link.gloss) for link in toolbox(fields(text)).links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"\lx a \ps n \sn 1 \ge one \sn 2 \ge two \ps v \ge three",
            [("a", "noun", "one"), ("a", "noun", "two"), ("a", "verb", "three")],
        ),
        (
            r"\lx a \ps n \sn 1 \ge one \se ab \ps v \sn 1 \ge two \sn 2 \ge three",
            [("a", "noun", "one"), ("ab", "verb", "two"), ("ab", "verb", "three")],
        ),
        (
            r"\lx a \sn 1 \ps n \ge one \se ab \ps v \ge two \sn 2 \ge three \se ac \ge four",
            [("a", "noun", "one"), ("ab", "verb", "two"), ("a", "noun", "three"), ("ac", "", "four")],
        ),
        (r"\lx a \ge one \ps n \ge two \ps v", [("a", "noun", "one"), ("a", "verb", "two")]),
        (r"\lx a \ge one \ge two \xv a a \ge three", [("a", "", "one; two"), ("a", "", "three")]),
        (r"\lx a \sn 1 \ge one \re 1 \ge two", [("a", "", "one; two")]),
        (r"\lx a \hm 1 \ge one \lx a \hm 2 \ge two", [("a", "", "one"), ("a", "", "two")]),
        (r"\lx -a \lc ba \ge one \se ab \lc x \ge two", [("ba", "", "one"), ("ab", "", "two")]),
        (r"\lx a \lc \ps \ge \de a thing \re *", [("a", "", "a thing")]),
        (r"\lx a \ge sit_down ; rest \de to take a seat", [("a", "", "sit down; rest")]),
        (r"\lx a \ps_Eng n \ps_Tpi nem \g_Eng one", [("a", "noun", "one")]),
        (r"\lx a \ge ? \re one", [("a", "", "one")]),
        (r"\_sh v3.0 \lx a \de like fv:ba or |fv{ca da}", [("a", "", "like ba or ca da")]),
        ("\\lx a \\de a long\r\n  line\n\n\\xe not this", [("a", "", "a long line")]),
    ],
)
def test_the_senses_of_a_record(text, expected):
    assert senses(text) == expected


def lexicon(**columns):
    records = []
    for number, texts in enumerate(zip(*columns.values(), strict=True)):
        lines = [f"\\{marker} {text}" for marker, text in zip(columns, texts, strict=True)]
        records.append("\n".join([f"\\lx {'a' * (number + 1)}", *lines]))
    return "\n\n".join(records)


@pytest.mark.parametrize(
    ("name", "columns", "options", "expected"),
    [
        ("a.db", {"ge": ENGLISH}, {"headwords": "fj"}, ["a fj = house en"]),
        ("a.sfm", {"ge": SPANISH}, {"headwords": "fj"}, ["a fj = casa es"]),
        ("a.sfm", {"ge": SPANISH}, {"languages": ("fj", "gl")}, ["a fj = casa gl"]),
        ("a.txt", {"ge": ENGLISH}, {"languages": ("en", "fj")}, ["a fj = house en"]),
        ("fj-en.txt", {"ge": ENGLISH}, {}, ["a fj = house en"]),
        ("a.db", {"ge": ENGLISH, "dn": SPANISH}, {"headwords": "fj"}, ["a fj = house en", "a fj = casa es"]),
        ("a.db", {"ge": ENGLISH, "gn": SPANISH}, {"languages": ("fj", "es")}, ["a fj = casa es"]),
        ("a.db", {"gn": ["haus"]}, {"languages": ("fj", "tpi")}, ["a fj = haus tpi"]),
        ("a.db", {"ge": ["house"], "gn": ["haus"]}, {"headwords": "fj"}, ["a fj = house en"]),
        ("a.db", {"d_Spn": SPANISH}, {"headwords": "fj"}, ["a fj = casa es"]),
        ("a.db", {"gs": SPANISH, "gf": ENGLISH}, {"headwords": "fj"}, ["a fj = casa es"]),
        ("a.db", {"g_Fra": ["maison"]}, {"headwords": "fj"}, ["a fj = maison fr"]),
    ],
)
def test_the_languages_of_a_lexicon(tmp_path, name, columns, options, expected):
    links, _ = read(saved(tmp_path / name, lexicon(**columns)), **options)
    assert words(link for link in links if link.left.word.form == "a") == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (lexicon(ge=ENGLISH), {}, "Toolbox lexicon, which does not state its languages.*--languages LANG en"),
        (lexicon(ge=ENGLISH), {"headwords": "en"}, "whose glosses are in English"),
        (lexicon(gloss=ENGLISH), {"headwords": "fj"}, "no gloss or definition under MDF's markers"),
        (
            lexicon(ge=[f"zu{one}{other}" for one in "bdfgklmnprs" for other in "aeiouxqzjv"]),
            {"headwords": "fj"},
            "does not hold English.*--languages fj LANG",
        ),
        (lexicon(ge=SPANISH).encode("cp1252"), {"headwords": "fj"}, "line 14: the encoding is not UTF-8"),
        (lexicon(ge=SPANISH).encode("utf-16"), {"headwords": "fj"}, "Save the file as UTF-8"),
        ("\\id GEN\n\\v 1 In the beginning", {}, "a Standard Format file with no"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_its_cure(tmp_path, content, options, message):
    with pytest.raises(TiadError, match=message):
        read(saved(tmp_path / "lexicon.sfm", content), **options)


@pytest.mark.parametrize(
    ("others", "marker"),
    [("", "gn"), (r" \dn x", "gr"), (r" \gn \gr x", "g_fr")],
)
def test_the_gloss_goes_under_a_free_marker(others, marker):
    old = fields(rf"\lx a \ge potato{others}")
    new = glossed(toolbox(old), {"potato": ["pomme de terre", row("patate", checked=True)]}, credit="Ours")
    assert new.decode() == (
        f"{old}\\{marker} pomme de terre ; patate\n\\so [tiad-rdf inferred fr ({marker}, for fj = en): "
        "pomme de terre (0.50); patate (checked)] [tiad-rdf's sources for fr: Ours]\n"
    )


def test_a_language_that_the_file_has_is_completed_under_its_marker():
    old = lexicon(ge=[*ENGLISH, "sun"], gr=[*SPANISH, "?"])
    new = glossed(toolbox(old), {"house": ["hogar"], "sun": ["sol"]}, "es")
    assert new.decode() == f"{old}\n\\gr sol\n\\so [tiad-rdf inferred es (gr, for fj = en): sol (0.50)]"


def test_a_glossed_lexicon_knows_its_languages():
    file = toolbox(fields(r"\lx a \ge haus"), languages=("fj", "tpi"))
    assert toolbox(glossed(file, {"haus": ["maison"]}), headwords="").links == file.links


def test_corrections_and_checks_are_reported_and_kept():
    new = glossed(toolbox(fields(r"\lx a \ge river_bank")), {"river bank": ["bord de mer", "rive"]})
    assert b"\\gn bord_de_mer ; rive\n" in new
    guesses = ("bord de mer", "rive")
    # Toolbox wraps long fields when it saves.
    assert marks(toolbox(new.replace(b"de mer (", b"de\nmer ("))) == [(guesses, guesses, True)]
    for before, after, written in [
        (b"bord_de_mer ;", b"berge ;", ("berge", "rive")),
        (b"inferred", b"checked", guesses),
    ]:
        edited = new.replace(before, after)
        assert marks(toolbox(edited)) == [(guesses, written, False)]
        assert [link.gloss for link in toolbox(edited).links] == ["river bank"]
        assert glossed(toolbox(edited), {"river bank": ["banque"]}) == edited


@pytest.mark.parametrize("seed", range(100))
def test_only_new_lines_change_a_file_and_each_is_on_its_sense(seed):
    rng = random.Random(seed)
    newline = rng.choice(["\n", "\r\n", "\r"])
    choices = [
        "\\lx a",
        "\\se b",
        "\\ps n",
        "\\sn 1",
        "\\sn 2",
        "\\ge g{}",
        "\\ge g{}",
        "\\de g{}",
        "\\ge",
        "\\ge ?",
    ]
    choices += ["\\xv é\u2028\x0c", "\\so Mair", "", f"\\nt a{newline} \\ge not a field", "\\dt 1/Jan/2020 "]
    lines = ["\\lx a", "\\ge first", *(rng.choice(choices).format(number) for number in range(30))]
    old = (rng.choice(["", "\ufeff", f"\\_sh v3.0{newline}"]) + newline.join(lines)).encode()
    file = toolbox(old, languages=("fj", "en"))
    added = {link.gloss: [f"à {link.slot}", "b"] for link in file.links if link.gloss != "?"}
    new = glossed(file, added, credit="Ours")

    assert re.sub(rb"(\r\n|\r|\n)\\(gn|so \[)[^\r\n]*", b"", new) == old
    again = toolbox(new, languages=("fj", "en"))
    assert again.links == file.links
    assert again.authors_text() == file.authors_text()
    assert [mark.written for mark in again.findings.marked if mark.is_guess] == [
        (f"à {link.slot}", "b") for link in file.links if link.gloss != "?"
    ]
    assert all(mark.written[0] == f"à {mark.slot}" for mark in again.findings.marked)
    assert glossed(again, added, credit="Ours") == new
    assert (
        glossed(again, {text: [] for text in added}).replace(b"\\so [tiad-rdf's", b"\\so [").count(b"tiad")
        == 0
    )


def nltk_records(content, without=()):
    from nltk.toolbox import ToolboxData

    data = ToolboxData()
    data.open_string(content.decode())
    return [
        [
            (field.tag, field.text)
            for field in record
            if not (field.tag in without or "[tiad-rdf" in field.text)
        ]
        for record in data.parse(key="lx")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "headwords", "held", "target", "marker"),
    [
        ("toolbox-hdi/db.sfm", "xed", {"en", "fr"}, "es", "gr"),
        ("toolbox-guarayu/db.sfm.gz", "gyr", {"en", "es", "de"}, "fr", "g_fr"),
    ],
)
def test_nltk_sees_the_same_records_in_real_lexicons(real_data, name, headwords, held, target, marker):
    old = (real_data / "lexicons" / name).read_bytes()
    old = gzip.decompress(old) if name.endswith(".gz") else old
    file = toolbox(old, headwords=headwords)
    assert {link.right.word.language for link in file.links} == held
    new = glossed(file, {link.gloss: ["one", "two"] for link in file.links}, target, "Credit")
    assert nltk_records(new, without=[marker]) == nltk_records(old)
    again = toolbox(new, headwords=headwords)
    assert again.links == file.links
    assert {mark.slot for mark in again.findings.marked} == {link.slot for link in file.links}


def test_a_lexicon_in_a_folder_is_told_from_its_read_me(tmp_path):
    saved(tmp_path / "notes.txt", "Each record\nstarts with a headword,\nas here:\n\n\\lx vale\n")
    saved(tmp_path / "fj-en.txt", f"Our lexicon\n\n{lexicon(ge=ENGLISH)}")
    assert len(read(tmp_path)[0]) == len(ENGLISH)


@pytest.mark.slow
def test_the_hdi_lexicon_gains_spanish(real_data):
    path = real_data / "lexicons/toolbox-hdi/db.sfm"
    made = gloss(path, source="xed", target="es")
    assert made.content.count(b"\n\\gr ") == made.added >= 1000
    assert b"\\ge cloud\r\n\\dn nuage\r\n\\gr nube" in made.content
    assert nltk_records(made.content, without=["gr"]) == nltk_records(path.read_bytes())
