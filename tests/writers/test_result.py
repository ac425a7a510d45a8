"""Verdicts laid over a result, and the result as records and as an rdflib graph."""

from dataclasses import replace

import pandas
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from published import dictionary

from tiad_rdf import Word
from tiad_rdf.model.run import reviewed, unreviewed
from tiad_rdf.model.verdicts import Verdict, pair, verdict_key
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.run_iris import group_names
from tiad_rdf.rdf.runs import turtle
from tiad_rdf.rdf.turtle import parsed
from tiad_rdf.store.inferred import Description

BENCH = Word("bench", "noun", "en")
SCORED = unreviewed(dictionary(()))


def verdict(form, accepted=True, **more):
    return Verdict(*pair(BENCH, Word(form, "noun", "fr")), accepted, "2025-01-01T10:00:00Z", **more)


def by_pair(*verdicts):
    return {verdict.key: verdict for verdict in verdicts}


def bench(result):
    return [(row.target.form, row.confidence) for row in result if row.source == BENCH]


VERDICTS = st.lists(
    st.builds(
        verdict,
        st.sampled_from(["banc", "banque", "établi"]),
        st.booleans(),
        added=st.booleans(),
        preferred_for=st.sampled_from([(), ("en",), ("fr",), ("en", "fr")]),
    )
).map(lambda verdicts: by_pair(*verdicts))


def test_the_preferred_translation_is_first_and_an_added_one_is_certain():
    verdicts = by_pair(verdict("banque", preferred_for=("en",)), verdict("alcôve", added=True))
    assert bench(reviewed(SCORED, verdicts)) == [("banque", 1), ("alcôve", 1), ("banc", 0.9)]


def test_a_preference_holds_in_one_direction():
    assert bench(reviewed(SCORED, by_pair(verdict("banque", preferred_for=("fr",))))) == bench(SCORED)


@given(VERDICTS, VERDICTS)
def test_only_the_latest_verdicts_count(earlier, later):
    result = reviewed(reviewed(SCORED, earlier), later)
    assert result.translations == reviewed(SCORED, later).translations
    assert unreviewed(result).translations == SCORED.translations


@given(VERDICTS)
def test_rdf_keeps_the_verdicts_and_the_scorers_confidences(verdicts):
    result = reviewed(SCORED, verdicts)
    back = Description(ntriples.blocks_of(parsed(turtle(result)))).run()
    assert (back.translations, back.verdicts) == (result.translations, verdicts)
    kept = [row for row in SCORED if verdicts.get(verdict_key(*row.pair), verdict("")).accepted]
    assert list(unreviewed(back)) == kept


def test_a_sense_group_keeps_its_iri_while_it_keeps_its_words():
    banc, banque = (row for row in SCORED if row.source == BENCH)
    (alone,) = group_names([banc._replace(sense=0)]).values()
    assert group_names([banque._replace(sense=0), banc._replace(sense=1)])[BENCH, 1] == alone
    assert alone not in group_names([banc._replace(sense=0), banque._replace(sense=0)]).values()


def test_records_are_flat():
    frame = pandas.DataFrame(SCORED.to_records())
    assert frame.loc[0, ["source", "target", "pos", "confidence"]].tolist() == ["bench", "banc", "noun", 0.9]
    assert frame["pivots"].tolist() == ["banco@es", "banco@es", "banku@eu > banco@es"]


def test_the_graph_is_that_of_the_turtle_file(tmp_path):
    result = dictionary()
    evidence = result.evidence()._replace(analyses={result.translations[0][:2]: ("a<n>", "b<n><f>")})
    result = replace(result, evidence=lambda: evidence)
    result.write(tmp_path / "out.ttl")
    assert set(result.to_graph()) == set(rdflib.Graph().parse(tmp_path / "out.ttl"))
    assert (
        Description(ntriples.blocks_of(parsed(turtle(result)))).run().evidence().analyses == evidence.analyses
    )
