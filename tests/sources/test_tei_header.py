"""The licence and the credit in a TEI header."""

import pytest
from reading import read, saved

CC = "https://creativecommons.org/licenses"
ENTRY = '<entry><form><orth>Haus</orth></form><cit type="trans"><quote>house</quote></cit></entry>'


@pytest.mark.parametrize(
    ("notices", "license_name", "credit"),
    [
        ([f'<licence target="{CC}/by/4.0/"/><licence target="{CC}/by-nc/4.0/"/>'], "by-nc/4.0", ""),
        ([f'<licence target="{CC}/by/4.0/"/>', "<p>CC BY-NC 4.0</p>"], "by-nc/4.0", ""),
        (["<p>For our pupils only</p>"], "", "For our pupils only"),
    ],
)
def test_the_strictest_licence_counts_and_other_terms_are_kept(tmp_path, notices, license_name, credit):
    availability = "".join(f"<availability>{notice}</availability>" for notice in notices)
    header = f"<teiHeader><fileDesc><publicationStmt>{availability}</publicationStmt></fileDesc></teiHeader>"
    _, findings = read(saved(tmp_path / "deu-eng.tei", f"<TEI>{header}{ENTRY}</TEI>"))
    assert findings.license.removeprefix(CC).strip("/") == license_name
    assert findings.credit == credit
