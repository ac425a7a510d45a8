import json
import random
import zipfile

import pyoxigraph as ox
import pyshacl
import pytest
import rdflib
from contract import ONTOLOGY, PREFIXES
from hypothesis import given
from hypothesis import strategies as st
from published import BASE, dictionary, public
from rdflib.namespace import SH

from tiad_rdf import TiadError, publish, validate
from tiad_rdf.model.normal import normal_form
from tiad_rdf.publishing.validation import shacl
from tiad_rdf.rdf.iris import short_digest

SHAPES = rdflib.Graph().parse(ONTOLOGY / "shapes.ttl")
RUN = f"{BASE}run/en-fr/oneta"
NODES = {
    "run": RUN,
    "activity": f"{RUN}/activity",
    "setting": f"{RUN}/setting/threshold",
    "translation": f"{RUN}/bench-noun/banc-noun",
    "sense": f"{RUN}/bench-noun/banc-noun/source",
    "target": f"{RUN}/bench-noun/banc-noun/target",
    "group": f"{RUN}/sense/bench-noun/{short_digest(['banc-noun'])}",
    "origin": f"{BASE}translation/en/bench-noun/es/banco-noun",
    "lexicon": f"{BASE}word/en",
    "far": f"{RUN}/seat-noun/banc-noun",
    "step": f"{RUN}/seat-noun/banc-noun/path/{short_digest(['eu/banku-noun', 'es/banco-noun'])}/1",
    "entry": "https://example.com/bénch",
    "form": "https://example.com/form",
    "verdict": f"{BASE}review/en/bench-noun/fr/banc-noun",
    "new": "urn:x:new",
}

# A node, one of its properties, and the values put in place of its own; then the node at fault and its rule.
BREAKS = [
    ("verdict", "tiad:preferredFor", '"bench"', "verdict", "preferred for one or both"),
    ("new", "a", "vartrans:Translation", "new", "relates two"),
    ("sense", "lexinfo3:translationConfidence", "0.5", "sense", "Only a vartrans:Translation"),
    ("new", "a", "ontolex:LexicalSense", "new", "belongs to one entry"),
    ("sense", "ontolex:isSenseOf", "<urn:x:lost>", "translation", "entries of an inferred"),
    ("target", "ontolex:isLexicalizedSenseOf", "<urn:x:lost>", "translation", "lexical concept"),
    ("new", "a", "ontolex:LexicalEntry", "new", "has a form"),
    ("entry", "ontolex:canonicalForm", "", "run", "has a canonical form"),
    ("entry", "ontolex:sense", "", "run", "leads to its senses"),
    ("lexicon", "lime:entry", "", "run", "is in a lexicon"),
    ("group", "rdfs:label", "", "run", "has a label"),
    ("origin", "a", "", "run", "minted under the run's base"),
    ("run", "tiad:sourceSense", "<urn:x:lost>", "run", "senses of the source dictionary"),
    ("translation", "tiad:concept", "<urn:x:lost>", "translation", "one concept as evidence"),
    ("translation", "prov:wasAttributedTo", "<urn:x:lost>", "translation", "model that proposed"),
    ("new", "a", "tiad:Release", "new", "date of issue"),
    ("new", "a", "tiad:Release", "new", "gave its evidence"),
    ("entry", "ontolex:canonicalForm", "<urn:x:a>, <urn:x:b>", "entry", "canonical form"),
    ("entry", "lexinfo:partOfSpeech", '"noun"', "entry", "part of speech"),
    ("form", "ontolex:writtenRep", "", "form", "written representation"),
    ("form", "ontolex:writtenRep", '"bench"', "form", "language tag"),
    ("form", "ontolex:writtenRep", '" "@en', "form", "not blank"),
    ("form", "ontolex:writtenRep", '"banc"@fr', "run", "word of its target language"),
    ("new", "a", "lime:Lexicon", "new", "one language code"),
    ("translation", "vartrans:source", "", "translation", "one source sense"),
    ("translation", "vartrans:target", "<urn:x:lost>", "translation", "one target sense"),
    *(
        ("translation", "lexinfo3:translationConfidence", value, "translation", "one confidence")
        for value in ("", "1.5", "-0.1", "0.1, 0.2", '"0.5"', "5e-1", '"high"^^xsd:decimal')
    ),
    ("new", "a", "tiad:InferredTranslation", "new", "belongs to one run"),
    ("translation", "tiad:sourceForm", '"bench"', "translation", "one source form"),
    ("translation", "tiad:targetForm", '"a"@fr, "b"@fr', "translation", "one target form"),
    ("translation", "tiad:partOfSpeech", '"noun"', "translation", "one part of speech, as an IRI"),
    ("translation", "tiad:rank", "0", "translation", "one rank"),
    ("translation", "tiad:onetaScore", "1.5", "translation", "one ONETA score"),
    ("translation", "tiad:pivot", '"banco"', "translation", "A pivot"),
    ("far", "tiad:path", "<urn:x:lost>", "far", "starts with a step"),
    ("translation", "prov:wasDerivedFrom", '"a comment"', "translation", "Evidence"),
    ("translation", "tiad:known", '"yes"', "translation", "A flag"),
    ("translation", "tiad:verdict", "<urn:x:lost>", "translation", "at most one verdict"),
    ("verdict", "tiad:accepted", "false", "translation", "rejected"),
    ("verdict", "tiad:accepted", "", "verdict", "accepts or rejects"),
    ("verdict", "tiad:word", "<urn:x:a>", "verdict", "two words"),
    ("verdict", "prov:generatedAtTime", '"noon"^^xsd:dateTime', "verdict", "one time"),
    ("run", "a", "tiad:Run", "run", "is a vartrans:TranslationSet"),
    ("run", "tiad:sourceLanguage", '"English"', "run", "one source language"),
    ("run", "tiad:targetLanguage", "", "run", "one target language"),
    ("translation", "a", "vartrans:Translation", "run", "only inferred"),
    ("run", "dct:language", '"en"', "run", "by IRI"),
    ("run", "dct:title", "", "run", "a title"),
    ("run", "dct:license", '"GPL"', "run", "A licence"),
    ("run", "void:entities", "", "run", "number of translations"),
    ("run", "void:entities", "100", "run", "cut short"),
    ("run", "void:triples", "-1", "run", "A count"),
    ("run", "prov:wasGeneratedBy", "", "run", "one activity"),
    ("activity", "tiad:scorer", "", "run", "one scorer"),
    ("activity", "tiad:version", '"1", "2"', "run", "one release"),
    ("activity", "prov:used", "", "run", "that it used"),
    ("setting", "tiad:name", "", "setting", "one name"),
    ("setting", "rdf:value", "", "setting", "one value"),
    ("step", "tiad:through", "", "step", "through one entry"),
    ("step", "tiad:next", "<urn:x:lost>", "step", "leads to"),
    ("new", "a", "dcat:Distribution", "new", "an address"),
]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "en-fr.nt"
    public([]).write(path)
    return list(ox.parse(path=path))


def saved(quads, path):
    ox.serialize(quads, path, ox.RdfFormat.N_TRIPLES)
    return path


def agreed_problems(path):
    """Return each node at fault with its rule, having checked that pySHACL finds just the same."""
    ours = {(problem.node[1:-1], problem.message.split(" Found: ")[0]) for problem in validate(path).problems}
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(path), shacl_graph=SHAPES)
    theirs = {
        (str(report.value(result, SH.focusNode)), str(report.value(result, SH.resultMessage)))
        for result in report.objects(None, SH.result)
    }
    assert ours == theirs
    return ours


@pytest.mark.parametrize("name", ["a.ttl", "a.nt.gz", "a.jsonld", "a.rdf", "A.TSV"])
def test_our_own_output_is_valid(name, tmp_path, cli):
    dictionary().write(tmp_path / name)
    assert cli("validate", tmp_path / name).stdout.endswith("\nValid.\n")


def test_pyshacl_accepts_our_output_and_our_shapes(sound, tmp_path):
    path = saved(sound, tmp_path / "a.nt")
    assert agreed_problems(path) == set()
    assert pyshacl.validate(rdflib.Graph().parse(path), shacl_graph=SHAPES, meta_shacl=True)[0]


@pytest.mark.parametrize("name", ["all.nq", "all.trig", "all.nt"])
def test_an_exported_store_is_valid(name, store, tmp_path):
    store.export(tmp_path / name)
    assert validate(tmp_path / name).problems == ()


@pytest.mark.parametrize(("node", "name", "values", "at_fault", "rule"), BREAKS)
def test_each_break_names_its_node(node, name, values, at_fault, rule, sound, tmp_path):
    graph, start = ox.Store(), f"<{NODES[node]}> {name}"
    graph.extend(sound)
    graph.update(f"DELETE WHERE {{ {start} ?value }}", prefixes=PREFIXES)
    graph.update(f"INSERT DATA {{ {values and f'{start} {values}'} }}", prefixes=PREFIXES)
    found = agreed_problems(saved(graph, tmp_path / "broken.nt"))
    assert any(where == NODES[at_fault] and rule in message for where, message in found), found


def test_the_breaks_cover_every_rule():
    rules = [rule for *_, rule in BREAKS]
    assert [str(text) for text in SHAPES.objects(None, SH.message) if not any(map(text.count, rules))] == []


@pytest.mark.parametrize("seed", range(8))
def test_random_damage_gives_the_findings_of_pyshacl(seed, sound, tmp_path):
    chance = random.Random(seed)
    kept = [quad for quad in sound if chance.random() > 0.05]
    kept += (
        ox.Quad(one.subject, one.predicate, chance.choice(sound).object) for one in chance.sample(sound, 10)
    )
    assert agreed_problems(saved(kept, tmp_path / "damaged.nt"))


def test_subclasses_are_checked_and_blank_nodes_are_named(tmp_path):
    path = tmp_path / "a.ttl"
    path.write_text(
        f"<Term> <{PREFIXES['rdfs']}subClassOf> <{PREFIXES['ontolex']}LexicalEntry> . _:x a <Term> ."
    )
    assert list(map(str, validate(path).problems)) == [f"{path}, _:x: An entry has a form. Found: none."]


def test_a_graph_too_large_for_memory_gives_the_same(sound, tmp_path, monkeypatch):
    path = saved(sound[:-30], tmp_path / "cut.nt")
    expected = validate(path)
    monkeypatch.setattr(shacl, "_MOST_IN_MEMORY", 20)
    assert validate(path) == expected
    assert not expected.valid


def test_a_constraint_that_is_not_checked_is_refused():
    with pytest.raises(NotImplementedError, match="sh:closed"):
        shacl.read_shapes(f"<urn:x:s> a <{SH.NodeShape}> ; <{SH.closed}> true .")


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.ttl", b"", None, "no shape applies"),
        ("a.ttl", b"<urn:x:s> <urn:x:p> <urn:x:o> .", None, "no shape applies"),
        ("a.ttl", b"\n\n<urn:x:s> <urn:x:p> .", 3, "syntax error"),
        ("a.ttl.gz", b"plain", None, "damaged"),
        ("a.tsv", b"\n", None, "no translation"),
        ("a.tsv", b"a\tb\tnoun\t1\ncaf\xe9\tb\tnoun\t1\n", 2, "not UTF-8"),
        ("a.csv", b"a,b,noun,1\nc,d,noun,1\n", None, "separated by commas"),
        ("a.tsv", b"a;b;noun;0,5\n", None, "separated by semicolons"),
        ("a.tsv", b"Source\tTarget\tPOS\tConfidence\n", 1, "a header"),
    ],
)
def test_a_file_that_is_wrong_as_a_whole(name, content, line, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    (problem,) = (problem for problem in validate(tmp_path / name).problems if not problem.warning)
    assert problem.line == line
    assert message in problem.message


@pytest.mark.parametrize(
    ("row", "message", "is_warning"),
    [
        ("a\tb\tnoun", "3 columns", False),
        ("a\tb\tnoun\t1\t", "5 columns", False),
        (" \tb\tnoun\t1", "source word is missing", False),
        ("a\tb\tn\t1", "Write noun.", False),
        ("a\tb\tthing\t1", "not a LexInfo name", False),
        ("a\tb\tnoun\t", "confidence is missing", False),
        *(
            (f"a\tb\tnoun\t{text}", "not a number", False)
            for text in ("0,5", "nan", "inf", "50%", "1_0", "٠")
        ),
        *((f"a\tb\tnoun\t{text}", "not from 0 to 1", False) for text in ("1.01", "-0.1", "1e999")),
        ('"a"\t"b"\t"noun"\t1', "in quotes", False),
        ("null\tnan\tverb\t0.2", "repeats the pair on line 1", False),
        ("a\tb\t\t1", "part of speech is missing", True),
        ("a\tcafe\u0301\tnoun\t1", "NFC", True),
        ('"a"\tb\tnoun\t1', "count as part of it", True),
        ("\t\t\t", "empty", True),
    ],
)
def test_each_bad_row_is_named(row, message, is_warning, tmp_path):
    path = tmp_path / "trans_en-fr.tsv"
    path.write_text(f'null\tnan\tverb\t1e-05\r\n{row}\r\n"x\ty\u2019\tproperNoun\t0', encoding="utf-8")
    report = validate(path)
    (problem,) = report.problems
    assert (problem.line, problem.warning, report.valid) == (2, is_warning, is_warning)
    assert message in problem.message


@given(st.sets(st.text(min_size=1, max_size=6).map(normal_form).filter(bool), max_size=4))
def test_any_words_give_valid_files(tmp_path_factory, forms):
    paths = [tmp_path_factory.getbasetemp() / name for name in ("any.tsv", "any.ttl")]
    for path in paths:
        dictionary(forms).write(path)
    assert validate(*paths).valid


def test_the_command_reports_every_problem(cli, tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text("a\tb\tnoun\t2\nc\td\tNoun\t1\n", encoding="utf-8-sig")
    lines = cli("validate", path, status=1).stdout.splitlines()
    assert "line 1: warning: It starts with a byte-order mark" in lines[0]
    assert lines[1:] == [
        f"{path}, line 1: The confidence 2 is not from 0 to 1.",
        f"{path}, line 2: The part of speech 'Noun' is not a LexInfo name. Write noun.",
        f"Checked {path}: 2 rows.",
        "Not valid: 2 errors, 1 warning.",
    ]
    report = json.loads(cli("validate", path, "--json", status=1).stdout)
    assert (report["valid"], [problem["line"] for problem in report["problems"]]) == (False, [1, 1, 2])


def test_an_archive_and_a_folder(examples, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("README.txt", "Not a table")
        archive.writestr("run/trans_en-fr.tsv", "a\tb\tnoun\t2\n")
    report = validate(tmp_path / "all.zip", examples)
    assert len(report.checked) == 1 + len(list(examples.glob("*.ttl")))
    assert [problem.file for problem in report.problems] == [f"{tmp_path}/all.zip/run/trans_en-fr.tsv"]


def test_a_damaged_release(tmp_path):
    publish(public(), folder=tmp_path)
    (tmp_path / "en-fr-oneta.nt.gz").unlink()
    (tmp_path / "en-fr-oneta.tsv").write_text("a\tb\tnoun\t1\n")
    assert list(map(str, validate(tmp_path).problems)) == [
        f"{tmp_path}/en-fr-oneta.nt.gz: It is in SHA256SUMS, but is missing.",
        f"{tmp_path}/en-fr-oneta.tsv: It differs from its checksum in SHA256SUMS.",
    ]


def test_a_path_with_nothing_to_check(store, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.xlsx").touch()
    for name, message in (("absent", "no such"), ("empty", "holds no file"), ("a.xlsx", "Cannot tell")):
        with pytest.raises(TiadError, match=message):
            validate(tmp_path / name)
    with pytest.raises(TiadError, match="Validate its export"):
        validate(store.path)
