import json
import os
import shutil
import sys
from contextlib import chdir
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

import lxml.html
import pytest
from fixture_archives import unpack
from published import AWKWARD, BASE, answers, contents, glossed, graph_of, minted, public

from tiad_rdf import TiadError, infer, load, publish, validate
from tiad_rdf.model.run import reviewed, unreviewed
from tiad_rdf.model.verdicts import Verdict, pair

RUN = f"{BASE}run/en-fr/main"
BANC = "word/en/bench-noun#run/en-fr/main/bench-noun/banc-noun"
FIXTURES = Path(__file__).parent / "fixtures"
VERSION = f"{BASE}void.ttl#version-"

CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.link")


def live(folder):
    return minted(*folder.glob("*.nt.gz")) | {iri for iri in minted(folder / "void.ttl") if "#" in iri}


def deprecated(folder):
    query = """SELECT ?iri ?last ?new { ?iri owl:deprecated true ; dct:isPartOf ?last
        OPTIONAL { ?iri dct:isReplacedBy ?new } }"""
    return {iri: tuple(rest) for iri, *rest in answers(graph_of(*folder.glob("deprecated.ttl")), query)}


@pytest.mark.parametrize("pages", [False, True])
def test_every_iri_that_is_gone_stays_deprecated_until_it_returns(pages, tmp_path):
    ever = set()
    runs = [
        [public(["one", "back", *AWKWARD]), public(target="pt")],
        [public(["two"])],
        [public(["three"])],
        [public(["back"])],
    ]
    for number, own in enumerate(runs, 1):
        folder, previous = tmp_path / str(number), tmp_path / str(number - 1) if number > 1 else None
        publish(
            *own, folder=folder, release=str(number), previous=previous, pages=pages if number == 1 else None
        )
        assert set(deprecated(folder)) == ever - live(folder)
        ever |= live(folder)
    last = {
        iri.rpartition("/")[2]: version
        for iri, (version, _) in deprecated(folder).items()
        if "#run/en-fr" in iri or RUN in iri
    }
    assert [last.get(f"{word}-noun") for word in ("one", "two", "three", "back")] == [
        *(f"{VERSION}{number}" for number in (1, 2, 3)),
        None,
    ]
    assert validate(folder).problems == ()


def test_versions_are_stated_in_dcat_and_on_the_page(tmp_path, cli):
    site = tmp_path / "site"
    publish(public(["old"]), folder=site, release="1.0", issued=date(2025, 1, 2))
    publish(public(["old"]), folder=site, release="1.1 <β>", previous=site)
    replace(public(["new"]), base_iri="http://localhost:8000/").write(tmp_path / "new.ttl")
    cli(
        "publish",
        tmp_path / "new.ttl",
        "-o",
        site,
        "--release",
        "2",
        "--issued",
        "2026-03-31",
        "--previous",
        site,
    )
    query = """SELECT ?version ?issued ?before { ?series dcat:hasVersion ?node . ?node dcat:version ?version
        OPTIONAL { ?node dct:issued ?issued }
        OPTIONAL { ?node dcat:previousVersion/dcat:version ?before } }"""
    assert answers(graph_of(site / "void.ttl"), query) == [
        ("1.0", "2025-01-02", None),
        ("1.1 <β>", date.today().isoformat(), "1.0"),
        ("2", "2026-03-31", "1.1 <β>"),
    ]
    stamp = f"SELECT ?version ?issued {{ <{RUN}> dcat:version ?version ; dct:issued ?issued }}"
    assert answers(graph_of(site / "en-fr-oneta.nt.gz"), stamp) == [("2", "2026-03-31")]
    page = lxml.html.parse(site / "index.html").getroot()
    assert page.findtext(".//h2") == "Changes since release 1.1 <β>"
    assert "1 pair added and 1 removed" in page.text_content()
    assert all((site / link).is_file() for link in page.xpath("//a/@href") if ":" not in link)
    (changes,) = json.loads((site / "changes.json").read_bytes())["dictionaries"]
    assert [row["source"] for row in (*changes["added"], *changes["removed"])] == ["new", "old"]


def test_the_same_inputs_give_the_same_bytes_in_place_or_beside(tmp_path):
    publish(public(), folder=tmp_path / "first", pages=True)
    shutil.copytree(tmp_path / "first", tmp_path / "copy")
    for folder, previous in (("second", "first"), ("copy", "copy")):
        publish(public(["new"]), folder=tmp_path / folder, previous=tmp_path / previous, release="2")
    assert contents(tmp_path / "second") == contents(tmp_path / "copy")


def test_neither_the_scorer_nor_the_pages_are_in_the_iris_of_a_new_series(tmp_path):
    publish(public(), folder=tmp_path / "plain", release="1")
    publish(replace(public(), name="otic", scorer="otic"), folder=tmp_path / "pages", release="1", pages=True)
    assert live(tmp_path / "plain") == live(tmp_path / "pages")
    assert BASE + BANC in live(tmp_path / "plain")


@pytest.mark.parametrize("runs", [["ranker"], ["mine"], ["oneta", "otic"], ["oneta", "main"]])
def test_a_run_keeps_its_iris_under_another_name_and_beside_others(runs, tmp_path):
    publish(public(), folder=tmp_path, release="1")
    publish(*(replace(public(), name=name, scorer=name) for name in runs), folder=tmp_path, pages=True)
    assert not deprecated(tmp_path)
    assert BASE + BANC in minted(tmp_path / f"en-fr-{runs[0]}.nt.gz")


def test_an_iri_under_another_base_names_its_successor(tmp_path, caplog):
    publish(public(), folder=tmp_path, release="1")
    publish(public(), folder=tmp_path, base_iri="https://example.net/")
    assert deprecated(tmp_path)[BASE + BANC] == (f"{VERSION}1", f"https://example.net/{BANC}")
    assert "https://example.com/bénch" not in deprecated(tmp_path)
    assert "--base-iri" in caplog.text


def test_a_release_from_before_there_were_series_is_followed(tmp_path):
    unpack(FIXTURES / "release-1.tar.xz", tmp_path)
    before, run = live(tmp_path), f"{BASE}run/en-fr/oneta"
    publish(public(["kept"]), folder=tmp_path, previous=tmp_path, release="2")
    gone = deprecated(tmp_path)
    assert set(gone) == before - live(tmp_path)
    assert f"{run}/old-noun/old-noun" in gone
    assert {f"{run}/kept-noun/kept-noun", f"{run}/sense/bench-noun/1"} <= before - gone.keys()
    assert validate(tmp_path).problems == ()


def test_a_glossed_series_from_before_rows_had_senses_keeps_its_iris(examples, tmp_path):
    site = tmp_path / "site"
    unpack(FIXTURES / "release-2.tar.xz", site)
    assert validate(site).problems == ()
    assert len(load(site / "cy-fr-ranker.nt.gz", store=tmp_path / "copy").result("cy-fr")) == 13
    translations = "SELECT ?from ?to ?iri { ?iri tiad:sourceForm ?from ; tiad:targetForm ?to }"
    before = answers(graph_of(site / "cy-fr-ranker.nt.gz"), translations)

    store = load(FIXTURES / "cy-en.tsv", examples, store=tmp_path / "store", license="MIT")
    with_senses = infer(store, source="cy", target="fr", threshold=0)
    publish(with_senses, folder=site, license="MIT", release="2", pages=True)
    after = answers(graph_of(site / "cy-fr-ranker.nt.gz"), translations)
    still_inferred = {(source, target) for source, target, _ in after}
    kept = [(source, target, iri) for source, target, iri in before if (source, target) in still_inferred]
    assert len(kept) > 6 and set(kept) <= set(after)
    assert len({iri for _, _, iri in after}) == len(with_senses) > len(still_inferred)
    apple = f"{BASE}word/cy/afal-noun/sense/{with_senses.senses[0].key}"
    assert deprecated(site)[f"{BASE}run/cy-fr/ranker/afal-noun/pomme-noun/source"] == (f"{VERSION}1", apple)

    second = minted(site / "cy-fr-ranker.nt.gz")
    turned = tuple(row._replace(confidence=round(1 - row.confidence, 6)) for row in with_senses)
    publish(replace(with_senses, translations=turned), folder=site, license="MIT", release="3")
    assert answers(graph_of(site / "cy-fr-ranker.nt.gz"), translations) == after
    assert minted(site / "cy-fr-ranker.nt.gz") == second


def groups_published(folder, **numbers):
    """Publish `bench` with some translations in numbered groups, and return the IRI of each one's group."""
    run = public(list(numbers))
    bench = run.translations[0].source._replace(form="bench")
    rows = [
        row._replace(source=bench, sense=numbers[row.target.form])
        for row in run
        if row.target.form in numbers
    ]
    publish(replace(run, translations=tuple(rows), verdicts={}, overruled=()), folder=folder)
    query = """SELECT ?text ?group { ?t tiad:targetForm ?text ;
        vartrans:target/ontolex:isLexicalizedSenseOf ?group }"""
    return dict(answers(graph_of(folder / "en-fr-oneta.nt.gz"), query))


def test_a_group_keeps_its_iri_while_it_keeps_most_of_its_words(tmp_path):
    first = groups_published(tmp_path, solde=0, bilan=1)
    second = groups_published(tmp_path, bilan=0, solde=1, reste=1, compte=1, balance=2)
    assert (second["bilan"], second["solde"]) == (first["bilan"], first["solde"])
    third = groups_published(tmp_path, solde=0, reste=1, compte=1)
    assert third["reste"] == first["solde"] != third["solde"]


@pytest.mark.parametrize("is_same_series", [False, True])
def test_rejecting_a_translation_changes_the_iri_of_no_sense_and_no_group(is_same_series, tmp_path):
    grouped = unreviewed(public([]))
    grouped = replace(grouped, translations=tuple(row._replace(sense=0) for row in grouped))
    for run in (grouped, glossed()):
        rejected = run.translations[1]
        verdict = Verdict(*pair(*rejected.pair), False, "2025-01-01T10:00:00Z", sense=rejected.sense_key)
        first = tmp_path / run.source
        second = first if is_same_series else tmp_path / f"{run.source}-again"
        publish(run, folder=first, release="1")
        before = {iri for iri in live(first) if "sense/" in iri}
        publish(reviewed(run, {verdict.key: verdict}), folder=second, release="2")
        assert {iri for iri in live(second) if "sense/" in iri} == before != set()


def test_a_change_to_one_sense_of_a_pair_is_a_new_release(tmp_path):
    run = glossed()
    publish(run, folder=tmp_path)
    publish(replace(run, translations=run.translations[:-1]), folder=tmp_path)
    (changes,) = json.loads((tmp_path / "changes.json").read_bytes())["dictionaries"]
    assert not changes["removed"]
    assert [(sense["gloss"], sense["old"], sense["new"]) for sense in changes["senses"]] == [
        ("bench (of judges)", "tribunal; banc", "tribunal")
    ]
    assert any(iri.endswith(f"/banc-noun/{run.senses[2].key}") for iri in deprecated(tmp_path))


def test_mistakes_leave_the_earlier_release_as_it_is(tmp_path):
    site = tmp_path / "site"
    publish(public(), folder=site, release="1", issued="2026-01-02")
    shutil.copytree(site, tmp_path / "cut")
    (tmp_path / "cut" / "en-fr-oneta.nt.gz").unlink()
    before = contents(site)
    for options, message in [
        ({"release": "1"}, "already has a release 1"),
        ({"release": " "}, "name is empty"),
        ({"issued": "2026-01-01"}, "is before 2026-01-02"),
        ({"issued": "31/03/2026"}, "is not a date"),
        ({"previous": tmp_path}, "is not a release"),
        ({"previous": tmp_path / "cut"}, "en-fr-oneta.nt.gz is missing"),
    ]:
        with pytest.raises(TiadError, match=message):
            publish(public(["new"]), folder=site, **{"previous": site, **options})
    assert contents(site) == before


def test_a_series_goes_on_in_its_folder_with_its_base_and_pages(tmp_path):
    publish(public(["old"]), folder=tmp_path, release="1", pages=True)
    private = replace(public(["new"]), base_iri="http://localhost:8000/")
    publish(private, folder=tmp_path, release="2")
    assert deprecated(tmp_path) and (tmp_path / "word/en/new-noun/index.html").exists()
    before = contents(tmp_path)
    publish(private, folder=tmp_path, release="2")
    assert contents(tmp_path) == before
    with pytest.raises(TiadError, match="holds releases that"):
        publish(public(), folder=tmp_path / "other")
        publish(private, folder=tmp_path, previous=tmp_path / "other")
    publish(public(), folder=tmp_path, replace=True)
    assert not (tmp_path / "deprecated.ttl").exists()


@pytest.mark.slow
@pytest.mark.parametrize("is_inside", [False, True])
def test_a_killed_publish_leaves_a_whole_release_and_a_retry_finishes(tmp_path, is_inside):
    """A folder that the user stands in cannot be swapped, so there only the retry makes it whole."""
    publish(public(["old"]), folder=tmp_path / "first", release="1", pages=True)
    (tmp_path / "first" / "CNAME").write_text("mine")
    publish(public(["new"]), folder=shutil.copytree(tmp_path / "first", tmp_path / "second"), release="2")
    old, new = contents(tmp_path / "first"), contents(tmp_path / "second")
    for point in count(0, 5):
        site = shutil.copytree(tmp_path / "first", tmp_path / str(point) / "site")
        with chdir(site if is_inside else tmp_path):
            if not (child := os.fork()):
                steps = count()
                sys.addaudithook(
                    lambda name, _, steps=steps, point=point: (
                        name in CHANGES and next(steps) == point and os._exit(9)
                    )
                )
                publish(public(["new"]), folder=site, release="2")
                os._exit(0)
            status = os.waitpid(child, 0)[1]
            assert is_inside or contents(site) in (old, new)
            publish(public(["new"]), folder=site, release="2")
        assert contents(site) == new and [*site.parent.iterdir()] == [site]
        if not status:
            break
    assert point > 10
