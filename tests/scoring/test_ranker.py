import logging
import os
import shutil
from itertools import pairwise

import numpy as np
import pytest
from worlds import give_verdict, make_world, write_rows

from tiad_rdf import Ranker, Store, Task, TiadError, Word, WordGraph, evaluate, infer, load
from tiad_rdf.model.verdicts import Verdict, verdict_key
from tiad_rdf.open_store import verdicts_of
from tiad_rdf.scoring.ranker import scorer as ranker_scorer

WORLD = make_world()
TRUTH = WORLD.truth("en", "fr")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    return load(WORLD.write(folder / "dictionaries"), store=folder / "store")


def rank(store, source="en", target="fr", *, threshold=None, pivots=(), **settings):
    scorer = Ranker(**settings)
    return infer(store, source=source, target=target, scorer=scorer, threshold=threshold, pivots=pivots)


def confidences(result):
    return {frozenset((row.source, row.target)): row.confidence for row in result}


def test_it_beats_the_one_pivot_scorers(world):
    ranked = evaluate(rank(world), TRUTH)
    for scorer in ("oneta", "otic"):
        rival = evaluate(infer(world, source="en", target="fr", scorer=scorer), TRUTH)
        assert ranked.f1 > max(point.f1 for point in rival.curve) + 0.03
        assert ranked.recall > rival.recall


def test_direction_and_order_of_loading_change_nothing(world, tmp_path):
    files = sorted(WORLD.write(tmp_path).iterdir(), reverse=True)
    backwards = rank(Store.from_sources(*files), "fr", "en", threshold=0)
    assert confidences(backwards) == confidences(rank(world, threshold=0))


def test_a_direct_dictionary_changes_no_score(world, tmp_path):
    direct = [(Word(a, pos, "en"), Word(b, pos, "fr")) for a, b, pos in TRUTH[::2]]
    direct += [(Word(f"{a.form}s", a.pos, "en"), b) for a, b in direct[:50]]
    result = rank(Store.from_sources(WORLD.write(tmp_path, en_fr=direct)), threshold=0)
    assert confidences(result) == confidences(rank(world, threshold=0))
    assert any(row.known for row in result)


def test_a_small_edit_changes_few_pairs(world, tmp_path):
    rows = WORLD.dictionaries["en-es"]
    edited = [(rows[0][0], rows[1][1]), (rows[1][0], rows[0][1]), *rows[2:]]
    before, after = rank(world), rank(Store.from_sources(WORLD.write(tmp_path, en_es=edited)))
    assert confidences(before) != confidences(after)
    assert len(confidences(before).keys() ^ confidences(after).keys()) <= 6


def test_long_paths_follow_real_links(world):
    links = {frozenset(pair) for pairs in WORLD.dictionaries.values() for pair in pairs}
    far = [row for row in rank(world) if row.paths and len(row.paths[0]) > 1]
    assert len(far) > 10
    for row in far:
        for path in row.paths:
            assert all(frozenset(step) in links for step in pairwise((row.source, *path, row.target)))


def test_pivots_limit_candidates_and_not_evidence(world):
    limited, every = rank(world, pivots=["es"]), confidences(rank(world))
    assert confidences(limited).items() < every.items()
    assert all(row.paths for row in limited)
    assert {word.language for row in limited for path in row.paths for word in path} <= {"es", "en", "fr"}


def test_naming_every_pivot_still_asks_for_a_path(world):
    assert not all(row.paths for row in rank(world, threshold=0))
    assert all(row.paths for row in rank(world, threshold=0, pivots=["ca", "eo", "es", "it", "ro"]))


def test_languages_that_share_no_pivot(world):
    scores = evaluate(rank(world, "en", "ro"), WORLD.truth("en", "ro"))
    assert scores.recall_at(0.8) > 0.2
    assert scores.f1 > max(point.f1 for point in scores.curve) - 0.03 > 0.35


def test_the_store_keeps_the_work_and_survives_a_damaged_cache(world, tmp_path, monkeypatch):
    expected = confidences(rank(world))
    with monkeypatch.context() as patch:
        patch.setattr(ranker_scorer, "tabulate", None)
        assert confidences(rank(Store.open(world.path))) == expected
    copy = shutil.copytree(world.path, tmp_path / "store")
    for file in copy.glob("cache/*.npz"):
        file.write_bytes(file.read_bytes()[:200])
    assert confidences(rank(Store.open(copy))) == expected


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write_rows(tmp_path_factory.mktemp("gold") / "en-es.tsv", WORLD.truth("en", "es"))


@pytest.mark.slow
def test_gold_of_another_pair_makes_the_precision_hold(tmp_path):
    large = make_world(1500)  # A few hundred rows would measure precision too roughly.
    store = load(large.write(tmp_path / "dictionaries"), store=tmp_path / "store")
    gold = write_rows(tmp_path / "en-es.tsv", large.truth("en", "es"))
    for precision in (0.85, 0.95):
        result = rank(store, train_gold=gold, precision=precision)
        assert evaluate(result, large.truth("en", "fr")).precision == pytest.approx(precision, abs=0.03)
        assert result.settings["train_gold"] == "en-es.tsv"


def test_gold_may_be_reversed_or_lack_parts_of_speech(world, gold, tmp_path):
    plain = write_rows(tmp_path / "es-en.tsv", ((b, a) for a, b, _ in WORLD.truth("en", "es")))
    assert confidences(rank(world, train_gold=plain)) == confidences(rank(world, train_gold=gold))


def test_files_may_be_given_by_a_generator(world, gold):
    assert confidences(rank(world, train_gold=iter([gold]))) == confidences(rank(world, train_gold=gold))


def test_verdicts_teach_it(world, tmp_path):
    reviewed = Store.open(shutil.copytree(world.path, tmp_path / "store"))
    before = rank(world, threshold=0)
    with pytest.raises(TiadError, match="no verdicts"):
        Ranker(train_gold=reviewed.path)
    for row in [row for row in before if 0.4 < row.confidence < 0.9][:30]:
        give_verdict(reviewed, row.source, row.target, "rejected")
    assert 0 < len(rank(world, train_gold=reviewed.path)) < len(rank(world))


@pytest.mark.slow
def test_added_and_preferred_translations_teach_it(world, tmp_path):
    before = rank(world, threshold=0)
    runners_up = [b for a, b in pairwise(before) if a.source == b.source and a.confidence > b.confidence][:60]

    def taught(name, rows, **marks):
        store = Store.open(shutil.copytree(world.path, tmp_path / name))
        with verdicts_of(store).edit() as held:
            for row in rows:
                held.put(verdict_key(*row[:2]), Verdict(*row[:2], True, "2026-01-01T00:00:00Z", **marks))
        return confidences(rank(world, threshold=0, train_gold=store.path))

    accepted, preferred = (
        taught("accepted", runners_up),
        taught("preferred", runners_up, preferred_for=("en",)),
    )
    winners = {row.source: row for row in reversed(before.translations)}

    def lead(found):
        return sum(found[frozenset(winners[r.source][:2])] - found[frozenset(r[:2])] for r in runners_up)

    assert lead(preferred) < lead(accepted)
    pairs = [(Word(a, pos, "en"), Word(b, pos, "fr")) for a, b, pos in TRUTH]
    missing = [pair for pair in pairs if frozenset(pair) not in confidences(before)]
    assert sum(taught("added", missing, added=True).values()) > sum(confidences(before).values()) + 1


def test_a_changed_corpus_gives_new_scores_though_its_size_and_time_are_kept(world, tmp_path):
    corpus = WORLD.write_corpus(tmp_path / "text.jsonl", ("en", "fr"))
    before, stamp = confidences(rank(world, corpus=corpus)), corpus.stat()
    corpus.write_text(corpus.read_text().replace("eau ", "eux "))
    os.utime(corpus, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert corpus.stat().st_size == stamp.st_size
    assert confidences(rank(world, corpus=corpus)) != before


def test_a_corpus_helps(world, tmp_path):
    corpus = WORLD.write_corpus(tmp_path / "text.jsonl", ("en", "fr"))
    with_corpus, without = (evaluate(rank(world, threshold=0, corpus=own), TRUTH) for own in (corpus, ()))
    assert with_corpus.average_precision > without.average_precision + 0.02


def test_gold_may_be_of_a_pair_that_the_corpus_lacks(world, gold, tmp_path):
    corpus = WORLD.write_corpus(tmp_path / "text.jsonl", ("en", "fr", "ca"))
    both, alone = (evaluate(rank(world, train_gold=gold, corpus=own), TRUTH) for own in (corpus, ()))
    assert both.f1 > alone.f1


def test_mistakes_name_their_cause(world, tmp_path):
    with pytest.raises(TiadError, match="no text in fr"):
        rank(world, corpus=WORLD.write_corpus(tmp_path / "text.jsonl", ("en", "es")))
    with pytest.raises(TiadError, match="holds de"):
        rank(world, train_gold=write_rows(tmp_path / "en-de.tsv", [("cat", "Katze", "noun")]))
    with pytest.raises(TiadError, match="language"):
        Ranker(train_gold=write_rows(tmp_path / "trusted.tsv", [("cat", "Katze", "noun")]))
    with pytest.raises(TiadError, match="Ask for less"):
        rank(world, precision=1)
    with pytest.raises(TiadError, match=r"such as 0\.9"):
        Ranker(precision=95)


def test_gold_of_the_pair_itself_is_flagged(world, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        rank(world, train_gold=write_rows(tmp_path / "en-fr.tsv", TRUTH))
    assert "flatter" in caplog.text


@pytest.mark.slow
def test_two_dictionaries_are_enough(tmp_path):
    write_rows(tmp_path / "en-es.tsv", [("house", "casa", "noun"), ("dog", "perro", "noun")])
    french = [("casa", "logis", "noun"), ("casa", "maison", "noun"), ("perro", "chien", "noun")]
    write_rows(tmp_path / "es-fr.tsv", french)
    found = [(row.source.form, row.target.form) for row in rank(Store.from_sources(tmp_path))]
    assert found[:2] == [("dog", "chien"), ("house", "maison")]


def test_languages_with_no_candidate(tmp_path):
    write_rows(tmp_path / "en-es.tsv", [("house", "casa", "noun")])
    write_rows(tmp_path / "es-fr.tsv", [("correr", "courir", "verb")])
    assert not rank(Store.from_sources(tmp_path), threshold=0)


@pytest.mark.slow
def test_a_hub_adds_no_flood_of_candidates():
    hub = Word("cosa", "noun", "es")
    spokes = [
        (Word(f"{language}{n}", "noun", language), hub) for language in ("en", "fr") for n in range(3000)
    ]
    graph = WordGraph.from_pairs([*spokes, *(pair for own in WORLD.dictionaries.values() for pair in own)])
    none = np.empty(0, np.int32)
    scores = Ranker().score(Task(graph, "en", "fr", ("ca", "eo", "es", "it", "ro"), none, none))
    assert 300 < len(scores.sources) < 40_000


def test_a_pivot_with_many_translations_on_one_side_is_no_hub(tmp_path):
    def confidence(size):
        write_rows(
            tmp_path / "en-es.tsv", [(f"thing{n}", "noun", "en", "cosa", "noun", "es") for n in range(size)]
        )
        write_rows(tmp_path / "es-fr.tsv", [("cosa", "chose", "noun")])
        return max(row.confidence for row in rank(Store.from_sources(tmp_path), threshold=0))

    assert confidence(101) == pytest.approx(confidence(100), rel=0.05)


def test_only_the_dictionaries_that_gave_evidence_are_credited(tmp_path):
    WORLD.write(tmp_path)
    write_rows(tmp_path / "fi-sv.tsv", [("kissa", "katt", "noun")])
    write_rows(tmp_path / "it-mt.tsv", [("gattino", "qattus", "noun")])
    credited = {used.name for used in rank(Store.from_sources(tmp_path)).inputs}
    assert "en-es" in credited and not credited & {"fi-sv", "it-mt"}
