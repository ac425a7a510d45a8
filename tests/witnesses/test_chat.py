"""`--llm`, against servers that misbehave and against a real one."""

import json
import random
import sys
from pathlib import Path

import pytest
from scripted import Answer, scripted
from servers import free_port, running

from tiad_rdf import Store, TiadError, gloss, infer
from tiad_rdf.witnesses import chat

KEY = "sk-not-a-real-key-0123456789"
FRENCH = {"dog": "chien", "cat": "chat", "house": "maison", "water": "eau", "threshing floor": "aire"}
WELSH = """Welsh,English,POS
ci,dog,noun
cath,cat,noun
cartref,house,noun
dyfroedd,water (not a cartref),noun
llawrdyrnu,threshing floor,noun
cŵn,plural of ci,noun
yn,PROG,particle
"""
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def _own_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(chat, "user_cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.fixture
def welsh(tmp_path):
    path = tmp_path / "welsh.csv"
    path.write_text(WELSH, encoding="utf-8")
    return path


def asked(request):
    return list(json.loads(json.loads(request.body)["messages"][-1]["content"]))


def reply(text):
    body = {"choices": [{"index": 0, "message": {"role": "assistant", "content": text}}]}
    return Answer(body=json.dumps(body).encode(), headers={"Content-Type": "application/json"})


def translator(request):
    answers = {line: FRENCH[line.split(" [")[0].split(" (")[0]] for line in asked(request)}
    return reply(f"Here you are:\n```json\n{json.dumps(answers)}\n```")


def failure(status):
    body = json.dumps({"error": {"message": f"Bad key {KEY}"}}).encode()
    return Answer(status, body, {"Content-Type": "application/json", "Retry-After-Ms": "1"})


def test_only_glosses_are_sent_and_the_same_command_gives_the_same_file(cli, welsh, tmp_path):
    with scripted(translator) as server:
        command = "gloss", welsh, "--to", "fr", "--llm", server.url, "--llm-model", "tiny", "-o"
        done = cli(*command, tmp_path / "one.csv")
        cli(*command, tmp_path / "two.csv")
    (request,) = server.requests
    assert request.path == "/v1/chat/completions" and f"Bearer {KEY}" in request.headers.values()
    assert asked(request) == [
        "cat [noun]",
        "dog [noun]",
        "house [noun]",
        "threshing floor [noun]",
        "water (not a …) [noun]",
    ]
    assert f"5 glosses, with no headwords, in 1 request to tiny at {server.url}/v1" in done.stderr
    text = (tmp_path / "one.csv").read_text("utf-8")
    assert text == (tmp_path / "two.csv").read_text("utf-8")
    assert "threshing floor,noun,aire" in text and "tiny" in text


def test_nothing_is_sent_for_words_that_have_no_glosses(examples):
    with scripted(translator) as server, pytest.raises(TiadError, match="sent only glosses"):
        infer(Store.from_sources(examples), source="en", target="fr", llm=server.url, llm_model="tiny")
    assert not server.requests


def test_the_outputs_name_the_model_and_never_the_key(cli, welsh, tmp_path):
    store = tmp_path / "store"
    cli("load", welsh, "--store", store)
    with scripted(translator) as server:
        flags = "--from", "cy", "--to", "fr", "--llm", server.url, "--llm-model", "tiny-model"
        outputs = [tmp_path / f"out.{suffix}" for suffix in ("ttl", "csv", "jsonl", "html", "lift")]
        done = cli("infer", store, *flags, "--save", *(part for path in outputs for part in ("-o", path)))
        explained = cli("explain", store, *flags, "--word", "ci").stdout
    assert "proposed by tiny-model and supported" in explained
    assert all("tiny-model" in path.read_text("utf-8") for path in outputs)
    assert {row.proposed_by for row in Store.open(store).result("cy-fr")} >= {"tiny-model"}
    assert KEY not in done.output
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (failure(401), "refused the key"),
        (failure(429), "rate limit"),
        (failure(404), "has no model tiny"),
        (failure(400), "status 400"),
        (Answer(body=b"<html>Welcome</html>", headers={"Content-Type": "text/html"}), "does not speak"),
        (Answer(body=b"{}", headers={"Content-Type": "application/json"}), "does not speak"),
    ],
)
def test_a_failure_ends_clearly_and_the_next_run_resumes(welsh, monkeypatch, answer, message):
    monkeypatch.setattr(chat, "BATCH", 3)
    answers = [translator, answer]
    with scripted(
        lambda request: translator(request) if len(server.requests) == 1 else answers[-1]
    ) as server:
        with pytest.raises(TiadError, match=message) as caught:
            gloss(welsh, target="fr", llm=server.url, llm_model="tiny")
        assert KEY not in str(caught.value) and caught.value.__context__ is None
        server.requests.clear()
        gloss(welsh, target="fr", llm=server.url, llm_model="tiny")
    assert [len(asked(request)) for request in server.requests] == [2]


def test_a_dead_server_leaves_the_output_alone(cli, welsh, tmp_path):
    flags = "--llm", f"http://127.0.0.1:{free_port()}/v1", "--llm-model", "tiny"
    done = cli("gloss", welsh, "--to", "fr", "-o", tmp_path / "out.csv", *flags, status=1)
    assert "does not answer" in done.stderr and not (tmp_path / "out.csv").exists()


def test_a_reply_that_holds_the_key_is_not_kept(welsh, tmp_path):
    with scripted(lambda request: reply(json.dumps(dict.fromkeys(asked(request), KEY)))) as server:
        made = gloss(welsh, target="fr", llm=server.url, llm_model="tiny")
    assert KEY.encode() not in made.content
    assert not [path for path in (tmp_path / "cache").rglob("*.json") if KEY in path.read_text()]


@pytest.mark.parametrize("seed", range(50))
def test_a_damaged_reply_never_puts_a_word_on_another_gloss(seed):
    rng = random.Random(seed)
    right = {f'gloss "{number}", or: so': f"mot {number}" for number in range(8)}
    items = rng.sample(list(right.items()), rng.randint(0, 8)) + [("never asked", "intrus")] * rng.randint(
        0, 1
    )
    text = rng.choice(["", "Sure! "]) + json.dumps(dict(items), indent=rng.choice([None, 1]))
    text = text[: rng.choice([len(text), rng.randrange(len(text))])]
    assert chat.answers_in(text, list(right)).items() <= right.items()


@pytest.mark.parametrize("text", ['["chien", "chat"]', "chien\nchat", '{"1": "chien", "2": "chat"}'])
def test_answers_that_only_their_order_could_place_are_not_taken(text):
    assert chat.answers_in(text, ["cat", "dog"]) == {}


def test_submit_has_no_llm(cli, tmp_path):
    assert "No such option" in cli("submit", "-o", tmp_path, "--llm", "http://127.0.0.1:1", status=2).stderr


@pytest.mark.slow
def test_a_real_servers_nonsense_does_no_harm(program, welsh, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    port = free_port()
    command = [
        program("transformers"),
        "serve",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--device",
        "cpu",
    ]
    with running(command, tmp_path, f"http://127.0.0.1:{port}/health"):
        made = gloss(welsh, target="fr", top=1, llm=f"http://127.0.0.1:{port}/v1", llm_model=SMALL_MODEL)
    assert made.result.settings["llm_model"] == SMALL_MODEL
    assert len(list((tmp_path / "cache").rglob("*.json"))) == 1
    alone = gloss(welsh, target="fr", top=1).result
    assert {row.pair for row in alone if row.confidence > 0.5} <= {row.pair for row in made.result}
