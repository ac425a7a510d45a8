"""Formats that we do not read, and that could be taken for others."""

import gzip

import pytest
from reading import read, saved

from tiad_rdf import TiadError

DSL = '#NAME "Ours"\r\n#INDEX_LANGUAGE "German"\r\n\r\nHaus\r\n\t[m1]house[/m]\r\n'
NVH = "# Ours\nheadword: Haus\n  translation: house\nheadword: Baum\n  translation: tree\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("de-en.dsl.dz", gzip.compress(DSL.encode("utf-16")), "Lingvo DSL"),
        ("de-en.txt", DSL.encode("utf-16"), "Lingvo DSL"),
        ("de-en.txt", DSL.encode("utf-8-sig"), "Lingvo DSL"),
        ("de-en.dict.dz", gzip.compress(b"Haus"), "dictd or StarDict"),
        ("de-en.txt", NVH, "Lexonomy"),
        ("de-en.nvh", "", "Lexonomy"),
    ],
    ids=range(6),
)
def test_the_refusal_names_the_format_and_its_cure(tmp_path, name, content, message):
    with pytest.raises(TiadError, match=f"{name} is .*{message}.*Convert it to a table"):
        read(saved(tmp_path / name, content))
