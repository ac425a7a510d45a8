"""Added and preferred translations, the choice of what to review, and spreadsheets, over HTTP."""

import csv
import io
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import openpyxl
import pytest
from serving import RUN, forget_verdicts, make_store, marks, served

import tiad_rdf
from tiad_rdf.open_store import verdicts_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_store(tmp_path_factory.mktemp("review"))


@pytest.fixture(scope="module")
def running(store):
    with served(store, "--reviewer", "Ana") as client:
        yield client


@pytest.fixture
def server(running, store):
    forget_verdicts(store)
    return running


def change(server, source, target, **fields):
    words = [[source, "noun", "en"], [target, "noun", "fr"]]
    body = json.dumps({"changes": [{"words": words, **fields}]})
    reply = server.send("verdicts", body, content_type="application/json")
    assert reply.status == 200, reply.text
    return json.loads(reply.body)


def walk(server, query):
    """Return the words that a queue shows, from its start to its end."""
    words = []
    while (live := server.html(f"review{query}").get_element_by_id("live")).get("data-next"):
        words += live.xpath(".//h1/a[1]/text()")
        query = live.get("data-next")
    return words


def exported(server, **fields):
    text = server.send(f"sheet?{urlencode({'format': 'csv', **fields})}").body.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def as_csv(rows, **dialect):
    text = io.StringIO()
    table = csv.DictWriter(text, list(rows[0]), **dialect)
    table.writeheader()
    table.writerows(rows)
    return text.getvalue()


def bring_back(server, body, name="sheet.csv", **fields):
    body = body.encode() if isinstance(body, str) else body
    path = f"sheet?{urlencode({'name': name, **fields})}"
    return server.send(path, body, content_type="application/octet-stream")


def marked(rows, **verdicts):
    return [row | {"verdict": verdicts.get(row["target"], row["verdict"])} for row in rows]


def test_added_and_preferred_translations_reach_pages_downloads_and_sparql(server, store):
    assert "spelling" in change(server, "bench", " établi ", verdict="added")["warnings"][0]
    assert change(server, "bank", "quai", verdict="added")["warnings"] == []
    server.judge("bench", "banc", "preferred")
    server.judge("bench", "banquette", "preferred")
    assert marks(store) == {
        ("bank", "quai"): "added",
        ("bench", "établi"): "added",
        ("bench", "banc"): "accepted",
        ("bench", "banquette"): "preferred",
    }
    assert {verdict.reviewer for verdict in verdicts_of(store).all().values()} == {"Ana"}
    surest = [target for source, target in server.downloaded(threshold=1) if source == "bench"]
    assert surest[0] == "banquette" and "établi" in surest
    assert server.html("word/en/bench-noun").xpath("//li//a[@class='word']/text()")[0] == "banquette"
    assert server.html("word/fr/%C3%A9tabli-noun").xpath("//li//a[@class='word']/text()") == ["bench"]
    assert json.loads(server.send("suggest?q=etabl").body)[0]["gloss"] == "English: bench (added)"
    assert server.html(f"run/{RUN}").xpath("//*[@name='translations']/text()") == [
        str(len(server.downloaded()))
    ]
    assert len(server.values("SELECT ?verdict { ?verdict tiad:added true }")) == 2
    server.judge("bench", "établi", "")
    assert server.send("word/fr/%C3%A9tabli-noun", accept="text/html").status == 404


@pytest.mark.parametrize(
    ("source", "target", "status"), [("bench", " ", 400), ("bench", "x" * 201, 400), ("nothing", "rien", 404)]
)
def test_what_cannot_be_added(server, store, source, target, status):
    assert server.judge(source, target, "added").status == status
    assert marks(store) == {}


def test_undoing_restores_provenance_and_leaves_a_later_verdict(server, store):
    old = '[false,"2020-01-02T03:04:05Z","Ben",false,[]]'
    change(server, "bench", "banc", restore=old, seen="")
    reply = change(server, "bench", "banc", verdict="accepted", seen="")
    assert "was rejected by Ben" in reply["warnings"][0]
    (made,) = reply["changes"]
    assert change(server, "bench", "banc", restore=made["before"], seen=made["after"])["warnings"] == []
    assert [one[2:5] for one in verdicts_of(store).all().values()] == [(False, "2020-01-02T03:04:05Z", "Ben")]
    assert change(server, "bench", "banc", restore="", seen=made["after"])["changes"] == []
    assert marks(store) == {("bench", "banc"): "rejected"}


def test_reviewers_at_once_leave_one_preferred_translation(server, store):
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(
            lambda form: server.judge("bench", form, "preferred"), ["banc", "banque", "banquette"] * 4
        )
        assert {reply.status for reply in replies} == {204}
    assert sorted(marks(store).values()) == ["accepted", "accepted", "preferred"]


def test_the_commonest_words_come_first_and_done_ones_are_passed(server):
    def done():
        return server.html("review").xpath("//progress/@value")

    words = walk(server, "")
    assert words.index("service") < words.index("summer") < words.index("bench") < words.index("=1+1")
    server.judge("spring", "printemps", "accepted")
    assert (walk(server, ""), done()) == (words, ["0"])
    server.judge("spring", "quai", "rejected")
    server.judge("spring", "ressort", "accepted")
    assert (walk(server, ""), done()) == ([word for word in words if word != "spring"], ["1"])
    assert walk(server, "?order=missing") == []
    server.judge("summer", "été", "rejected")
    assert walk(server, "?order=missing") == ["summer"]


def test_narrowing(server, store):
    text = json.dumps("word;count\n1. Bench\nsummer, unheard of\t12\n\nand/or")
    name = json.loads(server.send("lists", text, content_type="application/json").body)
    assert sorted(walk(server, f"?list={name}")) == ["and/or", "bench", "summer"]
    assert sorted(set(walk(server, f"?list={name}&order=weakest"))) == ["and/or", "bench", "summer"]
    assert "unheard of" in server.html(f"review?list={name}").text_content()
    assert "Paste it again" in server.html("review?list=gone").text_content()
    assert walk(server, "?pos=verb") == []
    doubtful = {row.source.form for row in store.result(RUN) if 0.5 <= row.confidence < 0.81}
    assert set(walk(server, "?order=common&threshold=0.5&highest=0.8")) == doubtful != set()


def test_a_rejected_pair_is_not_among_the_kept_or_the_senses(server, store):
    weakest = min(store.result(RUN), key=lambda row: row.confidence)
    server.judge(weakest.source.form, weakest.target.form, "rejected")
    margin = [
        tuple(row.xpath(".//a[@class='word']/text()"))
        for row in server.html(f"run/{RUN}").find_class("translation")
    ]
    assert margin and set(margin) <= set(server.downloaded())


def test_the_list_of_verdicts_is_searched(server):
    for source, target, verdict in [("summer", "été", "accepted"), ("bench", "banque", "rejected")]:
        server.judge(source, target, verdict)

    def listed(query):
        return server.html(f"verdicts?{query}").xpath("//li/span/a[2]/text()")

    assert [listed(query) for query in ("", "q=ETE", "q=ana&kind=rejected", "q=ben+x")] == [
        ["banque", "été"],
        ["été"],
        ["banque"],
        [],
    ]


def test_a_workbook_goes_out_and_comes_back(server, store):
    book = openpyxl.load_workbook(io.BytesIO(server.send(f"sheet?run={RUN}").body))
    given = {"@somme": "Yes", "banquette": "preferred", "quai": " R ", "cœur": True}
    assert not [cell for row in book.active.iter_rows() for cell in row if cell.data_type == "f"]
    for row in book.active.iter_rows(min_row=2):
        row[3].value = given.get(row[1].value)
    book.active.append(["bank", "berge", "noun", "added"])
    book.save(file := io.BytesIO())
    reply = bring_back(server, file.getvalue(), "Review (1).xlsx", reviewer="Ben")
    assert json.loads(reply.body)["warnings"] == ["No source dictionary has “berge”, so check its spelling."]
    assert marks(store) == {
        ("=1+1", "@somme"): "accepted",
        ("bench", "banquette"): "preferred",
        ("spring", "quai"): "rejected",
        ("heart", "cœur"): "accepted",
        ("bank", "berge"): "added",
    }
    assert {verdict.reviewer for verdict in verdicts_of(store).all().values()} == {"Ben"}
    assert json.loads(bring_back(server, file.getvalue(), "again.xlsx").body)["changes"] == []


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_verdicts_move_whole_to_another_store(server, store, tmp_path, suffix):
    server.judge("=1+1", "@somme", "rejected")
    server.judge("bench", "établi", "added")
    server.judge("bench", "établi", "preferred")
    backwards = {"words": [["banc", "noun", "fr"], ["bank", "noun", "en"]], "verdict": "preferred"}
    server.send("verdicts", json.dumps(backwards), content_type="application/json")
    other = make_store(tmp_path)
    with served(other, "--review") as second:
        assert (
            bring_back(second, server.send(f"sheet?format={suffix}").body, f"verdicts.{suffix}").status == 200
        )
    assert verdicts_of(other).all() == verdicts_of(store).all()
    assert len(marks(other)) == 3


def test_an_old_sheet_undoes_no_later_work_unless_it_may_overrule(server, store):
    server.judge("summer", "été", "accepted")
    server.judge("heart", "cœur", "accepted")
    server.judge("spring", "quai", "accepted")
    rows = marked(exported(server), cœur="preferred", quai="withdrawn")
    server.judge("summer", "été", "")
    server.judge("heart", "cœur", "rejected")
    assert len(json.loads(bring_back(server, as_csv(rows)).body)["warnings"]) == 2
    assert marks(store) == {("heart", "cœur"): "rejected"}
    bring_back(server, as_csv(rows), overrule="")
    assert marks(store) == {("heart", "cœur"): "preferred", ("summer", "été"): "accepted"}


@pytest.mark.parametrize(
    "text",
    [
        "source,target,verdict\nbench,banc,accepted\nspring,quai,no",
        "By Ben\n\nVerdict;Notes;SOURCE;Target\n OK ;so, so;bench;banc\n;;;\nRejected.;;spring;quai\n",
        "source\ttarget\tpos\tconfidence\tverdict\nbench\tbanc\tn\t0,9\t1\nspring\tquai\tnoun\t0,5\t0",
        "source (fr),target (en),verdict\nbanc,bench,✓\nquai,spring,✗",
        "source,source_language,target,target_language,verdict\nbanc,French,bench,English,y\nquai,,spring,,n",
    ],
)
def test_a_sheet_as_people_make_it(server, store, text):
    reply = bring_back(server, text)
    assert marks(store) == {("bench", "banc"): "accepted", ("spring", "quai"): "rejected"}, reply.text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("spring,quai,x", "Row 3: “x” is no verdict"),
        ("spring,qaui,rejected", "no saved run holds spring → qaui"),
        ("sprong,quai,accepted", "no word “sprong”"),
        ("bench,banc,rejected", "row 2 gives the same pair another verdict"),
        ("bench,banque,preferred", "row 2 prefers another translation"),
        ("spring,,added", "its target is empty"),
    ],
)
def test_one_bad_row_stops_the_whole_sheet(server, store, row, cause):
    reply = bring_back(server, f"source,target,verdict\nbench,banc,preferred\n{row}\n")
    assert (reply.status, marks(store)) == (400, {})
    assert cause in reply.text


def test_a_file_that_is_no_sheet_of_verdicts_is_named(server):
    assert "sheet.csv has no header" in bring_back(server, "bench,banc,accepted\n").text
    assert bring_back(server, b"PK\x03\x04 cut short", "sheet.xlsx").status == 400
    unmarked = json.loads(bring_back(server, "source,target,verdict\nbank,berge,\n").body)
    assert "write added" in unmarked["warnings"][0]
    assert server.send("sheet", "a", content_type="text/plain").status == 403


@pytest.mark.parametrize(
    ("earlier", "later", "told"),
    [
        (("banc", "preferred"), ("banque", "preferred"), "bench → banc was preferred by Ana"),
        (("banc", "rejected"), ("banc", "added"), "bench → banc was rejected by Ana"),
    ],
)
def test_whoever_displaces_a_verdict_is_told_and_can_put_it_back(server, store, earlier, later, told):
    change(server, "bench", earlier[0], verdict=earlier[1], seen="")
    before = verdicts_of(store).all()
    reply = change(server, "bench", later[0], verdict=later[1], seen="")
    assert told in reply["warnings"][0]
    assert list(marks(store).values()).count("preferred") <= 1
    back = [
        {"words": one["words"], "restore": one["before"], "seen": one["after"]} for one in reply["changes"]
    ]
    server.send("verdicts", json.dumps({"changes": back}), content_type="application/json")
    assert verdicts_of(store).all() == before


def test_undo_leaves_a_star_that_was_given_since(server, store):
    change(server, "bench", "banc", verdict="preferred", seen="")
    (made,) = change(server, "bench", "banc", verdict="rejected")["changes"]
    change(server, "bench", "banque", verdict="preferred", seen="")
    assert change(server, "bench", "banc", restore=made["before"], seen=made["after"])["warnings"]
    assert marks(store) == {("bench", "banc"): "rejected", ("bench", "banque"): "preferred"}


def test_withdrawing_a_rejection_restores_an_added_pair(server, store):
    for verdict in ("added", "rejected", ""):
        server.judge("bench", "établi", verdict)
    assert marks(store) == {("bench", "établi"): "added"}


def test_a_copied_row_and_a_changed_capital_mean_what_they_say(server, store):
    server.judge("bench", "banc", "accepted")
    (row,) = exported(server)
    rows = [row, row | {"target": "établi"}, row | {"target": "Banquette"}]
    assert "letter case" in bring_back(server, as_csv(rows)).text
    assert marks(store) == {
        ("bench", "banc"): "accepted",
        ("bench", "établi"): "added",
        ("bench", "banquette"): "accepted",
    }
    assert ("bench", "établi") in server.downloaded(threshold=1)


def test_a_pair_accepted_under_the_threshold_is_counted_and_listed_as_kept(server, store):
    weakest = min(store.result(RUN), key=lambda row: row.confidence)
    words = weakest.source.form, weakest.target.form
    server.judge(*words, "accepted")
    page = server.html(f"run/{RUN}?threshold=0.9")
    kept, dropped = (
        [tuple(row.xpath(".//a[@class='word']/text()")) for row in section.find_class("translation")]
        for section in page.get_element_by_id("margin")
    )
    downloaded = server.downloaded(threshold=0.9)
    assert words in downloaded and words in kept and words not in dropped
    assert page.xpath("//*[@name='translations']/text()") == [str(len(downloaded))]


def test_a_withdrawal_says_what_it_leaves(server, store):
    change(server, "bench", "banc", restore='[true,"2020-01-02T03:04:05Z","Ben",false,[]]', seen="")
    server.judge("bench", "banque", "accepted")
    for target in ("banc", "banque"):
        server.judge("bench", target, "rejected")
    assert change(server, "bench", "banque", verdict="")["summary"] == "bench → banque: verdict withdrawn"
    assert (
        "accepted again, by an earlier verdict of Ben"
        in change(server, "bench", "banc", verdict="")["summary"]
    )
    assert marks(store) == {("bench", "banc"): "accepted"}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("bouquin, tome", ["bouquin", "tome"]),
        ("bouquin;tome,", ["bouquin", "tome"]),
        ("“oui, mais”、tome (un, deux)", ["oui, mais", "tome (un, deux)"]),
        ("1,5 m", ["1,5 m"]),
    ],
)
def test_a_list_is_added_word_by_word(server, store, typed, words):
    change(server, "bench", typed, verdict="added")
    assert marks(store) == {("bench", word): "added" for word in words}


def test_the_sheet_keeps_the_order_of_the_least_certain(server):
    confidences = [row["confidence"] for row in exported(server, run=RUN, order="weakest")]
    assert confidences == sorted(confidences) and confidences[0] < confidences[-1]
    assert len(exported(server, run=RUN, order="weakest", words=3)) == 3


def test_an_edit_with_no_verdict_is_taken_or_named(server, store):
    edits = {"banquette": "tabouret", "quai": "12/03/2025", "rive": "", "cœur": "Cœur"}
    rows = [row | {"target": edits.get(row["target"], row["target"])} for row in exported(server, run=RUN)]
    warnings = " ".join(json.loads(bring_back(server, as_csv(rows)).body)["warnings"])
    assert marks(store) == {("bench", "tabouret"): "added"}
    assert all(text in warnings for text in ("tabouret is accepted", "12/03/2025", "target is empty"))
    assert "œur" not in warnings


def test_a_short_row_is_taken(server, store):
    text = as_csv(exported(server, run=RUN)) + "bank,berge,added\nspring,quai,noun,no\nheart,âme\nSo far\n"
    assert "to add heart → âme" in bring_back(server, text).text
    assert marks(store) == {("bank", "berge"): "added", ("spring", "quai"): "rejected"}


def test_an_old_sheet_does_not_move_a_newer_star(server, store):
    rows = marked(exported(server, run=RUN), banquette="preferred")
    server.judge("bench", "banc", "preferred")
    assert "left out" in bring_back(server, as_csv(rows)).text
    assert marks(store) == {("bench", "banc"): "preferred"}


def test_every_sheet_of_a_workbook_is_read_after_libreoffice_saves_it(server, store, program, tmp_path):
    server.judge("=1+1", "@somme", "rejected")
    book = openpyxl.load_workbook(io.BytesIO(server.send(f"sheet?run={RUN}").body))
    for row in book.active.iter_rows(min_row=2):
        row[3].value = {"cœur": "yes"}.get(row[1].value, row[3].value)
    book.create_sheet("Read me", 0).append(["Mark each row."])
    more = book.create_sheet("More")
    more.append(["source", "target", "verdict"])
    more.append(["spring", "quai", "no"])
    book.save(tmp_path / "review.xlsx")
    for suffix, name in (("ods", "review.xlsx"), ("xlsx", "saved/review.ods")):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = program("soffice"), profile, "--headless", "--convert-to", suffix, "--outdir", "saved", name
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        body = (tmp_path / f"saved/review.{suffix}").read_bytes()
        assert bring_back(server, body, f"review.{suffix}").status == 200
        assert marks(store) == {
            ("=1+1", "@somme"): "rejected",
            ("heart", "cœur"): "accepted",
            ("spring", "quai"): "rejected",
        }
        server.judge("heart", "cœur", "")


def test_a_very_long_word_comes_back_in_its_own_sheet(tmp_path):
    long, store = "x" * 300, make_store(tmp_path)
    store.add(tiad_rdf.infer(store, source="en", target="fr", scores=[("bench", long, "noun", 0.9)]))
    with served(store, "--review") as server:
        server.judge("bench", long, "accepted")
        rows = marked(exported(server), **{long: "rejected"})
        assert bring_back(server, as_csv(rows)).status == 200
    assert marks(store) == {("bench", long): "rejected"}
