"""Dictionaries in folders, compressed files and archives, and at URLs."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import zipfile

import pytest
from editions import EN_ES, ES_FR, dix, listing, turtle
from reading import expected, pairs, saved
from scripted import Answer, scripted

import tiad_rdf
from tiad_rdf import Store, TiadError
from tiad_rdf.files import archives, inputs

TABLE = listing(EN_ES, ("en", "es")).encode()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, member in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(member)
            archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


WRAPPINGS = {
    "en-es.tsv.gz": gzip.compress(TABLE),
    "en-es.tsv.bz2": bz2.compress(TABLE),
    "en-es.tsv.xz": lzma.compress(TABLE),
    "a.zip": zipped({"folder/en-es.tsv": TABLE, "README.txt": "a\tb", "__MACOSX/._en-es.tsv": b"\0\5"}),
    "b.ZIP": zipped({"inner.zip": zipped({"en-es.tsv.gz": gzip.compress(TABLE)})}),
    "c.tgz": gzip.compress(tarred({"./en-es.tsv": TABLE})),
    "d.tar.bz2": bz2.compress(tarred({"x/inner.zip": zipped({"en-es.tsv": TABLE})})),
}


@pytest.mark.parametrize("name", WRAPPINGS)
def test_every_wrapping(tmp_path, name):
    assert pairs(saved(tmp_path / name, WRAPPINGS[name])) == expected(EN_ES)


@pytest.mark.parametrize("name", WRAPPINGS)
def test_a_cut_download_is_refused(tmp_path, name):
    with pytest.raises(TiadError, match="cut short or damaged"):
        pairs(saved(tmp_path / name, WRAPPINGS[name][:-30]))


def test_a_tar_cut_between_members_is_refused(tmp_path):
    content = tarred({"en-es.tsv": TABLE, "es-fr.tsv": TABLE})
    with pytest.raises(TiadError, match="cut short"):
        pairs(saved(tmp_path / "a.tar", content[: content.index(b"es-fr.tsv")]))


def test_an_archive_may_hold_several_formats(tmp_path):
    members = {"apertium-eng-spa.eng-spa.dix": dix(EN_ES), "es-fr.ttl": turtle(ES_FR, ("es", "fr"))}
    assert pairs(saved(tmp_path / "a.zip", zipped(members))) == expected(EN_ES) | expected(
        ES_FR, ("es", "fr")
    )


def test_published_pieces_make_one_dictionary(tmp_path):
    lines = turtle(EN_ES, ("en", "es")).splitlines(keepends=True)
    prefixes = [line for line in lines if line.startswith("@")]
    for name, mark in [
        ("LexiconEN", "@en"),
        ("LexiconES", "@es"),
        ("TranslationSetEN-ES", "vartrans:source"),
    ]:
        saved(tmp_path / f"Apertium-en-es_{name}.ttl", "".join(prefixes + [x for x in lines if mark in x]))
    (held,) = Store.from_sources(tmp_path).dictionaries
    assert (held.name, held.sizes) == ("Apertium-en-es", {("en", "es"): len(EN_ES)})


def test_a_broken_link_matters_only_if_it_is_a_dictionary(tmp_path):
    saved(tmp_path / "en-es.tsv", TABLE)
    (tmp_path / "latest.log").symlink_to("gone")
    assert pairs(tmp_path) == expected(EN_ES)
    (tmp_path / "es-fr.tsv.gz").symlink_to("gone")
    with pytest.raises(TiadError, match="no such file"):
        pairs(tmp_path)


def test_member_names_never_reach_the_disk(tmp_path):
    path = saved(tmp_path / "a.tar", tarred({f"{tmp_path}/en-es.tsv": TABLE}))
    assert pairs(path) == expected(EN_ES)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["a.tsv.bz2", "a.zip", "a.tar.bz2"])
def test_expansion_is_limited(tmp_path, monkeypatch, name):
    monkeypatch.setattr(inputs, "FREE_EXPANSION", 1000)
    rows = b"\n" * 2_000_000
    content = {"a.zip": zipped({"a.tsv": rows}), "a.tsv.bz2": bz2.compress(rows)}
    with pytest.raises(TiadError, match="expands to over 300 times"):
        pairs(saved(tmp_path / name, content.get(name) or bz2.compress(tarred({"a.tsv": rows}))))


def test_nesting_is_limited(tmp_path):
    content = zipped({"en-es.tsv": TABLE})
    for _ in range(archives.MAX_NESTING):
        content = zipped({"inner.zip": content})
    with pytest.raises(TiadError, match="nest over 3 deep"):
        pairs(saved(tmp_path / "a.zip", content))


def test_members_are_limited(tmp_path):
    with pytest.raises(TiadError, match="over 10,000 files"):
        pairs(saved(tmp_path / "a.zip", zipped({f"{n}.tsv": "" for n in range(archives.MAX_MEMBERS + 1)})))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en-es.numbers", b"PK", "CSV UTF-8"),
        ("en-es.pdf", b"%PDF", "is a PDF document, which we do not read"),
        ("en-es.words", b"dog", "does not tell its format"),
        ("a.zip", zipped({"README": "words"}), "holds no dictionary"),
        ("en-es.tsv", b"", "no translations found"),
        ("en-es.tsv.gz", TABLE, "damaged"),
    ],
)
def test_refusals_name_the_cause(tmp_path, name, content, message):
    with pytest.raises(TiadError, match=message):
        pairs(saved(tmp_path / name, content))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_of_a_store_is_refused_and_in_a_folder_passed_over(tmp_path, kind):
    table = saved(tmp_path / "folder" / "en-es.tsv", TABLE)
    tiad_rdf.load(table, store=tmp_path / "mine.store")
    archive = shutil.make_archive(tmp_path / "folder" / "backup", kind, tmp_path, "mine.store")
    with pytest.raises(TiadError, match=r"holds a store\. Unpack it"):
        pairs(archive)
    assert pairs(tmp_path / "folder") == pairs(table)


def test_a_url_is_downloaded():
    rdf = Answer(body=turtle(EN_ES, ("en", "es")).encode(), headers={"Content-Type": "text/turtle"})
    with scripted(Answer(body=WRAPPINGS["a.zip"]), rdf) as server:
        assert pairs(f"{server.url}/año 2.zip?download=1") == expected(EN_ES)
        assert pairs(f"{server.url}/dictionary") == expected(EN_ES)


@pytest.mark.parametrize(
    ("answer", "message"),
    [(Answer(404), "answered 404"), (Answer(body=TABLE, headers={"Content-Length": "99999"}), "cut short")],
)
def test_a_failed_download_is_refused_without_its_token(answer, message):
    with scripted(answer) as server, pytest.raises(TiadError, match=message) as refusal:
        pairs(f"{server.url}/en-es.tsv?token=secret")
    assert "secret" not in str(refusal.value)
