from functools import partial
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import give_verdict

from tiad_rdf import Store, TiadError, Translation, Word, infer, submit
from tiad_rdf.inference.filters import Filters
from tiad_rdf.model.run import in_order
from tiad_rdf.model.verdicts import Verdict, verdict_key
from tiad_rdf.open_store import verdicts_of

EN_FR = {"source": "en", "target": "fr"}
TIME = "2026-01-01T00:00:00Z"
oneta = partial(infer, scorer="oneta")


@pytest.fixture(scope="module")
def small(examples):
    return Store.from_sources(examples)


def targets(result, word):
    return [row.target.form for row in result if row.source.form == word]


def verdict(english, french, accepted=True, **more):
    return Verdict(Word(english, "noun", "en"), Word(french, "noun", "fr"), accepted, TIME, **more)


def judge(store, *verdicts):
    with verdicts_of(store).edit() as table:
        for own in verdicts:
            table.put(own.key, own)


def test_filters_drop_rows_and_change_none(small):
    whole = oneta(small, **EN_FR).translations
    cut = oneta(small, **EN_FR, top=2, pos="n.", words=["spring", "sing", "apple"])
    assert [(row.source.form, row.target.form) for row in cut] == [
        ("apple", "pomme"),
        ("spring", "ressort"),
        ("spring", "printemps"),
    ]
    assert set(cut) < set(whole)
    assert (cut.settings["top"], cut.settings["pos"]) == (2, "noun")


def test_the_flags_do_as_the_arguments(cli, examples, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffSpring\r\n\r\n  sing \r\nzebra\r\n".encode())
    flags = "--top", 1, "--pos", "noun,verb", "--words", tmp_path / "words.txt", "--require-path"
    done = cli("infer", examples, "--from", "en", "--to", "fr", "--scorer", "oneta", *flags)
    assert [line.split("\t")[1] for line in done.stdout.splitlines()] == ["chanter", "ressort"]
    assert "1 of the 3 listed words got no translation into fr: 'zebra'" in done.stderr


def test_a_listed_word_takes_another_case_only_if_its_own_is_missing():
    filters = Filters.given(words=["march", "APPLE"])
    assert filters.forms(["march", "March", "apple", "pear"]) == {"march", "apple"}


def test_a_general_part_of_speech_keeps_its_kinds():
    assert "commonNoun" in Filters.given(pos="noun").tags
    assert "noun" not in Filters.given(pos="commonNoun").tags


def test_a_rejected_pair_uses_no_place_and_stays_in_the_saved_run(store):
    rejected = verdict("spring", "ressort", accepted=False)
    judge(store, rejected)
    result = oneta(store, **EN_FR, top=1, name="best")
    assert targets(result, "spring") == ["printemps"]
    store.add(result)
    give_verdict(store, rejected.first, rejected.second, "")
    assert targets(store.result("en-fr/best"), "spring")[0] == "ressort"


def test_a_reviewers_own_pairs_come_first_and_are_filtered_too(store):
    judge(store, verdict("spring", "quai", preferred_for=("en",)), verdict("house", "logis", added=True))
    best = oneta(store, **EN_FR, top=1, require_path=True)
    assert (targets(best, "spring"), targets(best, "house")) == (["quai"], ["logis"])
    assert {row.source.form for row in oneta(store, **EN_FR, words=["bank"])} == {"bank"}


def test_a_preference_holds_in_one_direction_of_a_submission(store, tmp_path):
    judge(store, verdict("bank", "banc", preferred_for=("en",)))
    submit(store, tmp_path / "all")
    infer(store, source="fr", target="en").write(tmp_path / "one.tsv")
    assert (tmp_path / "all" / "trans_fr-en.tsv").read_text() == (tmp_path / "one.tsv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"top": 0}, "1 or more"),
        ({"top": 1.5}, "1 or more"),
        ({"pos": "thing"}, "'thing' is not a part of speech"),
        ({"words": []}, "holds no words"),
        ({"words": "missing.txt"}, "no such file"),
    ],
)
def test_a_bad_filter_names_its_cause(small, arguments, message):
    with pytest.raises(TiadError, match=message):
        oneta(small, **EN_FR, **arguments)


keys = st.tuples(st.sampled_from("ab"), st.sampled_from("wxyz"), st.sampled_from(["noun", "verb"]))


@given(st.dictionaries(keys, st.tuples(st.sampled_from([0.2, 0.5, 1.0]), st.booleans())), st.integers(1, 3))
def test_top_keeps_each_words_first_rows_that_are_not_rejected(drawn, top):
    rows, verdicts = [], {}
    for (source, target, pos), (confidence, rejected) in drawn.items():
        rows.append(Translation(Word(source, pos, "en"), Word(target, pos, "fr"), confidence))
        if rejected:
            verdicts[verdict_key(*rows[-1].pair)] = Verdict(*rows[-1][:2], False, TIME)
    rows.sort(key=in_order)
    by_word = groupby((row for row in rows if verdict_key(*row.pair) not in verdicts), lambda row: row.source)
    kept = Filters(top=top).apply(rows, None, verdicts)
    assert [row for row in kept if verdict_key(*row.pair) not in verdicts] == [
        r for _, own in by_word for r in list(own)[:top]
    ]
