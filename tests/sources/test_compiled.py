"""Installed Apertium pairs, clones of their repositories, and the bundled listings."""

import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lttoolbox import compiled, dictionary
from reading import pair, pairs, read, saved

from tiad_rdf import Store, TiadError, infer
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.rdf.licenses import allows
from tiad_rdf.runtime.resources import DICTIONARIES
from tiad_rdf.sources.apertium.listing import listing_lines, read_listing
from tiad_rdf.sources.protocol import Findings, ReadOptions

CAT = pair("cat", "noun", "en", "gato", "noun", "es")


@pytest.fixture
def install(program, tmp_path):
    """Compile entries both ways into a folder, as a package of Debian's does."""
    program("lt-print")

    def put(*entries):
        source, folder = dictionary(tmp_path / "eng-spa.dix", *entries), tmp_path / "apertium-eng-spa"
        compiled(source, "lr", folder / "eng-spa.autobil.bin")
        compiled(source, "rl", folder / "spa-eng.autobil.bin")
        return folder

    return put


def entries(place):
    return sorted((link.left.analysis, link.right.analysis, link.direction) for link in read(place)[0])


def test_tags_groups_and_directions_are_kept(install):
    folder = install("house<n> : casa<n><f>", "home<n> > casa<n><f>", "take# away<vblex> < quitar<vblex>")
    saved(folder / "eng-spa.automorf.bin", "An analyser, which is no dictionary.")
    assert entries(folder) == entries(folder / "eng-spa.autobil.bin")
    assert entries(folder) == [
        ("home<n>", "casa<n><f>", "LR"),
        ("house<n>", "casa<n><f>", ""),
        ("take# away<vblex>", "quitar<vblex>", "RL"),
    ]
    assert pair("take away", "verb", "en", "quitar", "verb", "es") in pairs(folder)


@pytest.mark.parametrize(
    "pattern", ["[0-9]+", "[a-z][a-z][a-z][a-z][a-z]", "[0-9][0-9]:[0-9][0-9]", "c[a-z]*"]
)
def test_patterns_are_skipped_and_counted(install, pattern):
    folder = install("cat<n> : gato<n>", f'<e><re>{pattern}</re><i><s n="num"/></i></e>')
    assert pairs(folder) == {CAT}
    assert read(folder)[1].skipped["patterns"]


words = st.text("abñ", min_size=1, max_size=3).map("{}<n>".format)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.tuples(words, words), st.sampled_from(":<>"), max_size=8))
def test_a_compiled_pair_reads_as_its_source_does(install, tmp_path, marks):
    folder = install("cat<n> : gato<n>", *(f"{left} {mark} {right}" for (left, right), mark in marks.items()))
    assert entries(folder) == entries(tmp_path / "eng-spa.dix")


def test_a_damaged_transducer_and_a_missing_program_are_named(install, monkeypatch):
    folder = install("cat<n> : gato<n>")
    (folder / "spa-eng.autobil.bin").write_bytes(b"")
    with pytest.raises(TiadError, match=r"spa-eng.autobil.bin is no transducer"):
        pairs(folder)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(TiadError, match="lttoolbox-dev"):
        read(folder)


def test_a_clone_gives_only_its_bidix(tmp_path):
    clone = tmp_path / "apertium-eng-spa"
    dictionary(clone / "apertium-eng-spa.eng-spa.dix", "cat<n> : gato<n>")
    dictionary(clone / "apertium-eng-spa.eng.dix", "cats : cat<n><pl>")
    saved(clone / "test" / "eng-spa-input.txt", "The cat sleeps.\tOn a mat.\n")
    saved(clone / "dev" / "eng-spa.tsv", "dog\tperro\n")
    assert pairs(clone) == {CAT}


@pytest.mark.slow
def test_debians_pair_agrees_with_its_source(program, real_data):
    program("lt-print")
    folder = Path("/usr/share/apertium/apertium-pt-gl")
    if not folder.exists():
        program("apertium-pt-gl")
    installed, source = pairs(folder), pairs(real_data / "bidix" / "apertium-pt-gl.pt-gl.dix.gz")
    assert len(installed & source) > 0.95 * max(len(installed), len(source))


@pytest.mark.slow
def test_the_bundle_is_credited_and_holds_closed_classes():
    store = Store.from_sources()
    assert len(store.dictionaries) >= 20
    assert all("GPL" in own.license and "Apertium" in own.credit for own in store.dictionaries)
    rows = infer(store, source="en", target="fr", words=["be", "with"])
    assert {("be", "être"), ("with", "avec")} <= {(row.source.form, row.target.form) for row in rows}


def test_the_bundle_is_all_under_gpl_3_and_writes_words_as_a_dictionary_would():
    partners = {}
    for path in DICTIONARIES.glob("*.tsv.gz"):
        assert not {"en", "fr", "pt"} >= set(path.name.removesuffix(".tsv.gz").split("-"))
        findings = Findings()
        links = read_listing([InputFile.at(path)], ReadOptions(), findings)
        for link in links if path.name.startswith(("en-es", "fr-")) else [next(links)]:
            partners.setdefault(link.left.word.form, set()).add(link.right.word.form)
        assert allows(findings.license, "https://spdx.org/licenses/GPL-3.0-only"), path.name
    assert partners["niece"] == {"sobrina"} and partners["nephew"] == {"sobrino"}
    assert "vídua" in partners["veuve"] and "vídua" not in partners["veuf"]
    assert not [form for form in partners if re.search("[a-z]#| -[a-z]|^[cs]oeur", form)]


@pytest.mark.parametrize(
    ("side", "form", "pos", "gender", "analysis"),
    [
        ("veuf<n><f>veuve", "veuve", "noun", "feminine", "veuf<n><f>"),
        ("chaise<noun><f>", "chaise", "noun", "feminine", ""),
        ("aller#<vblex>", "aller", "verb", "", "aller#<vblex>"),
        ("nid# -de-poule<n><m>", "nid-de-poule", "noun", "masculine", "nid# -de-poule<n><m>"),
        ("C#<np>", "C#", "properNoun", "", "C#<np>"),
    ],
)
def test_a_side_of_a_listing(tmp_path, side, form, pos, gender, analysis):
    path = tmp_path / "fr-ca.tsv"
    head = "# Apertium entries\n# languages: fr ca\n# license:\n# credit:\n"
    path.write_text(f"{head}{side}\tmot<n>\t\n", encoding="utf-8")
    (link,) = read_listing([InputFile.at(path)], ReadOptions(), Findings())
    assert (link.left.word, link.left.gender, link.left.analysis) == ((form, pos, "fr"), gender, analysis)
    assert list(listing_lines([link], "", ""))[-1] == f"{side}\tmot<n>\t\n"
