"""The main flows in a real Firefox, behind a real nginx, under another base IRI than the store's."""

import base64
import json
import socket
import subprocess
from contextlib import suppress

import pytest
from sensed import sensed_run
from servers import free_port
from serving import RUN, TOKEN, eventually, make_store, marks, proxied, running, served

pytestmark = pytest.mark.slow

ENTER, CONTROL = "\ue007", "\ue009"
# With no DNS, Firefox reaches only the addresses that a test gives it.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    """Speaks Marionette, whose messages are JSON arrays, each after its length and a colon."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._read()
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read()
        if error:
            raise RuntimeError(error["message"])
        return result.get("value") if isinstance(result, dict) else result

    def script(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments, sandbox=None)

    def keys(self, *texts, holding=""):
        strokes = [(kind, key) for key in "".join(texts) for kind in ("keyDown", "keyUp")]
        strokes = [*(("keyDown", key) for key in holding), *strokes, *(("keyUp", key) for key in holding)]
        actions = [{"type": kind, "value": key} for kind, key in strokes]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, selector, times=1):
        place = {"type": "pointerMove", "x": 0, "y": 0}
        place["origin"] = self.send("FindElement", using="css selector", value=selector)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") * times]
        self.send(
            "PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [place, *presses]}]
        )

    def shows(self, selector, text):
        def is_shown():
            script = (
                "return document.readyState == 'complete' && document.querySelector(arguments[0])?.innerText"
            )
            with suppress(RuntimeError):  # The page may be going.
                return text in (self.script(script, selector) or "")

        eventually(is_shown)

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    announced = profile / "MarionetteActivePort"
    with running(program("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile):
        port = eventually(lambda: announced.exists() and announced.read_text().strip(), 180)
        with socket.create_connection(("127.0.0.1", int(port)), 180) as connection:
            yield Firefox(connection)


@pytest.fixture(scope="module")
def site(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    port = free_port()
    base, store = f"http://127.0.0.1:{port}/lexicon/", make_store(folder)
    with (
        served(store, "--review", "--base-iri", base) as server,
        proxied(program("nginx"), folder, port, server, "/lexicon/"),
    ):
        yield base, store


def test_search_review_and_go_back(firefox, site):
    base, store = site
    firefox.send("Navigate", url=f"{base}?token={TOKEN}")
    firefox.click("[name=q]")
    firefox.keys("and/o")
    firefox.shows("#suggestions", "et/ou")
    firefox.send("Navigate", url=f"{base}search?q=and/or")
    firefox.shows(".identity", f"{base}word/en/and%2For-noun")
    firefox.send("Navigate", url=f"{base}run/{RUN}")
    count = int(firefox.script("return document.querySelector('[name=translations]').value"))
    firefox.send("Navigate", url=f"{base}review?word=summer-noun")
    firefox.keys("r", "n", "estival", ENTER)
    firefox.shows(".question [aria-current=true]", "estival")
    firefox.keys("p")
    firefox.shows(".question .preferred", "estival")
    assert marks(store) == {("summer", "été"): "rejected", ("summer", "estival"): "preferred"}
    firefox.keys("uu")
    eventually(lambda: marks(store) == {("summer", "été"): "rejected"})
    firefox.send("Back")
    firefox.shows("[name=translations]", str(count - 1))
    firefox.send("Navigate", url=f"{base}review?at=0")
    firefox.click("#keys .accepted", times=2)
    firefox.shows("#progress", "1 accepted")
    firefox.keys("z", holding=CONTROL)
    firefox.shows("#progress", "0 accepted")
    assert marks(store) == {("summer", "été"): "rejected"}


def test_a_spreadsheet_and_a_query(firefox, site, tmp_path):
    base, _ = site
    (tmp_path / "done.csv").write_text("source,target,verdict\nbench,banquette,no\n")
    firefox.send("Navigate", url=f"{base}verdicts?token={TOKEN}")
    (chooser,) = firefox.send("FindElement", using="css selector", value="[type=file]").values()
    firefox.send("ElementSendKeys", id=chooser, text=str(tmp_path / "done.csv"))
    firefox.click("#sheet button")
    firefox.shows("#report", "1 rejected")
    firefox.send("Navigate", url=f"{base}query")
    firefox.click("#examples button")
    firefox.shows("#results tbody", "banque")
    results = firefox.script("return document.querySelector('#results tbody').innerHTML")
    assert f"{base}run/{RUN}/bench-noun/banc-noun" in results and "banquette" not in results


def test_the_offline_dictionary_searches_from_far_down_the_page_and_prints(firefox, program, tmp_path):
    sensed_run().write(tmp_path / "a.html")
    firefox.send("SetWindowRect", width=450, height=500)
    firefox.send("Navigate", url=(tmp_path / "a.html").as_uri())
    for typed, entry in (("chevaux", "ceffyl"), ("l'eau", "dŵr"), ("went", "mynd"), ("soleil", "haul nom")):
        firefox.script("scrollTo(0, 1e6)")
        firefox.click("input", times=3)
        firefox.keys(typed)
        firefox.shows("#found p", entry)
        top = firefox.script("return document.querySelector('#found p').getBoundingClientRect().top")
        assert 0 < top < firefox.script("return innerHeight")
    (tmp_path / "a.pdf").write_bytes(base64.b64decode(firefox.send("Print")))
    printed = subprocess.check_output([program("pdftotext"), tmp_path / "a.pdf", "-"], text=True)
    assert "cwtsh" in printed and "cuddle" in printed and "A compiler" in printed
