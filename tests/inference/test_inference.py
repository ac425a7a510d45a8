import gzip
from itertools import product

import pytest
from contract import QUERIES
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tiad_rdf
from tiad_rdf import Store, TiadError, Word, infer
from tiad_rdf.inference.ranking import prepare
from tiad_rdf.model.normal import normal_form
from tiad_rdf.open_store import snapshot_of
from tiad_rdf.sparql.index import index_of


def listing(folder, name, *rows):
    """Write a six-column listing from rows such as "bench/noun/en banco/noun/es"."""
    path = folder / name
    path.write_text("".join("\t".join(row.replace(" ", "/").split("/")) + "\n" for row in rows))
    return path


def pairs(result):
    return {(row.source.form, row.target.form, row.pos) for row in result}


def scores(result):
    return {(row.source.form, row.target.form, row.pos): row.confidence for row in result}


@pytest.fixture(scope="module")
def small(examples):
    return Store.from_sources(examples)


def test_paths_follow_links_both_ways_through_both_pivots(small):
    rows = {(row.source.form, row.target.form): row for row in infer(small, source="en", target="fr")}
    assert rows["house", "maison"].paths == ((Word("casa", "noun", "ca"),), (Word("casa", "noun", "es"),))
    assert rows["apple", "pomme"].paths == ((Word("poma", "noun", "ca"),),)
    assert rows["spring", "ressort"].confidence > rows["spring", "quai"].confidence
    assert len(rows) == 12


@pytest.mark.parametrize("scorer", ["oneta", "otic"])
def test_scores_are_the_same_in_both_directions(small, scorer):
    forth, back = (
        scores(infer(small, source=a, target=b, scorer=scorer)) for a, b in (("en", "fr"), ("fr", "en"))
    )
    assert forth == {(target, source, pos): value for (source, target, pos), value in back.items()}


def test_a_pivot_limits_candidates_but_not_evidence(small):
    both, spanish = (scores(infer(small, source="en", target="fr", pivots=p)) for p in ([], ["es"]))
    assert ("apple", "pomme", "noun") not in spanish
    assert spanish.items() < both.items()


def test_languages_are_taken_in_any_spelling(small):
    assert pairs(infer(small, source="ENG", target="fra", pivots="spa")) == pairs(
        infer(small, source="en", target="fr", pivots=["es"])
    )


def test_a_direct_dictionary_marks_pairs_and_is_no_evidence(small, examples, tmp_path):
    direct = listing(tmp_path, "en-fr.tsv", "spring/noun/en quai/noun/fr", "bank/noun/en berge/noun/fr")
    both = Store.from_sources(examples, direct)
    result = infer(both, source="en", target="fr")
    assert scores(result) == scores(infer(small, source="en", target="fr"))
    assert [(row.source.form, row.target.form) for row in result if row.known] == [("spring", "quai")]
    new = infer(both, source="en", target="fr", only_new=True)
    assert pairs(result) - pairs(new) == {("spring", "quai", "noun")}


def test_saved_runs_are_no_evidence(store, small):
    assert scores(infer(store, source="en", target="pt")) == scores(infer(small, source="en", target="pt"))
    assert not any(row.known for row in infer(store, source="en", target="fr"))


def test_files_a_store_and_only_the_needed_files_give_equal_scores(store, small, examples):
    needed = Store.from_sources(examples, touching=("en", "fr"))
    assert len(needed.dictionaries) == 4
    results = [
        infer(source, source="en", target="fr", scorer="oneta").translations
        for source in (store, small, needed)
    ]
    assert results[0] == results[1] == results[2]


def test_a_hub_is_left_out_and_reported(tmp_path, caplog):
    files = [
        listing(
            tmp_path,
            f"{end}-es.tsv",
            *(f"w{number}/noun/{end} cosa/noun/es" for number in range(101)),
            f"a/noun/{end} b/noun/es",
        )
        for end in ("en", "fr")
    ]
    assert pairs(infer(Store.from_sources(*files), source="en", target="fr")) == {("a", "a", "noun")}
    assert "'cosa'" in caplog.text
    assert "10,000" in caplog.text


words = st.tuples(st.sampled_from(["a", "b", 'c"é', "../d"]), st.sampled_from(["noun", "verb", ""]))
links = st.sets(st.tuples(words, words), min_size=1, max_size=8)


@settings(max_examples=30)
@given(links, links)
def test_sparql_and_the_index_give_the_candidates_of_a_plain_join(tmp_path_factory, inward, onward):

    folder = tmp_path_factory.mktemp("join")
    for end, rows in (("en", inward), ("fr", onward)):
        lines = ("\t".join([*word, end, *pivot, "es"]) + "\n" for word, pivot in sorted(rows))
        (folder / f"{end}-es.tsv").write_text("".join(lines))
    snapshot = snapshot_of(Store.from_sources(folder))
    whole = snapshot.word_graph
    inward, onward = ({*zip(*map(whole.words, whole.links(end, "es")), strict=True)} for end in ("en", "fr"))
    assume(inward and onward)

    def agree(one, other):
        return one.pos == other.pos or not one.pos or not other.pos

    plain = {
        (source, target)
        for (source, arrival), (target, departure) in product(inward, onward)
        if arrival.form == departure.form and agree(arrival, departure) and agree(source, target)
    }
    task, paths = prepare(snapshot, "en", "fr", whole_graph=False)
    graph = task.graph
    assert set(zip(*map(graph.words, paths.candidates()), strict=True)) == plain
    found = set()
    for name in ("pivot-paths", "untagged-pivot-paths"):  # On the whole graph, as a user would run them.
        for row in index_of(snapshot).engine.query((QUERIES / f"{name}.rq").read_text()):
            found.add(tuple(snapshot.contents.iris.word_at(row[end].value) for end in ("source", "target")))
    assert found == plain
    english, french = graph.span("en"), graph.span("fr")
    joined = (graph.adjacency[english] @ graph.adjacency[:, french]).tocoo()
    indexed = zip(
        graph.words(joined.row + english.start), graph.words(joined.col + french.start), strict=True
    )
    assert {pair for pair in indexed if agree(*pair)} == plain


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "en", "target": "zu"}, "No dictionary holds the language 'zu'"),
        ({"source": "en", "target": "eng"}, "both en"),
        ({"source": "en", "target": "pt", "pivots": ["ca"]}, "Try --pivot es"),
        ({"source": "ca", "target": "pt", "scorer": "oneta"}, "no path from ca to pt"),
        ({"source": "en", "target": "fr", "pivots": ["fr"]}, "pivot cannot be fr"),
        ({"source": "en", "target": "fr", "threshold": float("nan")}, "from 0 to 1"),
        ({"source": "en", "target": "fr", "scorer": "best"}, "ranker, oneta, otic"),
        ({"source": "en", "target": "fr", "name": ".."}, "name"),
    ],
)
def test_a_bad_request_names_its_cause(examples, arguments, message):
    with pytest.raises(TiadError, match=message):
        infer(Store.from_sources(examples, bundled=False), **arguments)


def test_a_submission_has_six_files_that_equal_single_runs(small, tmp_path):
    files = tiad_rdf.submit(small, tmp_path / "new" / "folder")
    assert len(files) == 6
    for path in files:
        source, target = path.stem.removeprefix("trans_").split("-")
        infer(small, source=source, target=target).write(tmp_path / "one.tsv")
        assert path.read_bytes() == (tmp_path / "one.tsv").read_bytes()


def test_the_ranker_is_the_default_unless_an_option_is_oneta_s_alone(cli, small, examples):
    command = "infer", examples, "--from", "en", "--to", "fr"
    assert infer(small, source="en", target="fr").key == "en-fr/ranker"
    assert cli(*command).stdout == cli(*command, "--scorer", "ranker").stdout
    assert (
        cli(*command, "--alpha", 0.3).stdout
        == cli(*command, "--scorer", "oneta").stdout
        != cli(*command).stdout
    )


def test_a_ranked_pair_carries_oneta_s_own_score(small):
    ranked, alone = (
        infer(small, source="en", target="fr", scorer=name, threshold=0) for name in ("ranker", "oneta")
    )
    scores = {row[:2]: row.oneta for row in ranked}
    assert [scores[row[:2]] for row in alone] == pytest.approx([row.confidence for row in alone], abs=1e-4)


def test_an_entrant_is_reminded_to_declare_a_corpus(cli, examples, tmp_path):
    assert "the corpus (bundled)" in cli("submit", examples, "-o", tmp_path).stderr
    assert "the corpus" not in cli("submit", examples, "-o", tmp_path, "--no-corpus").stderr
    assert "Declare" not in cli("submit", examples, "-o", tmp_path, "--scorer", "oneta").stderr
    (tmp_path / "news.jsonl").write_text('{"id": "1", "en": "house", "fr": "maison", "pt": "casa"}\n')
    done = cli("submit", examples, "-o", tmp_path, "--corpus", tmp_path / "news.jsonl")
    assert "Declare in your system description: the corpus (news" in done.stderr


@pytest.fixture(scope="module")
def pivot_dictionaries(real_data):
    wanted = [{end, pivot} for end in ("en", "fr", "pt") for pivot in ("es", "ca")]
    paths = (real_data / "apertium-rdf").glob("*.zip")
    return Store.from_sources(*(path for path in paths if set(path.name.split("-")[1:3]) in wanted))


@pytest.mark.slow
@pytest.mark.parametrize("pivot", ["es", "ca"])
@pytest.mark.parametrize("pair", ["en-fr", "en-pt", "fr-pt"])
def test_otic_gives_the_rows_of_the_tiad_baseline(real_data, pivot_dictionaries, pivot, pair):

    with gzip.open(real_data / "peer-output" / f"otic-{pivot}_{pair}.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    theirs = {tuple(row[:3]): float(row[3]) for row in rows}
    source, target = pair.split("-")
    ours = scores(infer(pivot_dictionaries, source=source, target=target, pivots=[pivot], scorer="otic"))
    cleaned = {normal_form(form) for key in theirs for form in key[:2] if normal_form(form) != form}
    differing = {key for key in {*ours, *theirs} if abs(ours.get(key, -1) - theirs.get(key, -1)) > 1e-4}
    assert {key for key in differing if cleaned.isdisjoint(map(normal_form, key[:2]))} == set()
