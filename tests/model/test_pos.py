import gzip
from itertools import combinations

import pytest
from reading import candidates, saved

from tiad_rdf import Store
from tiad_rdf.model.pos import APERTIUM_POS, label_gender, label_pos, pos_agree


@pytest.mark.parametrize(
    ("label", "pos", "gender"),
    [
        ("Nome", "noun", ""),
        ("prép.", "preposition", ""),
        ("adj A3", "adjective", ""),
        ("s.f.", "noun", "feminine"),
        ("noun (m/f)", "noun", "feminine masculine"),
        ("ditransitive verb", "verb", ""),
        ("suffix", "suffix", ""),
        ("pr", "preposition", ""),
        ("pr.", None, ""),
        ("noun/verb", None, ""),
        ("–", "", ""),
    ],
)
def test_labels_as_dictionaries_write_them(label, pos, gender):
    assert (label_pos(label), label_gender(label)) == (pos, gender)


def test_n_is_neuter_only_in_a_field_of_genders():
    assert (label_gender("n"), label_gender("n", alone=True)) == ("", "neuter")


def test_a_general_part_of_speech_matches_its_kinds(tmp_path):
    saved(
        tmp_path / "en-es.tsv",
        "and\ty\tconjunction\nhouse\tcasa\tcommonNoun\nif\tsi\tcnjsub\nRose\tRosa\tnoun\n",
    )
    saved(tmp_path / "es-fr.tsv", "y\tet\tcnjcoo\ncasa\tmaison\tn\nsi\tou\tcnjcoo\nRosa\tRose\tnp\n")
    found = candidates(Store.from_sources(tmp_path))
    assert [row[:2] for row in found] == [["and", "et"], ["house", "maison"]]


@pytest.mark.slow
def test_no_two_of_apertiums_parts_of_speech_match(real_data):
    used = set(APERTIUM_POS.values())
    for path in (real_data / "apertium-pairs").glob("*.gz"):
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            used.update(pos for line in lines for pos in line.split("\t")[1::3])
    assert not [two for two in combinations(used, 2) if pos_agree(*two)]
