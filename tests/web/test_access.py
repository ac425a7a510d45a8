"""Who may read a server, and who may give verdicts."""

import re
from urllib.parse import quote

import pytest
from servers import free_port
from serving import RUN, TOKEN, eventually, make_store, marks, proxied, served

pytestmark = pytest.mark.slow

ELSEWHERE = {"origin": "https://example.org"}
PUBLIC = "https://words.example/"


def test_a_private_server_answers_only_programs_and_its_own_pages(tmp_path):
    with served(make_store(tmp_path)) as server:
        strangers = [ELSEWHERE, {"host": "example.org"}, {"sec_fetch_site": "cross-site"}]
        replies = [server.send("sparql?query=ASK{}", **headers) for headers in (*strangers, {})]
    assert [reply.status for reply in replies] == [403, 403, 403, 200]
    assert not any("Access-Control-Allow-Origin" in reply.headers for reply in replies)


def test_other_sites_may_read_a_public_server(tmp_path):
    asked = {"access_control_request_method": "POST", "access_control_request_headers": "content-type"}
    with served(make_store(tmp_path), "--base-iri", PUBLIC) as server:
        replies = [
            server.send("sparql", method="OPTIONS", **ELSEWHERE, **asked),
            server.send("sparql?query=x", **ELSEWHERE),
        ]
    assert [reply.status for reply in replies] == [200, 400]
    assert {reply.headers["Access-Control-Allow-Origin"] for reply in replies} == {"*"}


@pytest.mark.parametrize(
    ("base", "flags", "headers"),
    [
        (None, [], {}),
        (None, ["--base-iri", PUBLIC], {}),
        (PUBLIC, [], {"host": "words.example"}),
        (PUBLIC, [], {"origin": PUBLIC[:-1]}),
    ],
    ids=["private", "public", "through a proxy", "through a proxy that replaces Host"],
)
def test_verdicts_need_the_printed_link(tmp_path, base, flags, headers):
    store = make_store(tmp_path, base)
    with served(store, "--review", *flags, token="") as server:
        address = re.escape(PUBLIC if base or flags else server.url)
        link = eventually(lambda: re.search(rf"{address}(\?token=\S+)", server.log.read_text()))[1]
        assert server.judge("bench", "banc", "accepted", **headers).status == 403
        assert "Set-Cookie" not in server.send("?token=guess", **headers).headers
        cookie = server.send(link, **headers).headers["Set-Cookie"].partition(";")[0]
        assert server.judge("summer", "été", "accepted", cookie=cookie, **headers).status == 204
    assert marks(store) == {("summer", "été"): "accepted"}


def test_behind_nginx_as_it_comes_only_those_with_the_link_change_anything(tmp_path, program, browser):
    store = make_store(tmp_path)
    sheet = b"source,target,verdict\nbench,banc,no\n"
    with (
        served(store, "--review") as server,
        proxied(program("nginx"), tmp_path, free_port(), server) as proxy,
        browser.new_page() as page,
    ):
        assert proxy.send("word/en/summer-noun").status == 200
        refusals = [
            proxy.judge("bench", "banc", "rejected"),
            proxy.judge("bench", "banc", "rejected", authorization="token guess"),
            proxy.send("sheet", sheet, content_type="application/octet-stream"),
            proxy.send("lists", "{}", content_type="application/json"),
        ]
        assert [(reply.status, "link with a token" in reply.text) for reply in refusals] == [(403, True)] * 4
        assert marks(store) == {}
        page.goto(f"{proxy.url}review?word=summer-noun&token={TOKEN}")
        assert page.url.startswith(f"{proxy.url}review?") and TOKEN not in page.url
        page.keyboard.press("r")
        eventually(lambda: marks(store) == {("summer", "été"): "rejected"})


def test_a_token_that_is_easy_to_guess_is_refused(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("TIAD_RDF_REVIEW_TOKEN", "1234")
    assert "at least 16" in cli("serve", tmp_path, "--review", status=1).stderr


def test_text_with_too_many_combining_marks_is_no_fault_of_the_server(tmp_path):
    text = "summer" + "\u0301" * 200
    quoted = quote(text)
    statuses = {
        f"search?q={quoted}": 200,
        f"word/en/{quoted}-noun": 404,
        f"run/{RUN}/{quoted}-noun/banc-noun": 404,
        f"dictionary/{quoted}": 404,
        f"describe?iri={quote('http://localhost:8000/word/en/' + text)}&format=ttl": 404,
        f"dictionary/en-es?start={quoted}": 400,
        f"verdicts?q={quoted}": 400,
    }
    with served(make_store(tmp_path), "--review") as server:
        assert {path: server.send(path).status for path in statuses} == statuses
        assert not server.html(f"search?q={quoted}").xpath("//main//a[contains(@href, 'word/')]")
        assert server.send(f"suggest?q={quoted}").text == "[]"
        assert server.judge("summer", text, "added").status == 400
