"""Who may read a server, and who may give verdicts."""

import re

import pytest
from serving import eventually, make_store, marks, served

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
        (None, ["--base-iri", PUBLIC], {}),
        (PUBLIC, [], {"host": "words.example"}),
        (PUBLIC, [], {"origin": PUBLIC[:-1]}),
    ],
    ids=["public", "through a proxy", "through a proxy that replaces Host"],
)
def test_verdicts_from_beyond_this_machine_need_the_printed_link(tmp_path, base, flags, headers):
    store = make_store(tmp_path, base)
    with served(store, "--review", *flags) as server:
        link = eventually(lambda: re.search(r"\?token=\S+", server.log.read_text()))[0]
        assert server.judge("bench", "banc", "accepted", **headers).status == 403
        assert "Set-Cookie" not in server.send("?token=guess", **headers).headers
        cookie = server.send(link, **headers).headers["Set-Cookie"].partition(";")[0]
        assert server.judge("summer", "été", "accepted", cookie=cookie, **headers).status == 204
    assert marks(store) == {("summer", "été"): "accepted"}
