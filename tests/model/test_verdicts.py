"""Verdicts laid over a run whose rows have senses."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from published import dictionary

from tiad_rdf.inference.filters import Filters
from tiad_rdf.model.run import on_sense, reviewed, unreviewed
from tiad_rdf.model.verdicts import Verdict, pair
from tiad_rdf.model.words import Gloss, Sense, Translation, Word, sense_key

AFAL = Word("afal", "noun", "cy")
ZEBRA, APPLE, FRUIT = (
    Sense(AFAL, sense_key(AFAL, "", text), number, (Gloss("en", text),))
    for number, text in enumerate(["zebra", "apple", "fruit"], 1)
)


def french(form, pos="noun"):
    return Word(form, pos, "fr")


def row(sense, form, confidence):
    return on_sense(Translation(AFAL, french(form), confidence), sense)


EMPTY = replace(unreviewed(dictionary(())), translations=())
ROWS = (
    row(ZEBRA, "zèbre", 0.9),
    row(APPLE, "pomme", 0.8),
    row(APPLE, "pommier", 0.4),
    row(FRUIT, "fruit", 0.7),
    row(FRUIT, "pomme", 0.3),
)
RUN = replace(EMPTY, source="cy", target="fr", translations=ROWS, senses=(ZEBRA, APPLE, FRUIT))
REVERSE = replace(EMPTY, source="fr", target="cy", translations=(Translation(french("pomme"), AFAL, 0.5),))


def verdict(form, sense=None, accepted=True, pos="noun", **more):
    key = sense.key if sense else ""
    return Verdict(*pair(AFAL, french(form, pos)), accepted, "2025-01-01T10:00:00Z", sense=key, **more)


def under(*verdicts, run=RUN):
    return reviewed(run, {one.key: one for one in verdicts})


def shown(rows):
    """Return each sense's words in order. A checked one ends in an exclamation mark."""
    senses = {}
    for one in rows:
        words = senses.setdefault(one.source_sense and one.source_sense.gloss, [])
        words.append(f"{one.target.form}!" if one.checked else one.target.form)
    return {gloss: " ".join(words) for gloss, words in senses.items()}


@pytest.mark.parametrize(
    ("verdicts", "changed"),
    [
        ([verdict("pomme")], {"apple": "pomme! pommier", "fruit": "pomme! fruit"}),
        ([verdict("pomme", FRUIT, accepted=False)], {"fruit": "fruit"}),
        ([verdict("pomme", FRUIT, accepted=False, pos="")], {"fruit": "fruit"}),
        (
            [verdict("pomme", accepted=False), verdict("pomme", APPLE)],
            {"apple": "pomme! pommier", "fruit": "fruit"},
        ),
        ([verdict("reinette", APPLE, added=True)], {"apple": "reinette! pomme pommier"}),
        ([verdict("âne")], {"zebra": "âne! zèbre"}),
        ([verdict("âne"), verdict("âne", ZEBRA, accepted=False)], {}),
        ([verdict("baie"), verdict("baie", FRUIT)], {"fruit": "baie! fruit pomme"}),
        ([verdict("poire", APPLE._replace(key="0123456789abcdef"))], {}),
    ],
)
def test_a_verdict_changes_only_its_own_senses(verdicts, changed):
    assert shown(under(*verdicts)) == shown(RUN) | changed


def test_in_reverse_one_sense_can_accept_a_pair_but_not_reject_it():
    rejected = verdict("pomme", FRUIT, accepted=False)
    assert shown(under(rejected, run=REVERSE)) == {None: "afal"}
    assert shown(under(rejected, verdict("pomme", APPLE), run=REVERSE)) == {None: "afal!"}
    added = under(verdict("reinette", APPLE, added=True), run=REVERSE)
    assert [one.source.form for one in added] == ["pomme", "reinette"]


def test_the_view_of_pairs_has_each_once_at_its_best():
    pairs = [(one.target.form, one.confidence) for one in RUN.pairs()]
    assert pairs == [("zèbre", 0.9), ("pomme", 0.8), ("fruit", 0.7), ("pommier", 0.4)]


def test_top_counts_within_a_sense_and_cuts_no_accepted_word():
    result = under(
        verdict("pomme", APPLE), verdict("pommier", APPLE), verdict("fruit", FRUIT, accepted=False)
    )
    kept = Filters(top=1).apply(result.translations, None, result.verdicts)
    assert shown(kept) == {"zebra": "zèbre", "apple": "pomme! pommier!", "fruit": "pomme"}


VERDICTS = st.lists(
    st.builds(
        verdict,
        st.sampled_from(["pomme", "zèbre", "poire"]),
        st.sampled_from([None, ZEBRA, APPLE, FRUIT]),
        st.booleans(),
        added=st.booleans(),
    )
)


@given(VERDICTS)
def test_verdicts_can_be_lifted_and_leave_each_row_once_and_in_order(verdicts):
    result = under(*verdicts)
    assert unreviewed(result).translations == ROWS
    assert len({(one.target, one.sense_key) for one in result}) == len(result)
    order = [(one.sense, not one.checked, -one.confidence) for one in result]
    assert order == sorted(order)
    for one in result:
        held = result.verdict_on(one)
        assert one.checked == (held is not None) and (held is None or held.accepted)
