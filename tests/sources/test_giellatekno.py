"""The reader of Giellatekno's XML."""

import pytest
from reading import read, saved, words

from tiad_rdf import TiadError

ENTRIES = """<e><lg><l pos="N">giella</l><lc>-l-</lc></lg>
  <mg><tg xml:lang="nob"><re>om tale</re><t pos="N">språk</t><t>mål</t>
    <xg><x>Mu giella.</x><xt>Mitt.</xt></xg></tg>
    <tg xml:lang="fin"><t>kieli</t></tg></mg>
  <mg><tg xml:lang="nob"><t/><tf>liten snare</tf></tg></mg></e>
<e><lg><l pos="A">ruoksat</l></lg><mg><tg><t xml:lang="nob" pos="A">rød</t></tg></mg></e>
<e><lg/><mg><tg><t>ingen</t></tg></mg></e>"""


@pytest.mark.parametrize(
    ("name", "root", "options"),
    [
        ("a.xml", '<r xml:lang="sme">', {}),
        ("a.xml", '<r id="smenob">', {}),
        ("N_smenob.xml", "<r>", {}),
        ("sme-nob.xml", "<r>", {}),
        ("a.xml", "<r>", {"headwords": "se"}),
    ],
)
def test_senses_and_languages_are_read(tmp_path, name, root, options):
    links, findings = read(saved(tmp_path / name, f"{root}{ENTRIES}</r>"), **options)
    translations = ["språk noun nb", "mål noun nb", "kieli noun fi", "liten snare noun nb"]
    assert words(links) == [
        *(f"giella noun se = {translation}" for translation in translations),
        "ruoksat adjective se = rød adjective nb",
    ]
    assert [link.source_sense.number for link in links] == [1, 1, 1, 2, 1]
    assert findings.skipped == {"entries with no headword": 1}


def test_a_word_in_the_name_is_no_pair_of_codes(tmp_path):
    with pytest.raises(TiadError, match="does not state its languages"):
        read(saved(tmp_path / "places.xml", f"<r>{ENTRIES}</r>"))


@pytest.mark.slow
def test_a_real_dictionary(real_data):
    links, findings = read(real_data / "lexicons/giellatekno-sjd-rus/gtdict_sjdrus.xml")
    assert {(link.left.word.language, link.right.word.language) for link in links} == {
        ("sjd", "ru"),
        ("sjd", "en"),
    }
    assert len(links) > 1500
    assert "creativecommons.org/licenses/by/3.0" in findings.license
