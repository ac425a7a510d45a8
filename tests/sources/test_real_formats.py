"""Real TEI, LIFT, TBX, Wiktextract, wordnet and CLDF files, against model-labelled expectations."""

import json
from collections import Counter

import pytest
from reading import pair, pairs_in

from tiad_rdf import Store, infer
from tiad_rdf.runtime.resources import DICTIONARIES

pytestmark = pytest.mark.slow

FOLDERS = """cldf-dictionary cldf-wordlist lift-fieldworks lift-wesay tbx-2008 tei-freedict tei-lex0
tei-wikdict wiktextract-english wiktextract-german wiktextract-senses wordnet-lmf wordnet-tab"""
# The expected size counts descriptions such as "[filler]", which we take for notes.
NOTES = {"cldf-dictionary": 21}


@pytest.mark.parametrize("name", FOLDERS.split())
def test_real_files(real_data, name):
    folder = real_data / "formats" / name
    expected = json.loads((folder / "expected.json").read_bytes())
    found = pairs_in(Store.from_sources(*(folder / file for file in expected["files"])))
    assert {
        pair(a, pos, one, b, other_pos, two) for a, one, pos, b, two, other_pos in expected["has"]
    } <= found
    assert not {form for words in found for form, _, _ in words}.intersection(expected["lacks"])
    # We keep apart two parts of speech that one pair of forms has, and some of the expected sizes do not.
    merged = {frozenset((form, "", language) for form, _, language in words) for words in found}
    least, most = (
        Counter("-".join(sorted(word[2] for word in words)) for words in s) for s in (merged, found)
    )
    for languages, size in expected["sizes"].items():
        assert least[languages] <= size - NOTES.get(name, 0) <= most[languages]


def test_a_freedict_dictionary_is_evidence(real_data):
    bundled = (DICTIONARIES / name for name in ("fr-es.tsv.gz", "en-es.tsv.gz"))
    store = Store.from_sources(real_data / "formats/tei-freedict/wol-fra.tei", *bundled)
    rows = {
        (row.source.form, row.target.form) for row in infer(store, source="wo", target="en", scorer="ranker")
    }
    assert {("ndox", "water"), ("ngelaw", "wind"), ("nelaw", "sleep")} <= rows
