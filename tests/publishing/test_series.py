import json
import os
import shutil
import sys
import tarfile
from contextlib import chdir
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path

import lxml.html
import pytest
from published import AWKWARD, BASE, answers, contents, graph_of, minted, public

from tiad_rdf import TiadError, publish, validate

RUN = f"{BASE}run/en-fr/oneta"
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
        ("1.1 <β>", None, "1.0"),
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


@pytest.mark.parametrize(
    ("name", "options", "successor", "warning"),
    [
        ("ranker", {}, f"{BASE}run/en-fr/ranker/bench-noun/banc-noun", "--name oneta"),
        (
            "oneta",
            {"pages": True},
            f"{BASE}word/en/bench-noun#run/en-fr/oneta/bench-noun/banc-noun",
            "had no pages",
        ),
        (
            "oneta",
            {"base_iri": "https://example.net/"},
            "https://example.net/run/en-fr/oneta/bench-noun/banc-noun",
            "--base-iri",
        ),
    ],
)
def test_an_iri_that_moves_names_its_successor(name, options, successor, warning, tmp_path, caplog):
    publish(public(), folder=tmp_path, release="1")
    publish(public(name=name), folder=tmp_path, previous=tmp_path, **options)
    assert deprecated(tmp_path)[f"{RUN}/bench-noun/banc-noun"] == (f"{VERSION}1", successor)
    assert "https://example.com/bénch" not in deprecated(tmp_path)
    assert warning in caplog.text


def test_a_release_from_before_there_were_series_is_followed(tmp_path):
    with tarfile.open(Path(__file__).parent / "fixtures" / "release-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    before = live(tmp_path)
    publish(public(["kept"]), folder=tmp_path, previous=tmp_path, release="2")
    gone = deprecated(tmp_path)
    assert set(gone) == before - live(tmp_path)
    assert {f"{RUN}/old-noun/old-noun", f"{RUN}/sense/bench-noun/1"} <= gone.keys()
    assert f"{RUN}/kept-noun/kept-noun" in before - gone.keys()
    assert validate(tmp_path).problems == ()


def test_a_sense_group_keeps_its_iri_only_while_it_keeps_its_words(tmp_path):
    def groups(**senses):
        run = public(list(senses))
        bench = run.translations[0].source._replace(form="bench")
        rows = [
            row._replace(source=bench, sense=senses[row.target.form])
            for row in run
            if row.target.form in senses
        ]
        publish(replace(run, translations=tuple(rows), verdicts={}), folder=tmp_path)
        query = """SELECT ?text ?group { ?t vartrans:target ?sense .
            ?sense ontolex:isLexicalizedSenseOf ?group ;
            ontolex:isSenseOf/ontolex:lexicalForm/ontolex:writtenRep ?text }"""
        return dict(answers(graph_of(tmp_path / "en-fr-oneta.nt.gz"), query))

    first, second = groups(solde=0, bilan=1), groups(bilan=0, solde=1, reste=1)
    assert first["bilan"] == second["bilan"]
    assert first["solde"] not in second.values()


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
