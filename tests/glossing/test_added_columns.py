"""What `gloss` writes into a text table, and what it makes of its own columns afterwards."""

import csv
import gzip
import io
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_tables import FRENCH, as_csv, glossed, glosses, guess, marks, opened, persons_words, rows_of

from tiad_rdf import TiadError, Word
from tiad_rdf.files import inputs
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.sources.protocol import Findings, ReadOptions
from tiad_rdf.sources.tables.reader import read_table

EARLIER = Path(__file__).with_name("fixtures") / "tables-0.2"
ROWS = "tŷ,house\nbanc,bank\nyn,PROG\nafal,apple\n"
HEADED = f"Welsh,English\n{ROWS}"
AUTHORS = [("afal", "apple"), ("banc", "bank"), ("tŷ", "house"), ("yn", "PROG")]
either_table = pytest.mark.parametrize("table", [HEADED, ROWS], ids=["headed", "headerless"])


def edited(content, gloss, position, text):
    rows = rows_of(content)
    next(row for row in rows if gloss in row)[position] = text
    return as_csv(rows)


def rearranged(content, order):
    """Return a table with its columns in some order, where None is a new and empty one."""
    return as_csv([["" if at is None else row[at] for at in order] for row in rows_of(content)])


def test_the_new_columns():
    words = {
        "house": [guess("maison", 1.0, checked=True)],
        "bank": [
            guess("banque", 0.989),
            guess("rive", 0.4, proposed_by="mt", paths=((Word("a", "", "es"),),)),
        ],
        "apple": [guess("-pomme", 0.3, proposed_by="mt")],
    }
    assert glossed(HEADED, words=words, credit="From X").decode().splitlines() == [
        "Welsh,English,French (inferred),French (confidence),French (checked),French (suggested)",
        'tŷ,house,maison,1.00,checked,"suggested fr: maison [1.00, checked] // From X"',
        'banc,bank,banque; rive,0.98,unchecked,"suggested fr: banque [0.98]; rive [0.40, proposed by mt]"',
        "yn,PROG,,,,",
        'afal,apple,\'-pomme,0.30,unchecked,"suggested fr: -pomme [0.30, proposed by mt alone]"',
    ]


NOTES = ["", "plain", 'a "quote"', "one\n\ntwo", "a,b;c", "x\r\ny", "# no comment", "\n", "tail,\n,"]
NEW_WORDS = ["mot", "a, b", 'dit "oui"', "=1+1", "a|b", "x [y]", "R&D", "<b>"]


@given(
    rows=st.lists(st.tuples(st.sampled_from(NOTES), st.booleans(), st.booleans()), min_size=1, max_size=6),
    word=st.sampled_from(NEW_WORDS),
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    start=st.sampled_from(["", "\ufeff", "My words\n\n", "# a, b; c\n"]),
    has_header=st.booleans(),
    ends_in_line_end=st.booleans(),
)
def test_only_cells_are_added_and_each_is_on_its_own_sense(
    rows, word, separator, line_end, quoting, start, has_header, ends_in_line_end
):
    def written(cells):
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\r\n").writerow(cells)
        return text.getvalue().removesuffix("\r\n")

    lines = [written(["Welsh", "English", "Note"])] if has_header else []
    words = {}
    for letter, (note, is_glossed, has_gap) in zip("bcdfgh", rows, strict=False):
        lines += [""] * has_gap + [written([f"gair{letter}", f"word{letter}", note])]
        if is_glossed:
            words[f"word{letter}"] = [f"{word}{letter}", "autre"]
    old = start + line_end.join(lines) + line_end * ends_in_line_end
    options = {"columns": () if has_header else ("cy", "en")}
    new = glossed(old, words=words, **options)

    # Each row is followed by what was added to it, which holds no line break.
    rest = new.decode().removeprefix(start)
    for line in lines:
        assert rest.startswith(line)
        added, _, rest = rest.removeprefix(line).partition(line_end)
        cells = next(csv.reader([added], delimiter=separator))
        assert len(cells) == (5 if words and line else 0) and not any(cells[:1])
        for gloss, (first, _) in words.items():
            assert (first in added.replace('""', '"')) == (gloss in line)
    assert (
        rest == "" and new.decode().startswith(start) and new.endswith(line_end.encode()) == ends_in_line_end
    )

    table = opened(new, **options)
    assert table.links == opened(old, **options).links
    assert table.authors_text() == opened(old, **options).authors_text()
    assert [(marked.is_guess, list(marked.written)) for marked in table.findings.marked] == [
        (True, forms) for forms in words.values()
    ]
    assert glossed(new, words=words, **options) == new


def test_ankis_export_keeps_its_markup_and_settings():
    old = (
        "#separator:tab\n#deck:Welsh\n#html:true\n#tags column:3\n"
        'afal\t"apple<br><img src=""a.jpg"">"\tfood\nci\t"dog\n\n"\t\ntŷ\t<b>house</b>\thome\n'
    )
    new = glossed(old, "cy-en.txt", FRENCH | {"house": ["R&D <1>"]}).decode()
    assert new.startswith(old[: old.index("food")] + "food\tpomme\t")
    assert '\nci\t"dog\n\n"\t\tchien\t' in new and "\thome\tR&amp;D &lt;1&gt;\t" in new
    assert [marked.is_guess for marked in marks(new, "cy-en.txt").values()] == [True] * 3


def test_a_further_sense_is_glossed_in_its_own_row_or_its_own_columns():
    assert [row[:3] for row in rows_of(glossed("Welsh,English\nbanc,bank\n,house\n"))[1:]] == [
        ["banc", "bank", "banque; banc"],
        ["", "house", "maison"],
    ]
    new = glossed("Welsh,English 1,English 2\nbanc,bank,house\nafal,apple,\n")
    header, row, _ = rows_of(new)
    cells = dict(zip(header, row, strict=True))
    assert (cells["French (inferred)"], cells["French 2 (inferred)"]) == ("banque; banc", "maison")
    assert marks(new)["house"].written == ("maison",)


@pytest.mark.parametrize("placeholder", ["?", "-", "N/A"])
def test_a_placeholder_is_no_gloss_in_its_language(placeholder):
    table = opened(f"Welsh,English,French\ntŷ,house,{placeholder}\nyn,{placeholder},\n")
    assert [(link.gloss, link.right.word.language) for link in table.links] == [
        ("house", "en"),
        (placeholder, "en"),
    ]


@pytest.mark.parametrize(("heading", "language"), [("tgl", "tl"), ("pt-BR", "pt"), ("Français", "fr")])
def test_the_language_is_named_as_the_table_names_it(heading, language):
    new = glossed(
        f"Welsh,English,{heading}\nci,dog,aso\ntŷ,house,\n", words={"house": ["x"]}, language=language
    )
    header, _, row = rows_of(new)
    assert header[3] == f"{heading} (inferred)"
    assert row[-1].startswith("suggested fr:" if language == "fr" else f"suggested {heading}:")
    assert marks(new, language=language)["house"].is_guess


@either_table
def test_the_reader_gives_the_same_links_and_marks(table):
    new = glossed(table)
    findings = Findings()
    file = InputFile("cy-en.csv", "cy-en.csv", lambda: io.BytesIO(new))
    assert list(read_table([file], ReadOptions(), findings)) == opened(table).links
    assert findings.marked == opened(new).findings.marked and len(findings.marked) == 3


@either_table
def test_a_second_language_gets_columns_of_its_own(table):
    french = glossed(table)
    both = glossed(french, words={"house": ["casa"]}, language="es")
    assert all(
        new[:6] == old and len(new) == 10 for new, old in zip(rows_of(both), rows_of(french), strict=True)
    )
    assert marks(both) == marks(french) and marks(both, language="es")["house"].written == ("casa",)
    assert glosses(both) == AUTHORS and glossed(both) == both


@either_table
@pytest.mark.parametrize(
    "order",
    [
        [0, 1, 2, None, 3, 4, 5],
        [0, 1, 3, 4, 5, 2],
        [2, 0, 1, 3, 4, 5],
        [0, 2, 1, 5, 4, 3],
        [5, 4, 3, 2, 0, 1],
        [0, 1, 2, 4, 5],
        [0, 1, 2, 3, 5],
        [0, 1, 2, 3, 4],
        [0, 1, 2, 5],
    ],
    ids=str,
)
def test_guesses_stay_guesses_wherever_their_columns_go(table, order):
    new = rearranged(glossed(table), order)
    assert glosses(new) == AUTHORS
    assert {gloss: (marked.is_guess, list(marked.written)) for gloss, marked in marks(new).items()} == {
        gloss: (True, FRENCH[gloss]) for gloss in ("house", "bank", "apple")
    }
    assert glossed(new) == new
    more = glossed(new, words={"PROG": ["en train de"]})
    assert glosses(more) == AUTHORS and len(marks(more)) == 4 and not persons_words(more)


@pytest.mark.parametrize(
    "kept", [kept for size in range(4) for kept in combinations(range(2, 6), size)], ids=str
)
def test_no_deleted_column_makes_a_guess_a_persons_word_or_drops_the_authors(kept):
    new = rearranged(glossed(HEADED), [0, 1, *kept])
    assert glosses(new) == AUTHORS and not persons_words(new)
    again = glossed(new, words={"PROG": ["en train de"], "house": ["maison"]})
    assert glosses(again) == AUTHORS and not persons_words(again)
    assert marks(again)["house"].written == ("maison",)


def test_a_column_of_the_authors_is_not_taken_for_one_that_was_deleted():
    old = "Welsh,English,Spanish\ntacsi,cab,taxi\npiano,keyboard,piano\n"
    new = rearranged(glossed(old, words={"cab": ["taxi"], "keyboard": ["piano"]}), [0, 1, 2, 4, 5, 6])
    assert glosses(new) == glosses(old) and not marks(new)


@pytest.mark.parametrize("heading", ["French", "Français", "Our new column"])
def test_guesses_under_a_new_heading_are_still_guesses(heading):
    new = edited(glossed(HEADED), "English", 2, heading)
    assert glosses(new) == AUTHORS and len(marks(new)) == 3 and not persons_words(new)


@pytest.mark.parametrize("position", [2, 5])
def test_an_emptied_column_is_no_verdict(position):
    header, *rows = rows_of(glossed(HEADED))
    for row in rows:
        row[position] = ""
    assert not persons_words(as_csv([header, *rows]))


def test_sorting_keeps_corrections_and_makes_none():
    header, *rows = rows_of(edited(glossed(HEADED), "bank", 2, "rive"))
    assert persons_words(as_csv([header, *sorted(rows)])) == {"bank": ("rive",)}
    header, *rows = rows_of(glossed(HEADED))
    without_the_record = [moved[:3] + row[3:] for moved, row in zip(rows[1:] + rows[:1], rows, strict=True)]
    assert not persons_words(as_csv([header, *without_the_record]))


def test_a_headerless_table_is_known_though_its_first_rows_got_no_words():
    old = "".join(f"gair{'a' * size},word\n" for size in range(250)) + "tŷ,house\n"
    assert list(marks(glossed(old))) == ["house"]


@either_table
@pytest.mark.parametrize(
    ("gloss", "position", "text", "words"),
    [
        ("bank", 2, "siège", ("siège",)),
        ("bank", 2, "banc", ("banc",)),
        ("bank", 2, "banc; banque", ("banc", "banque")),
        ("bank", 2, "rive, berge (f, rare)", ("rive", "berge (f, rare)")),
        ("bank", 2, "", ()),
        ("bank", 2, "?", ()),
        ("PROG", 2, "en train de", ("en train de",)),
        *(("bank", 4, tick, ("banque", "banc")) for tick in ("x", "Yes", "checked", "✓", "TRUE", "Sí")),
    ],
)
def test_a_changed_or_checked_row_is_a_persons(table, gloss, position, text, words):
    new = edited(glossed(table), gloss, position, text)
    assert persons_words(new) == {gloss: words} and glosses(new) == AUTHORS
    again = glossed(new, words={gloss: ["autre"]})
    assert [row[:3] for row in rows_of(again)] == [row[:3] for row in rows_of(new)]
    assert persons_words(again) == {gloss: words} and glossed(again, words={}) == again


@pytest.mark.parametrize(
    ("position", "text"),
    [(2, " banque;banc "), (3, "0.5"), (4, "no"), (4, "?"), (4, ""), (5, ""), (5, "spoilt")],
)
def test_other_edits_leave_a_guess(position, text):
    new = edited(glossed(HEADED), "bank", position, text)
    assert not persons_words(new) and glosses(new) == AUTHORS


def test_a_correction_is_shown_as_checked_and_keeps_the_record_of_what_it_replaced():
    corrected = edited(glossed(HEADED), "bank", 2, "le siège")
    new = glossed(corrected, words={"bank": [guess("siège", 1.0, checked=True), guess("rive")]})
    assert rows_of(new)[2][2:5] == ["le siège", "1.00", "checked"]
    assert marks(new)["bank"].suggested == ("banque", "banc")


def test_of_checked_words_beside_guesses_only_the_checked_are_a_persons():
    words = {"bank": [guess("rive", 1.0, checked=True), guess("banc")]}
    new = glossed(HEADED, words=words)
    assert rows_of(new)[2][2:5] == ["rive; banc", "1.00", "unchecked"]
    assert persons_words(new) == {"bank": ("rive",)} and glossed(new, words=words) == new


def test_new_guesses_replace_old_ones_and_the_credit_stays():
    old = rearranged(glossed(HEADED, credit="From X"), [2, 0, 1, 5, 4, 3])
    new = glossed("\ufeff".encode() + old, words={"house": [], "bank": ["rive"]}, credit="From X")
    assert {gloss: marked.written for gloss, marked in marks(new).items()} == {
        "bank": ("rive",),
        "apple": ("pomme",),
    }
    assert new.count(b"From X") == 1 and new.startswith("\ufeffFrench".encode()) and glosses(new) == AUTHORS


@pytest.mark.parametrize("name", ["welsh.csv", "cy-en.tsv", "welsh.xlsx"])
def test_the_earlier_versions_words_are_guesses_and_are_left_alone(name):
    old = (EARLIER / name).read_bytes()
    assert glosses(old, name) == AUTHORS and not persons_words(old, name)
    assert marks(old, name)["bank"].written == ("banque", "banc", "rive")
    assert glossed(old, name) == old
    new = glossed(old, name, FRENCH | {"PROG": ["en train de"]})
    assert glosses(new, name) == AUTHORS and not persons_words(new, name)
    assert marks(new, name)["bank"].written == ("banque", "banc", "rive")
    assert glossed(new, name, FRENCH | {"PROG": ["en train de"]}) == new


def test_the_earlier_versions_confidences_become_numbers_beside_new_ones():
    new = glossed((EARLIER / "welsh.csv").read_bytes(), words={"PROG": ["en train de"]})
    assert [Decimal(row[4]) for row in rows_of(new)[1:]] == list(
        map(Decimal, ["0.99", "0.98", "0.90", "0.98"])
    )


@pytest.mark.parametrize(
    "order", [[0, 1, 2, 3], [0, 1, 2, 3, None, 4], [3, 0, 2, 1, 4], [0, 2, 1, 4]], ids=str
)
def test_the_earlier_versions_columns_may_move_too(order):
    new = rearranged((EARLIER / "welsh.csv").read_bytes(), order)
    assert glosses(new) == AUTHORS and not persons_words(new)


def test_the_authors_text_is_the_same_in_any_order_and_grows_with_a_new_column():
    old = opened(HEADED).authors_text()
    assert opened(rearranged(glossed(HEADED), [2, 1, 0, 3, 4, 5])).authors_text() == old
    with_note = edited(rearranged(glossed(HEADED), [0, 1, None, 2, 3, 4, 5]), "English", 2, "Note")
    assert opened(with_note).authors_text() > old


def test_a_file_that_grows_too_far_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(inputs, "FREE_EXPANSION", 1000)
    with pytest.raises(TiadError, match="expands to over 300 times"):
        opened(gzip.compress(b'a,"b"x\n' * 2_000_000), "cy-en.csv.gz")


@pytest.mark.parametrize(
    ("name", "cure"), [("cy-en.txt", "tabs or commas"), ("cy-en.ods", "Save it as .xlsx")]
)
def test_a_file_that_has_no_room_for_columns_is_refused(name, cure):
    with pytest.raises(TiadError, match=cure):
        opened("tŷ - house\nci - dog\n", name)
