"""Endpoints that are busy, cut their replies or ask for credentials."""

import json
import threading
from email.utils import formatdate
from time import time
from types import SimpleNamespace
from urllib.parse import parse_qs

import pyoxigraph as ox
import pytest
from editions import EN_ES, ES_FR, turtle
from reading import expected, pairs
from scripted import Answer, scripted
from servers import free_port

from tiad_rdf import Endpoint, TiadError, load
from tiad_rdf.files import remote


def answering(cap=None, pages=None):
    """Answer queries over two dictionaries with at most `cap` rows. `pages` may alter pages of words."""
    store = ox.Store()
    store.load(turtle(EN_ES, ("en", "es")) + turtle(ES_FR, ("es", "fr")), ox.RdfFormat.TURTLE)

    def answer(request):
        solutions = store.query(parse_qs(request.body.decode())["query"][0])
        reply = json.loads(solutions.serialize(format=ox.QueryResultsFormat.JSON))
        reply["results"]["bindings"] = reply["results"]["bindings"][:cap]
        if pages and "wordA" in reply["head"]["vars"]:
            pages(reply["results"]["bindings"])
        return Answer(body=json.dumps(reply).encode())

    return answer


def read(server, **options):
    return pairs(Endpoint(f"{server.url}/sparql", **options), touching=["en"])


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between attempts, which are recorded instead of taken."""
    pauses = []
    clock = SimpleNamespace(sleep=pauses.append, time=time, monotonic=remote.time.monotonic)
    monkeypatch.setattr(remote, "time", clock)
    return pauses


def test_only_the_dictionaries_needed_are_fetched():
    with scripted(answering()) as server:
        assert read(server) == expected(EN_ES)
    assert not any(b"%22fr%22" in request.body for request in server.requests)


@pytest.mark.parametrize("cap", [1, 3])
def test_a_silent_cap_is_worked_around(cap):
    with scripted(answering(cap)) as server:
        assert read(server) == expected(EN_ES)


@pytest.mark.parametrize("change", [list.clear, list.pop, lambda rows: rows.append(rows[0])])
def test_pages_that_never_match_their_count_are_refused(change):
    with scripted(answering(pages=change)) as server, pytest.raises(TiadError, match="partial result"):
        read(server)


@pytest.mark.parametrize(
    ("status", "headers"),
    [(206, {}), (200, {"X-SQL-State": "S1TAT"}), (200, {"X-SPARQL-Anytime": "timeout=1"})],
)
def test_a_survey_that_ran_out_of_time_is_refused(status, headers):
    with (
        scripted(lambda request: Answer(status, answering()(request).body, headers)) as server,
        pytest.raises(TiadError, match="partial result"),
    ):
        read(server)


def test_a_broken_reply_is_asked_for_again():
    with scripted(Answer(body=b'{"head"', headers={"Content-Length": "999"}), answering()) as server:
        assert read(server) == expected(EN_ES)


def test_retry_after_is_honoured(waits):
    busy = [
        Answer(429, headers={"Retry-After": "7"}),
        Answer(503, headers={"Retry-After": formatdate(time() + 60)}),
    ]
    with scripted(*busy, answering()) as server:
        assert read(server) == expected(EN_ES)
    assert waits == [7, pytest.approx(55, abs=6)]


@pytest.mark.parametrize(
    ("answer", "message", "requests"),
    [
        (Answer(503), "busy .* 4 times in a row", 4),
        (Answer(429, headers={"Retry-After": "86400"}), "asks for 86,400 s", 1),
        (Answer(500, b"Out of memory"), r"HTTP 500 \(Out of memory\)", 1),
        (Answer(403), "TIAD_RDF_TOKEN", 1),
        (Answer(body=b"<html><body>Welcome</body></html>"), r"not a SPARQL result in JSON \(Welcome\)", 1),
        (Answer(body=b'{"results": {"bindings": [{"items"'), "cut short", 1),
        (Answer(body=b"[]"), "not a SPARQL result", 1),
        (Answer(307, headers={"Location": "/sparql"}), "redirects more than 5 times", 6),
    ],
)
def test_refusals_name_the_cause(answer, message, requests):
    with scripted(answer) as server, pytest.raises(TiadError, match=message):
        read(server)
    assert len(server.requests) == requests


def test_virtuoso_is_asked_for_another_plan_when_it_refuses_one():
    def answer(request):
        refusal = Answer(
            500, b"Virtuoso 42000 Error The estimated execution time 988 (sec) exceeds the limit"
        )
        return refusal if b"DEFINE" in request.body else answering()(request)

    with scripted(answer, name="Virtuoso/07.20") as server:
        assert read(server) == expected(EN_ES)
    assert b"DEFINE" in server.requests[1].body


def test_a_silent_server_times_out():
    done = threading.Event()
    with scripted(lambda request: done.wait() and Answer()) as server:
        with pytest.raises(TiadError, match=r"timed out after 0\.1 s"):
            read(server, timeout=0.1)
        done.set()


def test_a_server_that_is_down():
    with pytest.raises(TiadError, match="cannot be reached"):
        pairs(Endpoint(f"http://127.0.0.1:{free_port()}/sparql"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["example"], "not a URL"), (["http://127.0.0.1/", ["a graph"]], "not a graph's IRI")],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(TiadError, match=message):
        Endpoint(*arguments)


def test_a_redirect_on_the_same_server_keeps_the_query():
    def answer(request):
        return answering()(request) if request.path == "/new" else Answer(301, headers={"Location": "/new"})

    with scripted(answer) as server:
        assert read(server) == expected(EN_ES)


def test_credentials_reach_no_other_server(monkeypatch):
    monkeypatch.setenv("TIAD_RDF_TOKEN", "s3cret")
    with (
        scripted(answering()) as other,
        scripted(Answer(307, headers={"Location": other.url})) as server,
        pytest.raises(TiadError, match="redirects to another server"),
    ):
        read(server)
    assert server.requests[0].headers["Authorization"] == "Bearer s3cret"
    assert not other.requests


def test_credentials_reach_no_message(monkeypatch):
    monkeypatch.setenv("TIAD_RDF_USER", "ana")
    monkeypatch.setenv("TIAD_RDF_PASSWORD", "s3cret")
    with (
        scripted(
            lambda request: Answer(400, f"s3cret {request.headers['Authorization']}".encode())
        ) as server,
        pytest.raises(TiadError, match=r"\(\*\*\* Basic \*\*\*\)"),
    ):
        read(server)


def test_credentials_reach_no_store_or_log(tmp_path, caplog):
    caplog.set_level("INFO")
    with scripted(Answer(503), answering()) as server:
        endpoint = Endpoint(server.url.replace("//", "//ana:s3cret@") + "/sparql?key=s3cret-key")
        load(endpoint, store=tmp_path / "store").export(tmp_path / "all.nq")
    assert server.requests[0].path == "/sparql?key=s3cret-key"
    assert server.requests[0].headers["Authorization"] == "Basic YW5hOnMzY3JldA=="
    written = [(tmp_path / name).read_text() for name in ("all.nq", "store/manifest.json")]
    assert "s3cret" not in "".join([*written, caplog.text, repr(endpoint)])


def sent_logins(*servers):
    return [{request.headers.get("Authorization") for request in server.requests} for server in servers]


def test_a_login_in_the_url_wins_and_the_environments_goes_to_the_other_server(monkeypatch):
    monkeypatch.setenv("TIAD_RDF_TOKEN", "s3cret")
    monkeypatch.setenv("TIAD_RDF_PASSWORD", "other")
    with scripted(answering()) as own, scripted(answering()) as bare:
        pairs(Endpoint(own.url.replace("//", "//ana@")), Endpoint(bare.url))
    assert sent_logins(own, bare) == [{"Basic YW5hOg=="}, {"Bearer s3cret"}]


def test_of_several_servers_only_the_one_named_gets_the_environments_login(monkeypatch):
    monkeypatch.setenv("TIAD_RDF_TOKEN", "s3cret")

    def guarded(request):
        return answering()(request) if "Authorization" in request.headers else Answer(401)

    with scripted(answering()) as public, scripted(guarded) as private:
        with pytest.raises(TiadError, match="set TIAD_RDF_SERVER"):
            pairs(Endpoint(public.url), Endpoint(private.url))
        monkeypatch.setenv("TIAD_RDF_SERVER", f"{private.url}/any/path")
        pairs(Endpoint(public.url), Endpoint(private.url))
    assert sent_logins(public, private) == [{None}, {None, "Bearer s3cret"}]


def test_a_download_is_tried_again_and_gets_no_credentials(monkeypatch, waits):
    monkeypatch.setenv("TIAD_RDF_TOKEN", "s3cret")
    whole = turtle(EN_ES, ("en", "es")).encode()
    cut = Answer(body=whole + whole, headers={"Content-Length": 3 * len(whole)})
    with (
        scripted(Answer(503), cut, Answer(body=whole)) as mirror,
        scripted(Answer(302, headers={"Location": mirror.url})) as server,
    ):
        assert pairs(f"{server.url}/en-es.ttl") == expected(EN_ES)
    assert waits == [0.5, 1]
    assert sent_logins(server, mirror) == [{None}, {None}]


def test_a_key_in_the_url_stays_out_of_a_connections_error():
    with pytest.raises(TiadError, match="cannot be reached") as refusal:
        pairs(Endpoint(f"http://127.0.0.1:{free_port()}/sparql?key=k3y"))
    assert "k3y" not in str(refusal.value)
