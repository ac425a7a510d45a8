import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from store_views import BANC, BANQUE, BENCH
from worlds import give_verdict

from tiad_rdf import TiadError, Word, infer, load, publish
from tiad_rdf.model.verdicts import Verdict, mark_of, verdict_key
from tiad_rdf.open_store import verdicts_of
from tiad_rdf.store.verdicts import Verdicts, now
from tiad_rdf.web.review.posting import CHOICES


@pytest.fixture
def verdicts(tmp_path):
    return Verdicts(tmp_path / "verdicts.sqlite")


def test_an_edit_is_whole_or_nothing(verdicts):
    preferred = Verdict(BENCH, BANC, True, now(), "R1", True, ("en", "fr"))
    with verdicts.edit() as held:
        held.put(verdict_key(BANC, BENCH), preferred)
    stamp = verdicts.stamp()
    with pytest.raises(KeyError), verdicts.edit() as held:
        held.put(verdict_key(BENCH, BANC), None)
        raise KeyError
    assert (verdicts.all(), verdicts.stamp()) == ({preferred.key: preferred}, stamp)


def test_edits_from_several_threads_lose_nothing_and_each_changes_the_stamp(verdicts):
    def sign(_):
        with verdicts.edit() as held:
            old = held.get(verdict_key(BENCH, BANC)) or Verdict(BENCH, BANC, True, now())
            held.put(verdict_key(BENCH, BANC), old._replace(reviewer=f"{old.reviewer}x"))
        return verdicts.all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sign, range(12)))
    assert verdicts.all()[verdict_key(BENCH, BANC)].reviewer == "x" * 12
    stamp = verdicts.stamp()
    give_verdict(verdicts, BENCH, BANC, "")
    assert verdicts.stamp() != stamp


def test_only_a_later_verdict_from_elsewhere_undoes_a_withdrawal(verdicts):
    give_verdict(verdicts, BENCH, BANC, "rejected")
    (first,) = verdicts.all().values()
    give_verdict(verdicts, BENCH, BANC, "")
    later = first._replace(time="2999-01-01T00:00:00Z")
    for offered, expected in ((first, None), (later, later)):
        with verdicts.edit() as held:
            held.take_in([offered])
            assert held.get(verdict_key(BENCH, BANC)) == expected


def choose(verdicts, other, choice, reviewer="R1"):
    with verdicts.edit() as held:
        held.put(verdict_key(BENCH, other), held.chosen(BENCH, other, choice, reviewer))


@given(st.lists(st.tuples(st.sampled_from([BANC, BANQUE]), st.sampled_from(CHOICES))))
def test_a_word_never_has_two_stars_and_a_rejection_can_be_withdrawn(steps):
    with Verdicts(Path("absent.sqlite")).copy() as held:
        for other, choice in steps:
            held.put(verdict_key(BENCH, other), held.chosen(BENCH, other, choice, "R1"))
            assert len(held.select("WHERE preferred_for != ''")) <= 1
        before = held.get(verdict_key(BENCH, BANC))
        for choice in ("rejected", "") if before is None or before.accepted else ():
            held.put(verdict_key(BENCH, BANC), held.chosen(BENCH, BANC, choice, "R2"))
        assert held.get(verdict_key(BENCH, BANC)) == before


def test_a_verdict_takes_no_more_work_among_thousands():
    def steps(count):
        with Verdicts(Path("absent.sqlite")).copy() as held:
            for number in range(count):
                words = Word(f"w{number}", "noun", "en"), Word(f"m{number}", "noun", "fr")
                held.put(verdict_key(*words), Verdict(*words, True, now()))
            taken = []
            held._run.__self__.set_progress_handler(lambda: taken.append(1), 1)
            held.put(verdict_key(BENCH, BANC), held.chosen(BENCH, BANC, "preferred", ""))
            return len(taken)

    assert steps(2000) < 1.2 * steps(2)


def test_an_accepted_pair_stays_whatever_the_run_and_the_threshold(store):
    choose(verdicts_of(store), BANQUE, "accepted")
    store.add(infer(store, source="en", target="fr", scorer="oneta", threshold=0.99))
    assert (BENCH, BANQUE) in [row[:2] for row in store.result("en-fr").above(1)]


def test_loading_another_reviewers_store_overrules_no_one_in_silence(store, examples, tmp_path, caplog):
    choose(verdicts_of(store), BANC, "preferred")
    choose(verdicts_of(store), rive := Word("rive", "noun", "fr"), "rejected")
    theirs = load(examples, store=tmp_path / "theirs")
    with verdicts_of(theirs).edit() as held:
        for other, star in ((BANQUE, ("en",)), (rive, ())):
            held.put(
                verdict_key(BENCH, other),
                Verdict(BENCH, other, True, "2999-01-01T00:00:00Z", "R2", False, star),
            )

    def marks(merged):
        return {one.second.form: mark_of(one, BENCH) for one in verdicts_of(merged).all().values()}

    assert marks(load(theirs, store=store.path)) == {"banc": "preferred", "rive": "rejected"}
    assert "bench → rive was rejected by R1, but bench → rive was accepted by R2" in caplog.text
    merged = load(theirs, store=store.path, replace=True)
    assert marks(merged) == {"banc": "accepted", "banque": "preferred", "rive": "accepted"}
    choose(verdicts_of(merged), rive, "")
    assert marks(merged)["rive"] == "rejected"


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_lost_verdicts_are_named_and_nothing_is_published(store, tmp_path, damage):
    choose(verdicts_of(store), BANQUE, "rejected")
    damage(store.path / "verdicts.sqlite")
    with pytest.raises(TiadError, match=r"verdicts\.sqlite is (missing|empty)"):
        publish(store.path, folder=tmp_path / "site", license="MIT", base_iri="https://example.org/")


def test_each_sense_has_its_own_verdict_and_star_whatever_the_part_of_speech(verdicts):
    untagged = BANC._replace(pos="")
    with verdicts.edit() as held:
        for other, choice, sense in [
            (BANC, "rejected", ""),
            (untagged, "added", "seat"),
            (BANC, "preferred", "seat"),
            (BANQUE, "preferred", "money"),
        ]:
            held.put(verdict_key(BENCH, other, sense), held.chosen(BENCH, other, choice, "", sense))
        assert not held.holding(BENCH, BANC, "money").accepted
    assert {(one.second, one.sense): mark_of(one, BENCH) for one in verdicts.all().values()} == {
        (BANC, ""): "rejected",
        (BANC, "seat"): "preferred",
        (BANQUE, "money"): "preferred",
    }


def test_withdrawing_ones_own_change_of_mind_leaves_no_verdict(verdicts):
    for choice in ("accepted", "rejected", ""):
        choose(verdicts, BANC, choice)
    assert verdicts.all() == {}


def test_a_file_from_before_senses_is_read_unchanged_and_upgraded_by_an_edit(verdicts):
    words = "first_form, first_pos, first_language, second_form, second_pos, second_language"
    cells = "'bench', 'noun', 'en', 'banc', 'noun', 'fr'"
    with closing(sqlite3.connect(verdicts.path)) as file:
        file.executescript(f"""
            CREATE TABLE verdicts ({words}, accepted, time, reviewer, added DEFAULT 0,
                preferred_for DEFAULT '', PRIMARY KEY ({words}));
            CREATE INDEX by_second ON verdicts (second_form, second_pos, second_language);
            CREATE TABLE edits ({words}, time, PRIMARY KEY ({words}));
            CREATE TABLE overruled ({words}, verdict, PRIMARY KEY ({words}));
            INSERT INTO verdicts VALUES ({cells}, 0, '2025-01-02T00:00:00Z', 'R2', 0, '');
            INSERT INTO overruled VALUES ({cells}, '[true, "2025-01-01T00:00:00Z", "R1", false, "en"]');
            PRAGMA user_version = 2;
        """)
    before = verdicts.path.read_bytes()
    assert list(verdicts.all().values()) == [Verdict(BENCH, BANC, False, "2025-01-02T00:00:00Z", "R2")]
    assert verdicts.path.read_bytes() == before
    choose(verdicts, BANC, "")
    earlier = Verdict(BENCH, BANC, True, "2025-01-01T00:00:00Z", "R1", preferred_for=("en",))
    assert list(verdicts.all().values()) == [earlier]
