"""What `bidix` and `-o FILE.dix` write, as lttoolbox itself reads it."""

import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lttoolbox import compiled, dictionary, translate
from lxml import etree
from reading import pairs, saved
from worlds import give_verdict

from tiad_rdf import Store, TiadError, Word, bidix, infer, load
from tiad_rdf.model.verdicts import Verdict, verdict_key
from tiad_rdf.open_store import verdicts_of

EN_ES = (
    "house<n> : casa<n><f>",
    "milk<n> : leche<n><f>",
    "teacher<n> > profesor<n><GD>",
    "teacher<n> < profesor<n><m>",
    "teacher<n> < profesor<n><f>",
    "crisis<n><sg> > crisis<n><f><sp>",
    "crisis<n><pl> > crisis<n><f><sp>",
    "crisis<n><ND> < crisis<n><f><sp>",
    "be<vbser> : ser<vbser>",
    "take# away<vblex><sep> : quitar<vblex>",
    "big<adj><sint> : grande<adj><mf>",
    "able<adj> : capaz<adj><mf>",
    "big<adj><sint> < capaz<adj><mf>",
)
ES_GL = (
    "casa<n> : casa<n>",
    "casa<n> < vivenda<n>",
    "leche<n><f> : leite<n><m>",
    "profesor<n> : profesor<n>",
    "crisis<n><f><sp> > crise<n><f><ND>",
    "crisis<n><f><sp> < crise<n><f><sg>",
    "crisis<n><f><sp> < crise<n><f><pl>",
    "ser<vbser> : ser<vbser>",
    "quitar<vblex> : sacar<vblex>",
    "grande<adj> : grande<adj>",
    "capaz<adj> : capaz<adj>",
)
PAIR = {"source": "en", "target": "gl"}


@pytest.fixture(autouse=True)
def tools(program):
    program("lt-comp")
    program("apertium-validate-dictionary")


@pytest.fixture
def store(tmp_path):
    sources = (
        dictionary(tmp_path / "apertium-eng-spa.eng-spa.dix", *EN_ES),
        dictionary(tmp_path / "apertium-es-gl.es-gl.dix", *ES_GL),
    )
    return load(*sources, store=tmp_path / "store")


def written(store, folder, **options):
    made = bidix(store, **(PAIR | options))
    made.write(folder / "out.dix")
    return made, folder / "out.dix"


@pytest.mark.parametrize(
    ("way", "analysis", "output"),
    [
        ("lr", "house<n><pl>", "casa<n><f><pl>"),
        ("lr", "milk<n><sg>", "leite<n><m><sg>"),
        ("lr", "teacher<n><sg>", "profesor<n><GD><sg>"),
        ("lr", "crisis<n><pl>", "crise<n><f><ND>"),
        ("lr", "be<vbser><inf>", "ser<vbser><inf>"),
        ("lr", "take# away<vblex><sep><inf>", "sacar<vblex><inf>"),
        ("lr", "big<adj><sint>", "grande<adj><mf>"),
        ("rl", "vivenda<n><f><sg>", "house<n><sg>"),
        ("rl", "profesor<n><f><pl>", "teacher<n><pl>"),
        ("rl", "crise<n><f><sg>", "crisis<n><ND>"),
        ("rl", "sacar<vblex><inf>", "take# away<vblex><sep><inf>"),
    ],
)
def test_each_analysis_gets_one_output_with_composed_tags(store, tmp_path, way, analysis, output):
    assert translate(written(store, tmp_path)[1], way, analysis) == [output]


def test_infer_writes_one_tagged_entry_for_each_row(store, tmp_path):
    result = infer(store, **PAIR)
    result.write(path := tmp_path / "en-gl.dix")
    assert path.read_text().count("<e ") == len(result) == len(pairs(path))
    asked = "milk<n><sg>", "be<vbser><inf>", "take# away<vblex><sep><inf>"
    assert translate(path, "lr", *asked) == ["leite<n><m><sg>", "ser<vbser><inf>", "sacar<vblex><inf>"]


def test_a_saved_run_keeps_its_tags(store, tmp_path):
    store.add(infer(store, **PAIR))
    Store.open(store.path).result("en-gl").write(tmp_path / "en-gl.dix")
    assert translate(tmp_path / "en-gl.dix", "lr", "milk<n><sg>") == ["leite<n><m><sg>"]


def test_words_with_no_part_of_speech_give_a_valid_file_that_loads_again(tmp_path):
    (tmp_path / "en-es.tsv").write_text("R&D\tinvestigación\nsea lion\tlobo marino\n")
    (tmp_path / "es-gl.tsv").write_text("investigación\tI+D\nlobo marino\tlobo mariño\n")
    infer(Store.from_sources(tmp_path), **PAIR).write(path := tmp_path / "en-gl.dix")
    assert translate(path, "lr") == []
    assert len(pairs(path)) == 2


def test_a_noun_of_unknown_gender_is_set_aside_with_the_reason(tmp_path):
    (tmp_path / "en-es.tsv").write_text("house\tcasa\tnoun\nsing\tcantar\tverb\n")
    (tmp_path / "es-gl.tsv").write_text("casa\tcasa\tnoun\ncantar\tcantar\tverb\n")
    made, path = written(Store.from_sources(tmp_path), tmp_path)
    assert made.unsettled == {"the sources give no gender": 1}
    assert 'i="yes" c="check: the sources give no gender' in path.read_text()
    assert translate(path, "lr", "house<n><sg>", "sing<vblex><inf>") == ["", "cantar<vblex><inf>"]


@pytest.mark.parametrize("marks", [{}, {"preferred_for": ("en",)}], ids=["accepted", "preferred"])
def test_a_reviewers_choice_is_the_default(store, tmp_path, marks):
    words = Word("house", "noun", "en"), Word("vivenda", "noun", "gl")
    with verdicts_of(store).edit() as held:
        held.put(verdict_key(*words), Verdict(*words, True, "2026-01-01T00:00:00Z", **marks))
    assert translate(written(store, tmp_path)[1], "lr", "house<n><sg>") == ["vivenda<n><f><sg>"]


def test_a_rejected_pair_is_not_written(store, tmp_path):
    give_verdict(store, Word("milk", "noun", "en"), Word("leite", "noun", "gl"), "rejected")
    assert b"leite" not in written(store, tmp_path)[0].content


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("languages", [PAIR, {"source": "gl", "target": "en"}], ids=["same way", "reversed"])
def test_extending_keeps_every_line_and_translation(store, tmp_path, newline, languages):
    entries = "<!-- Homes </section> -->", "house<n> : fogar<n><m>"
    old = dictionary(tmp_path / "apertium-en-gl.en-gl.dix", *entries)
    old.write_bytes(old.read_bytes().replace(b"\n", newline))
    made, path = written(store, tmp_path, extend=old, **languages)
    lines = iter(made.content.split(newline))
    assert all(line in lines for line in old.read_bytes().split(newline))
    assert translate(path, "lr", "house<n><sg>", "milk<n><sg>") == ["fogar<n><m><sg>", "leite<n><m><sg>"]
    assert translate(path, "rl", "fogar<n><m><sg>", "casa<n><f><sg>") == ["house<n><sg>"] * 2
    old.write_bytes(made.content)
    assert bidix(store, extend=old, **languages).content == made.content


def test_analysers_give_missing_tags_and_list_the_words_that_they_lack(cli, tmp_path):
    (tmp_path / "en-es.tsv").write_text("milk\tleche\tnoun\nsea\tmar\tnoun\n")
    (tmp_path / "es-gl.tsv").write_text("leche\tleite\tnoun\nmar\tmar\tnoun\n")
    forms = {
        "en": ("milk : milk<n><sg>", "milks : milk<n><pl>", "sea : sea<n><sg>"),
        "gl": ("leite : leite<n><m><sg>", "leites : leite<n><m><pl>"),
    }
    options = [
        part
        for language, own in forms.items()
        for part in ("--analyser", language, compiled(dictionary(tmp_path / f"{language}.dix", *own)))
    ]
    sources = tmp_path / "en-es.tsv", tmp_path / "es-gl.tsv"
    report = cli("bidix", *sources, "--from", "en", "--to", "gl", "-o", tmp_path / "out.dix", *options).stdout
    assert translate(tmp_path / "out.dix", "lr", "milk<n><pl>", "sea<n><sg>") == ["leite<n><m><pl>", ""]
    assert (tmp_path / "out.unknown.tsv").read_text().splitlines()[1:] == ["gl\tmar\tnoun\tsea"]
    assert "1  an analyser lacks a word" in report


def test_mistakes_name_their_cause(store, tmp_path):
    other = dictionary(tmp_path / "apertium-pt-gl.pt-gl.dix", "casa<n> : casa<n>")
    for options, message in (
        ({"extend": other}, "named as a dictionary of pt and gl"),
        ({"analysers": {"gl": compiled(other)}}, "not an analyser"),
        ({"analysers": {"gl": other}}, "no transducer"),
        ({"analysers": {"pt": other}}, "Give one for en or gl"),
    ):
        with pytest.raises(TiadError, match=message):
            bidix(store, **PAIR, **options)


def test_the_extended_bidix_is_not_overwritten(cli, store, tmp_path):
    old = dictionary(tmp_path / "en-gl.dix", "house<n> : fogar<n><m>")
    before = old.read_bytes()
    cli("bidix", store.path, "--from", "en", "--to", "gl", "--extend", old, "-o", old, status=1)
    assert old.read_bytes() == before


def entries(lefts, rights):
    return st.lists(
        st.tuples(st.sampled_from(lefts), st.sampled_from(":<>"), st.sampled_from(rights)).map(" ".join),
        min_size=3,
        max_size=8,
    )


ENGLISH, SPANISH = ["a<n>", "b<n>", "c<n>"], ["d<n><m>", "e<n><f>", "f<n><m>"]
GALICIAN = ["g<n><f>", "h<n><m>", "i<n><f>"]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(entries(ENGLISH, SPANISH), entries(SPANISH, GALICIAN), entries(ENGLISH, GALICIAN))
def test_no_word_gets_a_second_output_and_none_loses_its_own(tmp_path, first, second, held):
    sources = (
        dictionary(tmp_path / "en-es.dix", "x<n> : y<n><m>", *first),
        dictionary(tmp_path / "es-gl.dix", "y<n><m> : z<n><m>", *second),
    )
    old = dictionary(tmp_path / "en-gl.dix", "u<n> : v<n><m>", *held)
    _, new = written(Store.from_sources(*sources), tmp_path, extend=old)
    for way, words in (("lr", ENGLISH), ("rl", GALICIAN)):
        before, after = (translate(path, way, *(f"{word}<sg>" for word in words)) for path in (old, new))
        assert all(now == then if then else "/" not in now for then, now in zip(before, after, strict=True))


@pytest.mark.slow
def test_the_real_en_gl_nouns_come_out_as_its_maintainers_wrote_them(real_data, tmp_path):
    real = {
        name: real_data / "bidix" / f"apertium-{name}.{name}.dix.gz" for name in ("eng-spa", "es-gl", "en-gl")
    }
    _, ours = written(Store.from_sources(real["eng-spa"], real["es-gl"]), tmp_path)
    root = etree.fromstring(gzip.decompress(real["en-gl"].read_bytes()))
    for entry in root.xpath("section/e[re]"):  # They take minutes to compile, and translate no noun.
        entry.getparent().remove(entry)
    theirs = saved(tmp_path / "real.dix", etree.tostring(root))
    words = {word for own in pairs(real["en-gl"]) for word in own if word[1:] == ("noun", "en")}
    nouns = [f"{form}<n><sg>" for form, _, _ in sorted(words) if form.isalpha()]
    outputs = zip(translate(theirs, "lr", *nouns, validate=False), translate(ours, "lr", *nouns), strict=True)
    same = [wanted == found for wanted, found in outputs if wanted and "/" not in wanted and found]
    assert len(same) >= 3800
    assert sum(same) >= 0.88 * len(same)


def test_gender_reaches_the_rdf(store):
    query = """SELECT ?form ?gender WHERE {
        ?entry ontolex:lexicalForm/ontolex:writtenRep ?form ; lexinfo:gender ?gender
        FILTER (?form = "leite"@gl)
    }"""
    for graph in (store.graph, infer(store, **PAIR).to_graph()):
        assert [row.gender.fragment for row in graph.query(query)] == ["masculine"]


def test_every_use_of_a_common_word_is_translated(tmp_path):
    sources = (
        dictionary(
            tmp_path / "apertium-es-gl.es-gl.dix",
            "el<det><def> : o<det><def>",
            "lo<detnt> : o<detnt>",
            "poder<vbmod> : poder<vbmod>",
            "podar<vblex> > poder<vblex>",
            "uno<num> > un<num>",
        ),
        dictionary(
            tmp_path / "apertium-fr-es.fr-es.dix",
            "le<det><def> : el<det><def>",
            "le<detnt> : lo<detnt>",
            "pouvoir<vbmod> : poder<vbmod>",
            "un<num> : uno<num>",
        ),
    )
    _, path = written(Store.from_sources(*sources), tmp_path, source="gl", target="fr", threshold=0)
    found = translate(path, "lr", "o<det><def><m><sg>", "o<detnt>", "poder<vblex><inf>", "un<num>")
    assert found == ["le<det><def><m><sg>", "le<detnt>", "pouvoir<vbmod><inf>", "un<num>"]


@pytest.mark.parametrize("body", ["/>", "></dictionary>", "><sdefs/></dictionary>"])
def test_a_bidix_with_no_tags_yet_is_extended(store, tmp_path, body):
    _, path = written(store, tmp_path, extend=saved(tmp_path / "en-gl.dix", f"<dictionary{body}"))
    assert path.read_text().count("<sdefs") == 1
    assert translate(path, "lr", "house<n><pl>", validate=False) == ["casa<n><f><pl>"]


@pytest.mark.slow
def test_a_new_pair_keeps_its_articles_and_clitics_with_real_analysers(tmp_path):
    analysers = {
        "gl": "/usr/share/apertium/apertium-pt-gl/gl-pt.automorf.bin",
        "fr": "/usr/share/apertium/apertium-fr-es/fr-es.automorf.bin",
    }
    made, path = written(Store.from_sources(), tmp_path, source="gl", target="fr", analysers=analysers)
    found = translate(path, "lr", "o<det><def><m><sg>", "lle<prn><enc><p3><mf><sg>", "poder<vbmod><inf>")
    assert [own.partition("<")[0] for own in found] == ["le", "lui", "pouvoir"]
    assert "intertropical" not in [word.form for word in made.unknown][:500]


def test_a_feminine_word_is_written_under_its_masculine_lemma(tmp_path):
    listings = {
        "fr ca": ["veuf<n>\tvidu<n>", "veuf<n><f>veuve\tvidu<n><f>vídua"],
        "en ca": ["widower<n>\tvidu<n><m>", "widow<n>\tvidu<n><f>vídua"],
    }
    for languages, entries in listings.items():
        head = f"# Apertium entries\n# languages: {languages}\n# license:\n# credit:\n"
        saved(tmp_path / f"{languages.replace(' ', '-')}.tsv", head + "\t\n".join([*entries, ""]))
    store = Store.from_sources(*tmp_path.glob("*.tsv"))
    rows = infer(store, source="en", target="fr")
    assert {(row.source.form, row.target.form) for row in rows} == {("widow", "veuve"), ("widower", "veuf")}
    _, path = written(store, tmp_path, target="fr")
    assert translate(path, "lr", "widow<n><sg>", "widower<n><sg>") == ["veuf<n><f><sg>", "veuf<n><m><sg>"]
    assert translate(path, "rl", "veuf<n><f><sg>", "veuf<n><m><sg>") == ["widow<n><sg>", "widower<n><sg>"]
