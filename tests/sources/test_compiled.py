"""Installed Apertium pairs, clones of their repositories, and the bundled listings."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lttoolbox import compiled, dictionary
from reading import pair, pairs, read, saved

from tiad_rdf import Store, TiadError, infer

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
