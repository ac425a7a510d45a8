"""Reading aligned corpora, counting them, and saving the counts."""

import gzip
import json
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf import TiadError, fit_topics
from tiad_rdf.model.tokens import tokenise
from tiad_rdf.topics import counts
from tiad_rdf.topics.corpora import find_corpora
from tiad_rdf.topics.documents import Topic

ENGLISH = ["Cats sleep, and a cat purrs.", "", "Cold water"]
FRENCH = ["Les chats dorment.", "Seul", "L’eau"]
COUNTED = {
    "en": [{"cat": 2, "sleep": 1, "and": 1, "a": 1, "purr": 1}, {}, {"cold": 1, "water": 1}],
    "fr": [{"le": 1, "chat": 1, "dormir": 1}, {"seul": 1}, {"l": 1, "eau": 1}],
}


def jsonl(shape=lambda en, fr: {"en": en, "fr": fr}, end="\n"):
    return "".join(
        json.dumps(shape(*pair), ensure_ascii=False) + end for pair in zip(ENGLISH, FRENCH, strict=True)
    )


def lines(texts, end="\n"):
    return "".join(text + end for text in texts)


def save(folder, files):
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder


def bags(counted):
    return {
        language: [{side.lemmas[i]: n for i, n in enumerate(row) if n} for row in side.matrix.toarray()]
        for language, side in counted.counts.items()
    }


def read(place):
    (corpus,) = find_corpora([place])
    return bags(corpus.counted())


@pytest.mark.parametrize(
    ("language", "spellings", "tokens"),
    [
        ("fr", ["l'eau", "L’eau", "lʼeau"], ["l", "eau"]),
        ("fr", ["pomme de terre", "Pomme\u00a0de\nterre.", "pomme-de-terre"], ["pomme", "de", "terre"]),
        ("fr", ["été", unicodedata.normalize("NFD", "ÉTÉ"), "é\u00adté"], ["été"]),
        ("ca", ["col·legi", "COL·LEGI", "coŀlegi", "col.legi", "col•legi"], ["col·legi"]),
        ("hi", ["हिन्दी।"], ["हिन्दी"]),
    ],
)
def test_spellings_of_a_word_give_the_same_tokens(language, spellings, tokens):
    assert [tokenise(spelling, language) for spelling in spellings] == [tokens] * len(spellings)


@given(st.text(st.sampled_from("alLé'’·-. \n"), max_size=12), st.sampled_from(["ca", "fr"]))
def test_a_word_has_the_same_tokens_alone_and_in_a_sentence(word, language):
    assert tokenise(f"un ({word}) dos", language) == ["un", *tokenise(word, language), "dos"]


@pytest.mark.parametrize(
    "files",
    [
        {"c.jsonl": jsonl()},
        {"c.jsonl": "# Notes\n" + jsonl(lambda en, fr: {"en": en, "fr": fr, "en_url": "x", "fr_id": "y"})},
        {"C.JSONL.gz": "\ufeff" + jsonl(end="\r\n\r\n")},
        {
            "c.ndjson": jsonl(
                lambda en, fr: {"ID": 3, " EN": en or None, "fra": [fr], "url": "x", "title": "y"}
            )
        },
        {"c.json": jsonl(lambda en, fr: {"translation": {"en_GB": en, "fr-FR": fr}})},
        {
            "Books.en-fr.en": lines(ENGLISH),
            "Books.en-fr.fr": lines(FRENCH),
            "Books.en-fr.ids": "",
            "README": "",
        },
        {"c.EN.txt": "\ufeff" + lines(ENGLISH, "\r\n") + "\r\n", "c.fra.gz": lines(FRENCH).rstrip()},
    ],
)
def test_every_layout_gives_the_same_counts(tmp_path, files):
    save(tmp_path, files)
    assert read(tmp_path) == COUNTED
    assert read(tmp_path / next(iter(files))) == COUNTED


def test_an_opus_zip_is_read_as_it_is(tmp_path):
    with zipfile.ZipFile(tmp_path / "en-fr.txt.zip", "w") as archive:
        for name, text in {"B.en-fr.en": lines(ENGLISH), "B.en-fr.fr": lines(FRENCH), "LICENSE": ""}.items():
            archive.writestr(name, text)
    assert read(tmp_path / "en-fr.txt.zip") == COUNTED


def test_a_corpus_named_twice_counts_once(tmp_path):
    save(tmp_path, {"c.en": lines(ENGLISH), "c.fr": lines(FRENCH)})
    assert len(find_corpora([tmp_path / "c.en", tmp_path / "c.fr", tmp_path])) == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"c.jsonl": jsonl() + '{"en": "cut'}, "c.jsonl, line 4: not JSON"),
        ({"c.jsonl": '"en"'}, "line 1: not a JSON object"),
        ({"c.json": '[\n{"en": "a"}\n]'}, "line 1: a JSON array"),
        ({"c.jsonl": '{"en": {"text": "a"}}'}, "'en' is not text"),
        ({"c.jsonl": '{"en":' * 100_000}, "too deeply nested"),
        ({"c.jsonl": jsonl().encode("utf-16")}, "not UTF-8"),
        ({"c.jsonl": jsonl().encode("cp1252")}, "line 3: the encoding is not UTF-8"),
        ({"c.jsonl": '{"en": "a"}'}, "fewer than two languages"),
        ({"c.en": lines(ENGLISH), "c.fr": lines(FRENCH[:2])}, "c.en, line 3: .*c.fr has already ended"),
        ({"c.en": lines(ENGLISH)}, "no file in another language"),
        ({"c.docx": "x"}, "is not a corpus"),
        ({"c.topics": "x"}, "damaged"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_cause(tmp_path, files, cause):
    with pytest.raises(TiadError, match=cause):
        fit_topics(save(tmp_path, files) / next(iter(files)), tmp_path / "out.topics")
    assert not (tmp_path / "out.topics").exists()


@given(st.lists(st.dictionaries(st.sampled_from(["eu", "oc"]), st.text("abc ", max_size=20))))
def test_counting_in_batches_equals_plain_counting(documents):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "_BATCH_TOKENS", 5)
        found = bags(counts.count("c", [Topic("t", texts) for texts in documents]))
    languages = {language for texts in documents for language in texts}
    assert found == {
        lang: [Counter(texts.get(lang, "").split()) for texts in documents] for lang in languages
    }


@pytest.fixture
def fitted(tmp_path, cli):
    save(tmp_path, {"c.jsonl": jsonl(lambda en, fr: {"en": en, "fr": fr, "oc": "gat"})})
    cli("fit", tmp_path / "c.jsonl", "-o", tmp_path / "c.topics", "--language", "EN", "--language", "fra")
    return tmp_path / "c.topics"


def test_fitted_topics_hold_the_counts_of_the_languages_asked_for(fitted):
    assert read(fitted) == COUNTED


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("topics.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "format version 2"),
        ("topics.json", lambda data: b"[]", "damaged"),
        ("en/columns.int32", lambda data: b"\xff\xff\xff\x7f" + data[4:], "damaged"),
        ("en/columns.int32", lambda data: b"\xff\xff\xff\xff" + data[4:], "damaged"),
        ("en/sizes.int32", lambda data: data[4:], "damaged"),
        ("fr/counts.uint16", lambda data: data[1:], "damaged"),
    ],
)
def test_damaged_or_newer_fitted_topics_are_refused(fitted, member, change, cause):
    other = fitted.with_stem("other")
    with zipfile.ZipFile(fitted) as old, zipfile.ZipFile(other, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    with pytest.raises(TiadError, match=cause):
        read(other)


@pytest.mark.parametrize(
    ("corpus", "options", "cause"),
    [
        ("c.jsonl", ["-o", "c.bin"], "End its name in .topics"),
        ("c.jsonl", ["--language", "en", "--language", "de"], "no text in de"),
        ("c.jsonl", ["--language", "en"], "two languages"),
        ("missing.jsonl", [], "no such file"),
    ],
)
def test_fit_names_mistakes(fitted, cli, corpus, options, cause):
    assert cause in cli("fit", fitted.with_name(corpus), "-o", fitted, *options, status=1).stderr


HOUSES = [{"kuća": 3, "i": 1, "u": 1}, {"pas": 1, "lajati": 1}]


@pytest.mark.slow
@pytest.mark.parametrize("code", ["sh", "hbs", "sr-Latn", "hr", "bs"])
def test_serbo_croatian_is_lemmatised(code, tmp_path):
    texts = ({"en": "Text", code: text} for text in ("Kuće i kuća, u kućama.", "Psi laju."))
    save(tmp_path, {"c.jsonl": lines(map(json.dumps, texts))})
    fit_topics(tmp_path / "c.jsonl", tmp_path / "c.topics")
    for name in ("c.jsonl", "c.topics"):
        assert [bag for language, bag in read(tmp_path / name).items() if language != "en"] == [HOUSES]


def test_fitted_topics_of_format_1_open_and_gain_the_lemmas_that_they_lack():
    path = Path(__file__).parent / "fixtures" / "format-1.topics"
    assert read(path) == {"en": [{"the": 2, "house": 2, "and": 1}, {"dog": 1, "bark": 1}], "sr-Latn": HOUSES}
    assert bags(find_corpora([path])[0].counted(["sh"]))["sh"] == HOUSES


def test_a_heap_of_combining_marks_is_no_word():
    assert tokenise("a" + "\u0301\u0316" * 50_000 + " cat", "en") == ["a", "cat"]
