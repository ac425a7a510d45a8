from concurrent.futures import ThreadPoolExecutor

import pytest
from store_views import BANC, BANQUE, BENCH

from tiad_rdf.model.verdicts import Verdict
from tiad_rdf.store.verdicts import Verdicts, now


@pytest.fixture
def verdicts(tmp_path):
    return Verdicts(tmp_path / "verdicts.sqlite")


def test_an_edit_is_whole_or_nothing(verdicts):
    preferred = Verdict(BENCH, BANC, True, now(), "R1", True, ("en", "fr"))
    with verdicts.edit() as held:
        held[BANC, BENCH] = preferred
    stamp = verdicts.stamp()
    with pytest.raises(KeyError), verdicts.edit() as held:
        del held[BENCH, BANC]
        del held[BENCH, BANQUE]
    with verdicts.edit() as held:
        assert held.of_word(BANC) == held.of_word(BENCH) == list(held.values()) == [preferred]
    assert (verdicts.all(), verdicts.stamp()) == ({(BENCH, BANC): preferred}, stamp)


def test_edits_from_several_threads_lose_nothing_and_each_changes_the_stamp(verdicts):
    def sign(_):
        with verdicts.edit() as held:
            old = held.get((BENCH, BANC), Verdict(BENCH, BANC, True, now()))
            held[BENCH, BANC] = old._replace(reviewer=f"{old.reviewer}x")
        return verdicts.all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sign, range(12)))
    assert verdicts.all()[BENCH, BANC].reviewer == "x" * 12
    stamp = verdicts.stamp()
    verdicts.withdraw(BENCH, BANC)
    assert verdicts.stamp() != stamp


def test_only_a_later_verdict_from_elsewhere_undoes_a_withdrawal(verdicts):
    verdicts.record(BENCH, BANC, accepted=False)
    (given,) = verdicts.all().values()
    verdicts.withdraw(BENCH, BANC)
    later = given._replace(time="2999-01-01T00:00:00Z")
    assert (verdicts.all([given]), verdicts.all([later]), verdicts.all()) == ({}, {(BENCH, BANC): later}, {})
