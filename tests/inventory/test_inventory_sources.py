"""The steps of scripts/bundle_inventory.py, on lines in the shapes that the sources have."""

import importlib
from pathlib import Path

import pytest

from tiad_rdf.inventory.lexicon import Mark


@pytest.fixture
def step(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return lambda name: importlib.import_module(f"inventory_sources.{name}")


@pytest.mark.parametrize(
    ("language", "cell", "expected"),
    [
        ("fr", "binette {f}, houe [dated]", [("binette", 0), ("houe", Mark.UNUSUAL)]),
        ("fr", "arc -en-ciel {m} écharpe d’Iris {f}", [("arc-en-ciel", 0), ("écharpe d'Iris", 0)]),
        ("fr", "Use the conditional tense", []),
        ("es", "amigo/a, culo [vulgar, slang]", [("amigo", 0), ("culo", Mark.OFFENSIVE)]),
        ("ru", "о́чередь {f} /óčered’/, ochered", [("очередь", 0)]),
        ("ar", "ذَهَبَ /ḏáhaba/, imperfect: يذهب /yaḏhabu/", [("ذهب", 0)]),
        ("ja", "家 /いえ, ie/, 建物", [("家", 0), ("建物", 0)]),
        ("sh", "је̏сти {impf}; jȅsti {impf}, kȕća", [("jesti", 0), ("kuća", 0)]),
        ("nb", "[Bokmål] spise; [Nynorsk] eta / ete", [("spise", 0)]),
    ],
)
def test_a_cell_gives_words_as_a_dictionary_prints_them(step, language, cell, expected):
    assert list(step("reading").table_words(cell, language)) == expected


@pytest.mark.parametrize(
    ("definition", "is_offensive"),
    [
        ("pejorative: bald person", True),
        ("(ethnic slur) a person of some descent", True),
        ("strong or offensive taste", False),
        ("Artemisia vulgaris", False),
    ],
)
def test_only_a_label_marks_a_definition(step, definition, is_offensive):
    assert (step("reading").definition_marks(definition) == Mark.OFFENSIVE) == is_offensive


def test_chinese_scripts_are_learnt_from_words_given_in_both(step):
    scripts = step("words").ChineseScripts(
        [["頭髮", "头发"], ["出發", "出发"], ["發", "发"], ["房屋", "房子"]]
    )
    assert [scripts.simplified(form) for form in ("髮", "房屋")] == ["发", "房屋"]
    assert [scripts.traditional(form) for form in ("头发", "发出")] == ["頭髮", "發出"]
