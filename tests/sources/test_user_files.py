"""Small files in the shapes that people really hold, against their model-labelled pairs."""

import argparse
import json

import pytest
from reading import pair, pairs

from tiad_rdf import TiadError

pytestmark = pytest.mark.slow

CASES = 72
# What each error must say. A case that may be refused, and is not listed here, must suggest --columns.
REFUSALS = {
    "cldf-second-gloss-language": "alt_translation",
    "dsl-lingvo": "a Lingvo DSL dictionary.*Convert it to a table",
    "lexonomy-nvh": "Lexonomy's name-value hierarchy.*Convert it to a table",
    "table-cedict-as-text": "CC-CEDICT's layout",
    "table-citation-column": "cannot tell which columns hold the two words",
    "table-one-term-a-row": "one term a row",
    "table-stray-quote": "line 2: a word runs over several lines",
}


def read_case(folder, arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("places", nargs="+")
    parser.add_argument("--languages", nargs=2)
    parser.add_argument("--split", action="store_true", default=None)
    given = parser.parse_args(arguments)
    return pairs(*(folder / place for place in given.places), languages=given.languages, split=given.split)


def check_case(folder, case):
    try:
        found = read_case(folder, case["arguments"])
    except TiadError:
        if not (case.get("may_refuse") or "error" in case):
            raise
        with pytest.raises(TiadError, match=REFUSALS.get(folder.name, "--columns")) as refusal:
            raise
        assert case["arguments"][0] in str(refusal.value)
    else:
        assert found == {pair(*cells) for cells in case["pairs"]}


def test_every_case_is_read_right_or_refused_with_its_cure(real_data, subtests):
    cases = json.loads((real_data / "user-files" / "expected.json").read_bytes())
    assert len(cases) >= CASES
    for name, case in cases.items():
        with subtests.test(name):
            check_case(real_data / "user-files" / name, case)
