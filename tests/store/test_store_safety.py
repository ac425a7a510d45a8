"""Real processes that are killed, run out of disk, lack permission or meet each other."""

import json
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from store_views import BANQUE, BENCH, content, indexed, table, unpacked
from worlds import give_verdict

from tiad_rdf import Store, load

pytestmark = pytest.mark.slow

COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?t a tiad:InferredTranslation }"
COUNT_ALL = "SELECT (COUNT(*) AS ?n) WHERE { ?s ?p ?o }"
"""This query needs the whole store in the index, where `COUNT` needs only the runs."""
WARM = """
import itertools, os, shutil, signal, sys
import tiad_rdf.inference.pipeline, tiad_rdf.loading.loader, tiad_rdf.sparql.index, tiad_rdf.sparql.queries
from tiad_rdf.cli import main
"""
# Runs a command on copy after copy of a store. On copy N it is killed just before its Nth write to the disk.
KILLED = f"""{WARM}
store, copies, stride, *arguments = sys.argv[1:]

def hook(event, details):
    global left
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.link", "os.mkdir", "os.remove", "os.rmdir", "sqlite3.connect"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)

for left in itertools.count(1, int(stride)):
    copy = f"{{copies}}/{{left:04}}"
    shutil.copytree(store, copy)
    if not os.fork():
        sys.addaudithook(hook)
        main([copy if argument == store else argument for argument in arguments])
    status = os.waitstatus_to_exitcode(os.wait()[1])
    if status != -signal.SIGKILL:
        sys.exit(status)
"""
# Runs a command twice: first on a store of its own, which imports all that it needs, then with no privileges.
UNPRIVILEGED = f"""{WARM}
own, store, *arguments = sys.argv[1:]
main([own if argument == store else argument for argument in arguments], standalone_mode=False)
if os.getuid() == 0:
    os.setuid(65534)
main(arguments)
"""


def killed(folder, copies, stride, *arguments):
    """Return the copies of a store on which a command was killed, and last the one on which it ended."""
    command = [sys.executable, "-B", "-c", KILLED, folder, copies, stride, *arguments]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return sorted(copies.iterdir())


def start(*arguments, room=None):
    def fill_disk():
        if room:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-m", "tiad_rdf", *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, preexec_fn=fill_disk)


def listing(folder, language, size):
    return table(folder / f"{language}-es.tsv", *(f"w{number} p{number}" for number in range(size)))


@pytest.mark.parametrize("command", ["load", "save", "remove", "migrate"])
def test_a_kill_at_any_step_leaves_the_old_content_or_the_new(store, tmp_path, command):
    other = Store.from_sources(listing(tmp_path, "de", 5))
    give_verdict(other, BENCH, BANQUE, "rejected")
    other.export(tmp_path / "other.nq")
    folder = unpacked("store-format-1-tables", tmp_path / "old") if command == "migrate" else store.path
    arguments = {
        "save": ["infer", folder, "--from", "en", "--to", "fr", "--scorer", "otic", "--save"],
        "remove": ["remove", folder, "es-pt"],
    }.get(command, ["load", tmp_path / "other.nq", "--store", folder])
    copies = killed(folder, tmp_path / "copies", {"load": 1, "migrate": 2}.get(command, 4), *arguments)
    before, seen = content(Store.open(folder)), [content(Store.open(copy)) for copy in copies]
    assert len(copies) > 5
    assert before == seen[0] != seen[-1]
    assert all(own in (before, seen[-1]) for own in seen)
    assert seen.count(seen[-1]) > 1
    assert len(list(copies[-1].glob("data/*/parts"))) == 1


def test_a_killed_first_load_can_be_run_again(tmp_path):
    (tmp_path / "empty").mkdir()
    words = listing(tmp_path, "de", 5)
    for copy in killed(
        tmp_path / "empty", tmp_path / "copies", 1, "load", words, "--store", tmp_path / "empty"
    ):
        assert len(load(words, store=copy).dictionaries) == 1
        assert len(list(copy.glob("data/*/parts"))) == 1


@pytest.mark.parametrize("update", [False, True])
def test_a_kill_while_indexing_leaves_no_half_index(store, tmp_path, update):
    if update:
        indexed(store)
    give_verdict(store, BENCH, BANQUE, "rejected")
    copies = killed(store.path, tmp_path / "copies", 9, "query", store.path, "--query", COUNT)
    assert len(copies) > 4
    assert all(indexed(Store.open(copy)) == indexed(store) for copy in copies)


def test_a_kill_inside_oxigraph_loses_nothing_and_the_next_query_clears_up(store, tmp_path):
    load(listing(tmp_path, "de", 1000), store=store.path)
    with start("query", store.path, "--query", COUNT) as process:
        while process.poll() is None and not any(store.path.glob("index/*/graph/CURRENT")):
            pass
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert [int(row.n) for row in store.graph.query(COUNT)] == [12]
    assert len(list(store.path.glob("index/*/graph"))) == 1


@pytest.mark.parametrize(
    ("command", "room"),
    [("load", 300), ("load", 8_000), ("migrate", 1_500), ("query", 2_000), ("query", 400_000)],
)
def test_a_full_disk_gives_a_message_and_loses_nothing(store, tmp_path, command, room):
    words = listing(tmp_path, "de", 2000)
    folder = unpacked("store-format-1", tmp_path / "old") if command == "migrate" else store.path
    if command == "query":
        load(words, store=folder)
    before, manifest = content(Store.open(folder)), (folder / "manifest.json").read_bytes()
    arguments = (
        ["query", folder, "--query", COUNT_ALL] if command == "query" else ["load", words, "--store", folder]
    )
    process = start(*arguments, room=room)
    message = process.communicate()[1]
    assert process.returncode == 1
    assert "free space" in message
    assert "Traceback" not in message
    assert (content(Store.open(folder)), (folder / "manifest.json").read_bytes()) == (before, manifest)
    assert (len(list(folder.glob("data/*/parts"))), list(folder.glob("index/*/graph"))) == (1, [])


@pytest.mark.parametrize("migrating", [False, True])
def test_two_writers_both_land_while_a_reader_keeps_its_view(store, tmp_path, migrating):
    store = Store.open(unpacked("store-format-1", tmp_path / "old")) if migrating else store
    graph, expected = store.graph, store.result("en-fr").translations
    size = len(graph)
    writers = [start("load", listing(tmp_path, name, 200), "--store", store.path) for name in ("de", "it")]
    while any(writer.poll() is None for writer in writers):
        assert len(graph) == size
        assert Store.open(store.path).result("en-fr").translations == expected
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    assert len(graph) == size < len(store.graph)
    assert len(store.dictionaries) == 7


def test_two_first_queries_share_one_index(store, tmp_path):
    load(listing(tmp_path, "de", 1000), store=store.path)
    readers = [start("query", store.path, "--query", COUNT, "--format", "csv") for _ in range(2)]
    assert [reader.communicate()[0].split() for reader in readers] == [["n", "12"]] * 2
    assert len(list(store.path.glob("index/*/graph"))) == 1


@pytest.mark.parametrize("fixture", ["store-format-1", "store-format-2"])
def test_a_read_only_store_answers_sparql_under_its_verdicts(tmp_path, fixture):
    with tempfile.TemporaryDirectory() as name:  # Other users cannot reach pytest's own folders.
        folder = unpacked(fixture, Path(name))
        own = shutil.copytree(folder, tmp_path / "own")
        paths = [Path(name), *Path(name).rglob("*")]
        for path in paths:
            path.chmod(0o555)
        arguments = [own, folder, "query", folder, "--query", COUNT, "--format", "json"]
        done = subprocess.run(
            [sys.executable, "-c", UNPRIVILEGED, *arguments], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        first, end = json.JSONDecoder().raw_decode(done.stdout)
        assert first == json.loads(done.stdout[end:])
        assert int(first["results"]["bindings"][0]["n"]["value"]) == len(Store.open(own).result("en-fr"))
        assert sorted(paths[1:]) == sorted(Path(name).rglob("*"))
