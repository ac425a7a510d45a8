"""Building a corpus from Wikipedia's dumps."""

import bz2
import gzip
import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, nullcontext
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf import TiadError, build_corpus
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.runtime import progress
from tiad_rdf.topics.corpora import find_corpora
from tiad_rdf.topics.wikipedia.dumps import xml_articles
from tiad_rdf.topics.wikipedia.links import page_key, read_langlinks, title_key
from tiad_rdf.topics.wikipedia.text import plain_text, without_notices

ENGLISH = {
    "Cat": "A '''cat''' purrs.\n== Life ==\nIt [[sleep]]s.",
    "Water": "Water is wet.",
    "Alone": "No link.",
}
FRENCH = {"Chat": "Un chat{{note}} ronronne.\n== Vie ==\nIl dort.", "L'eau (liquide)": "L'eau mouille."}
LINKS = [(1, "fr", "Chat"), (1, "de", "Katze"), (2, "fr", "L'eau (liquide)"), (3, "fr", "Absent")]
TOPICS = [
    {"id": "en:Cat", "en": "A cat purrs.\nIt sleeps.", "fr": "Un chat ronronne.\nIl dort."},
    {"id": "en:Water", "en": "Water is wet.", "fr": "L'eau mouille."},
]


def save(path, text):
    compress = {".bz2": bz2.compress, ".gz": gzip.compress}.get(path.suffix, bytes)
    path.write_bytes(compress(text.encode()))
    return path


def page(number, title, text, namespace=0, extra=""):
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{extra}"
        f"<revision><id>9{number}</id><text>{escape(text)}</text></revision></page>\n"
    )


def xml(articles, first=1, extra="", head=""):
    pages = "".join(page(number, *article) for number, article in enumerate(articles.items(), first))
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{head}\n{pages}{extra}</mediawiki>'


def sql(table, rows, between=","):
    def value(cell):
        return str(cell) if isinstance(cell, int) else "'" + re.sub(r"""(['"\\])""", r"\\\1", cell) + "'"

    values = between.join(f"({','.join(map(value, row))})" for row in rows)
    return f"-- MariaDB dump\nINSERT INTO `{table}` VALUES {values};\n\n-- Dump completed\n"


def cirrus(*pages):
    return "".join(
        json.dumps({"index": {"_id": str(number)}}) + "\n" + json.dumps({"namespace": 0, **fields}) + "\n"
        for number, fields in enumerate(pages, 1)
    )


def built(dumps, folder, **options):
    output = folder / "out.jsonl"
    count = build_corpus(dumps, output, **options)
    topics = [json.loads(line) for line in output.read_bytes().splitlines()]
    assert count == len(topics)
    assert not list(folder.glob("*.work"))
    return topics


@pytest.fixture
def dumps(tmp_path):
    folder = tmp_path / "dumps"
    folder.mkdir()
    save(folder / "enwiki-pages.xml.bz2", xml(ENGLISH))
    save(folder / "frwiki-pages.xml", xml(FRENCH))
    save(folder / "enwiki-langlinks.sql.gz", sql("langlinks", LINKS))
    return folder


def test_langlinks_align_xml_dumps(dumps, tmp_path):
    assert built(dumps, tmp_path) == TOPICS


@pytest.mark.parametrize("between", [",", ",\n", " ,\r\n "])
def test_wikidatas_table_gives_the_same_corpus(dumps, tmp_path, between):
    rows = [(1, 146, "enwiki", "Cat"), (2, 146, "frwiki", "chat"), (3, 283, "enwiki", "Water")]
    rows += [
        (4, 283, "frwiki", "L'eau_(liquide)"),
        (5, 283, "enwikiquote", "Alone"),
        (6, 7, "enwiki", "Alone"),
    ]
    table = save(tmp_path / "items.sql", sql("wb_items_per_site", rows, between))
    assert built(dumps.glob("*pages*"), tmp_path, links=table) == TOPICS


def test_tables_of_two_wikis_chain_into_one_topic(dumps, tmp_path):
    save(dumps / "idwiki-pages.xml", xml({"Kucing": "Kucing tidur."}, first=40))
    save(dumps / "idwiki-langlinks.sql", sql("langlinks", [(40, "fr", "Chat")]))
    assert built(dumps, tmp_path) == [TOPICS[0] | {"ind": "Kucing tidur."}, TOPICS[1]]
    assert find_corpora([tmp_path / "out.jsonl"])[0].counted(["en"]).languages == ("en", "fr", "id")


def test_cirrus_dumps_align_by_their_items(tmp_path):
    cat = {"title": "Cat", "wikibase_item": "Q146", "text": "A cat. It sleeps.", "opening_text": "A cat."}
    english = cirrus(
        cat, {"title": "Bare", "text": "No item."}, {**cat, "title": "Cats", "namespace": 14}, {}
    )
    french = cirrus(
        {"title": "Chat", "wikibase_item": "Q146", "text": "Un chat\ud800.", "opening_text": None}
    )
    files = [save(tmp_path / "enwiki_content-1.json.bz2", english), save(tmp_path / "frwiki.json", french)]
    assert built(files, tmp_path) == [{"id": "en:Cat", "en": "A cat. It sleeps.", "fr": "Un chat."}]
    assert built(files, tmp_path, leads_only=True) == [{"id": "en:Cat", "en": "A cat.", "fr": "Un chat."}]


def test_cirrus_redirects_and_notices_stay_out(tmp_path):
    cat = {"title": "Cat", "wikibase_item": "Q146", "text": "A cat purrs."}
    redirect = {**cat, "title": "Cats", "page_type": "redirect", "text": "Redirect to: Cat"}
    stub = "Cet article est une ébauche concernant les félins. Un chat ronronne."
    french = {"title": "Chat", "wikibase_item": "Q146", "text": stub, "opening_text": stub}
    files = [
        save(tmp_path / "enwiki.json", cirrus(cat, redirect)),
        save(tmp_path / "frwiki.json", cirrus(french)),
    ]
    for leads_only in (False, True):
        topics = built(files, tmp_path, leads_only=leads_only)
        assert topics == [{"id": "en:Cat", "en": "A cat purrs.", "fr": "Un chat ronronne."}]


@pytest.mark.parametrize(
    ("before", "own", "after", "wikitext"),
    [
        (
            "Dieser Artikel behandelt die Stadt Ulm. Belege fehlen (z. B. Einzelnachweise)! ",
            "Ulm [ʊlm] ist eine Stadt an der Donau. Sie ist alt.",
            "",
            "{{Dieser Artikel|behandelt die Stadt Ulm}}{{Infobox|a={{b}}}}"
            "[[Datei:U.jpg|mini|Die [[Stadt]]]]\n"
            "'''Ulm''' {{IPA|ʊlm}}<ref>Duden</ref> ist eine [[Großstadt|Stadt]] an der [[Donau]].",
        ),
        ("", "Paris (Écouter) est une ville.", "", "{{lang|fr|Paris}} {{son}} est une ville."),
        ("", "One. Two.", "", "Words that the text lacks."),
        (
            "",
            "A cat purrs.",
            " This cat-related article is a stub. You can help Wikipedia by expanding it.",
            "",
        ),
        (
            "Vous pouvez partager vos connaissances en l’améliorant (comment ?) selon les recommandations. "
            "En pratique\u00a0: Quelles sources sont attendues\u00a0? Comment ajouter mes sources\u00a0? ",
            "Cet article de loi est abrogé.",
            "",
            "",
        ),
    ],
)
def test_notices_go_and_the_article_stays(before, own, after, wikitext):
    assert without_notices(before + own + after, wikitext) == own


@pytest.mark.parametrize(
    ("wiki", "linked_as", "language"),
    [
        ("als", "als", "gsw"),
        ("als", "gsw", "gsw"),
        ("bat_smg", "sgs", "sgs"),
        ("bh", "bh", "bho"),
        ("be_x_old", "be-tarask", "be"),
        ("zh_yue", "zh-yue", "yue"),
        ("zh_classical", "lzh", "lzh"),
        ("no", "no", "nb"),
    ],
)
def test_a_wiki_is_known_by_either_code_and_gives_its_language(wiki, linked_as, language, tmp_path):
    files = [
        save(tmp_path / "enwiki.xml", xml({"Cat": "Purr."})),
        save(tmp_path / f"{wiki}wiki.xml", xml({"Chatz": "Miau."})),
    ]
    langlinks = save(tmp_path / "enwiki-langlinks.sql", sql("langlinks", [(1, linked_as, "Chatz")]))
    sitelinks = [(1, 146, "enwiki", "Cat"), (2, 146, f"{wiki}wiki", "Chatz")]
    for links in (langlinks, save(tmp_path / "items.sql", sql("wb_items_per_site", sitelinks))):
        assert built(files, tmp_path, links=links) == [{"id": "en:Cat", "en": "Purr.", language: "Miau."}]


def test_cirrus_and_xml_dumps_mix(dumps, tmp_path):
    (dumps / "enwiki-pages.xml.bz2").unlink()
    pages = ({"title": topic["id"][3:], "text": topic["en"]} for topic in TOPICS)
    save(dumps / "enwiki_content.json", cirrus(*pages))
    assert built(dumps, tmp_path) == TOPICS


def test_options_cut_texts_and_topics(dumps, tmp_path):
    assert built(dumps, tmp_path, min_words=3) == TOPICS[:1]
    assert built(dumps, tmp_path, max_topics=1) == TOPICS[:1]
    assert built(dumps, tmp_path, leads_only=True)[0]["en"] == "A cat purrs."


def test_redirects_and_other_namespaces_are_no_articles(tmp_path):
    extra = page(7, "Puss", "#REDIRECTION [[Cat]]", extra='<redirect title="Cat"/>') + page(
        8, "Talk:Cat", "Hi", 1
    )
    extra += page(9, "Edited", "New.", extra="<revision><text>Old.</text></revision>")
    articles = xml_articles(InputFile.at(save(tmp_path / "a.xml", xml({}, extra=extra))), False)
    assert [(article.title, article.page_id, article.text()) for article in articles] == [
        ("Edited", "9", "New.")
    ]


def test_the_later_dump_of_an_article_wins(dumps, tmp_path):
    save(dumps / "frwiki-pages2.xml", xml({"Chat": "Un chat miaule et dort."}))
    assert built(dumps, tmp_path)[0]["fr"] == "Un chat miaule et dort."


def test_two_articles_linked_to_one_are_left_out(dumps, tmp_path, caplog):
    save(dumps / "enwiki-langlinks.sql.gz", sql("langlinks", [*LINKS[:3], (3, "fr", "Chat")]))
    assert built(dumps, tmp_path) == TOPICS[1:]
    assert "Left out 2 articles" in caplog.text


@pytest.mark.parametrize("opener", ["{{a|", "[[a|", "<div>", "<b ", "[http://a b "])
def test_an_article_of_unclosed_markup_is_left_out_and_counted(dumps, tmp_path, cli, opener):
    save(dumps / "frwiki-pages2.xml", xml({"Chat": opener * 50_000}))
    assert "Left out 1 " in cli("corpus", dumps, "-o", tmp_path / "out.jsonl").stderr
    assert json.loads((tmp_path / "out.jsonl").read_text()) == TOPICS[1]


def test_a_renamed_dump_is_known_by_its_header(dumps, tmp_path):
    (dumps / "frwiki-pages.xml").unlink()
    save(dumps / "export.txt", "\ufeff" + xml(FRENCH, head="<dbname>frwiki</dbname>"))
    assert built(dumps, tmp_path) == TOPICS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("frwiki-2.xml.bz2", bz2.compress(xml(FRENCH).encode())[:-20]),
        ("frwiki-2.xml", xml(FRENCH).removesuffix("</mediawiki>").encode()),
        ("frwiki-2.json", cirrus({"title": "Chat", "text": "Un chat."}).encode()[:-9]),
        ("frwiki-2.json", b'{"index": {"_id": "1"}}\n'),
        ("frwiki-2.sql", b"INSERT INTO `langlinks` VALUES\n(1,'en','Cat'),\n"),
        ("frwiki-2.sql.gz", gzip.compress(sql("langlinks", LINKS).encode())[:-12]),
    ],
    ids=["bzip2", "xml", "json", "json-line", "sql", "gzip"],
)
def test_a_truncated_dump_is_an_error_that_names_it(dumps, tmp_path, cli, name, content):
    (dumps / name).write_bytes(content)
    message = cli("corpus", dumps, "-o", tmp_path / "out.jsonl", status=1).stderr
    assert re.search(f"{name}.*cut short", message)
    assert list(tmp_path.iterdir()) == [dumps]


@pytest.mark.slow
def test_long_work_outlives_an_error_but_not_a_change_to_its_dump(dumps, tmp_path, cli):
    noise = random.Random(0).randbytes(2 << 20).hex()
    save(dumps / "frwiki-pages.xml", xml(FRENCH | {"Chat": noise}))
    message = cli("corpus", dumps, "-o", tmp_path / "out.jsonl", "--min-words", 9, status=1).stderr
    assert "kept in" in message
    assert list(tmp_path.glob("out.jsonl.work/*.db"))
    save(dumps / "frwiki-pages.xml", xml(FRENCH))
    assert built(dumps, tmp_path) == TOPICS


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [
        ("*pages*", [], "--links"),
        ("enwiki*", [], "two languages"),
        ("*", ["--min-words", 50], "lower --min-words"),
        ("*", ["--links", "missing.sql"], "no such file"),
        ("*", ["--links", __file__], "is not a MediaWiki XML dump"),
        ("*", ["-o", "out.tsv"], ".jsonl"),
        ("*", ["--workers", 2, "--scheduler", "nonsense://"], "not both"),
        ("*", ["--scheduler", "nonsense://"], "No Dask scheduler"),
    ],
)
def test_mistakes_are_named(dumps, tmp_path, cli, pattern, options, cause):
    assert (
        cause in cli("corpus", *dumps.glob(pattern), "-o", tmp_path / "out.jsonl", *options, status=1).stderr
    )


def test_a_users_folder_is_never_taken_for_work(dumps, tmp_path):
    (tmp_path / "out.jsonl.work").mkdir()
    notes = save(tmp_path / "out.jsonl.work" / "notes.txt", "mine")
    with pytest.raises(TiadError, match="in the way"):
        built(dumps, tmp_path)
    assert notes.read_text() == "mine"


def test_a_second_build_of_one_output_is_refused(dumps, tmp_path):
    steps = []

    def start_another(description, total):
        with pytest.raises(TiadError, match="Another process"):
            build_corpus(dumps, tmp_path / "out.jsonl")
        steps.append(description)
        return nullcontext(lambda amount: None)

    with progress.shown_on(start_another):
        build_corpus(dumps, tmp_path / "out.jsonl")
    assert "Reading articles" in steps


@pytest.mark.slow
def test_a_killed_build_resumes_inside_a_dump(tmp_path):
    size = 600
    for wiki in ("en", "fr"):
        articles = {f"T{number}": f"[[a|{wiki}]] {{{{b}}}} {number} " * 5 for number in range(size)}
        save(tmp_path / f"{wiki}wiki.xml", xml(articles, first=0))
    save(tmp_path / "enwiki.sql", sql("langlinks", [(number, "fr", f"T{number}") for number in range(size)]))
    files = sorted(tmp_path.iterdir())
    expected = built(files, tmp_path)
    (tmp_path / "out.jsonl").unlink()

    script = (
        "import sys; from tiad_rdf.topics import building, wikipedia;"
        "wikipedia.extraction._CHECKPOINT_SECONDS = 0; building.build_corpus(sys.argv[2:], sys.argv[1])"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "out.jsonl", *files]) as process:
        saved = []
        while not saved and process.poll() is None:
            time.sleep(0.01)
            saved = [path for path in tmp_path.glob("*.work/*.db") if path.stat().st_size > 12_000]
        process.kill()
    # A mark on the saved work shows whether it is used or done again.
    with closing(sqlite3.connect(saved[0])) as articles, articles:
        assert 0 < articles.execute("SELECT count(*) FROM articles").fetchone()[0] < size
        articles.execute("UPDATE articles SET title = 'Marked' WHERE title = 'T0'")
    assert built(files, tmp_path) == [t | {"id": "en:Marked"} if t["id"] == "en:T0" else t for t in expected]


@pytest.mark.slow
def test_processes_and_a_dask_cluster_give_the_same_corpus(dumps, tmp_path, cli):
    from distributed import LocalCluster

    cli("corpus", dumps, "-o", tmp_path / "local.jsonl.gz", "--workers", 2)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        remote = "-o", tmp_path / "dask.jsonl.gz", "--scheduler", cluster.scheduler_address
        cli("corpus", dumps, *remote)
        assert cluster.scheduler.n_tasks == 3
        save(dumps / "frwiki-2.xml", xml(FRENCH)[:-30])
        assert "frwiki-2.xml" in cli("corpus", dumps, *remote, status=1).stderr
    local = (tmp_path / "local.jsonl.gz").read_bytes()
    assert (tmp_path / "dask.jsonl.gz").read_bytes() == local
    assert list(map(json.loads, gzip.decompress(local).splitlines())) == TOPICS


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("'''Bold''' and ''slanted [[Felis|cat]]s.", "Bold and slanted cats."),
        ('A<ref name="x">{{cite|a}}</ref> b<ref name=x/> c<!-- no --> d<ref>e</ref>.', "A b c d."),
        ("{{Box|a={{b}}\n|c=[[d]]}}__NOTOC__Text", "Text"),
        ("[[Fichier:A b.jpg|thumb|A [[cat]]]]Text[[Catégorie:Chat|*]][[de:Katze]][[Kategorie: X]]", "Text"),
        ("[[Star Wars: Andor]], [[wikt:purr|purr]], [[:de:Katze|cat]]", "Star Wars: Andor, purr, cat"),
        ('Before\n{| class="x"\n! A\n|-\n| b\n|}\nAfter', "Before\nAfter"),
        ("Before\n{{Table start}}\n|-\n| b || c\n|}\nAfter", "Before\nAfter"),
        ("* one\n*# two<br>three\n== Head ==\n; four", "one\ntwo three\nfour"),
        ("H<sub>2</sub>O&nbsp;&amp; <math>x^2</math>ice&#xD800;", "H2O & ice"),
        ("[https://example.org A site] https://example.org/x", "A site"),
        ("Open {{ and [[ and <div>never closed", "Open and and never closed"),
    ],
)
def test_markup_is_stripped(wikitext, text):
    assert plain_text(wikitext, {"kategorie"}) == text


@given(
    st.lists(st.sampled_from([*"a |=\n*:'<>&", "[[", "]]", "{{", "}}", "{|", "|}", "<ref>", "</ref>", "''"]))
)
def test_broken_markup_gives_tidy_lines(pieces):
    lines = plain_text("".join(pieces)).splitlines()
    assert all(line and line == " ".join(line.split()) for line in lines)


@given(st.lists(st.lists(st.sampled_from([*"aé '\"\\(),;1", "),(9,'fr','x')"])).map("".join), min_size=1))
def test_any_title_survives_the_sql_table(tmp_path_factory, titles):
    rows = [(number, "fr", title) for number, title in enumerate(titles)]
    file = InputFile.at(save(tmp_path_factory.getbasetemp() / "links.sql", sql("langlinks", rows)))
    expected = [[page_key("en", str(number)), title_key("fr", title)] for number, _, title in rows]
    assert read_langlinks(file, "en", ["en", "fr"]).tolist() == expected


@pytest.mark.slow
def test_the_real_minidumps_give_one_berlin_topic(real_data, tmp_path):
    titles = {"ca": "Berlín", "en": "Berlin", "es": "Berlín", "fr": "Berlin", "pt": "Berlim"}
    rows = [(1, 64, f"{wiki}wiki", title) for wiki, title in titles.items()]
    table = save(tmp_path / "items.sql", sql("wb_items_per_site", rows))
    (topic,) = built((real_data / "wikipedia-dumps").glob("*minidump*"), tmp_path, links=table)
    assert topic.pop("id") == "en:Berlin"
    assert topic.keys() == titles.keys()
    for wiki, country in zip(
        titles, ["Alemanya", "Germany", "Alemania", "Allemagne", "Alemanha"], strict=True
    ):
        assert topic[wiki].startswith(titles[wiki])
        assert country in topic[wiki][:200]


@pytest.mark.slow
def test_real_articles_come_out_free_of_markup(real_data):
    markup = re.compile(
        r"\[\[|\]\]|\{\{|\}\}|\{\||</?[a-z]+|&[a-z]+;|==|''|thumb\||\dpx|Category:|style=|^[|!*]", re.M
    )
    size = 0
    for path in (real_data / "wikipedia-dumps").glob("*.bz2"):
        for article in xml_articles(InputFile.at(path), False):
            text = article.text()
            assert not markup.search(text), article.title
            size += len(text)
    assert size > 3_000_000
