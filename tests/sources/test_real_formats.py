"""Real TEI, LIFT, TBX, Wiktextract, wordnet and CLDF files, against model-labelled whole glosses."""

import json
from collections import Counter

import pytest
from reading import pair, pairs_in

from tiad_rdf import Store, infer

pytestmark = pytest.mark.slow

FOLDERS = """cldf-dictionary cldf-wordlist lift-fieldworks lift-wesay tbx-2008 tei-freedict tei-lex0
tei-wikdict wiktextract-english wiktextract-german wiktextract-senses wordnet-lmf wordnet-tab"""


@pytest.mark.parametrize("name", FOLDERS.split())
def test_real_files(real_data, name):
    folder = real_data / "formats" / name
    expected = json.loads((folder / "expected.json").read_bytes())
    found = pairs_in(Store.from_sources(*(folder / file for file in expected["files"]), split=False))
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
        # The expected sizes leave out the words under `no`, which we file with those under `nb`.
        assert least[languages] <= size or "nb" in languages.split("-")
        assert size <= most[languages]


def test_one_freedict_dictionary_reaches_another_language(real_data):
    store = Store.from_sources(real_data / "formats/tei-freedict/wol-fra.tei")
    rows = {(row.source.form, row.target.form) for row in infer(store, source="wo", target="en")}
    assert {("ndox", "water"), ("ngelaw", "wind"), ("nelaw", "sleep")} <= rows
