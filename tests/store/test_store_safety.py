"""Real processes that are killed, run out of disk or meet each other."""

import resource
import signal
import subprocess
import sys
from itertools import count

import pytest

from tiad_rdf import Store, infer, load
from tiad_rdf.store.handle import snapshot_of

# Runs a command, and kills itself just before its Nth step that changes the disk.
KILLED = """
import os, signal, sys
from tiad_rdf.cli import main

left = int(sys.argv[1])
def hook(event, arguments):
    global left
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.link", "os.mkdir", "os.remove", "os.rmdir"):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
main(sys.argv[2:])
"""


def triples(path):
    return frozenset(map(str, snapshot_of(Store.open(path)).engine()))


def start(*arguments, **options):
    command = [sys.executable, "-m", "tiad_rdf", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def listing(path, language, size):
    path.write_text("".join(f"w{number}\tnoun\t{language}\tp{number}\tnoun\tes\n" for number in range(size)))
    return path


@pytest.mark.parametrize("command", ["load", "save", "remove"])
def test_a_kill_at_any_step_leaves_the_old_content_or_the_new(store, tmp_path, command):
    arguments = {
        "load": ["load", listing(tmp_path / "de-es.tsv", "de", 5), "--store", store.path],
        "save": ["infer", store.path, "--from", "en", "--to", "fr", "--threshold", "0.95", "--save"],
        "remove": ["remove", store.path, "es-pt"],
    }[command]
    before, seen = triples(store.path), set()
    for step in count(1, 4):
        done = subprocess.run(
            [sys.executable, "-B", "-c", KILLED, str(step), *arguments], capture_output=True
        )
        seen.add(triples(store.path))
        if done.returncode != -signal.SIGKILL:
            break
    assert done.returncode == 0 or b"has no dictionary or run" in done.stderr
    assert step > 10
    assert seen == {before, triples(store.path)}
    assert len(seen) == 2


def test_a_kill_inside_oxigraph_loses_nothing_and_the_next_load_clears_up(store, tmp_path):
    before, earlier = triples(store.path), set(store.path.glob("data/*/graph"))
    with start("load", listing(tmp_path / "de-es.tsv", "de", 5000), "--store", store.path) as process:
        while process.poll() is None and set(store.path.glob("data/*/graph")) == earlier:
            pass
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert triples(store.path) == before
    store.close()
    assert len(load(listing(tmp_path / "it-es.tsv", "it", 1), store=tmp_path / "store").dictionaries) == 6
    assert len(list(tmp_path.glob("store/data/*/graph"))) == 1


def test_saving_leaves_one_generation(store):
    path = store.path
    store.close()
    with start("infer", path, "--from", "en", "--to", "pt", "--save") as process:
        process.communicate()
    assert len(list(path.glob("data/*/graph"))) == 1
    assert len(Store.open(path).runs) == 2


def test_a_killed_first_load_can_be_run_again(examples, tmp_path):
    for step in (2, 3, 5, 12):
        arguments = ["load", examples, "--store", tmp_path / str(step)]
        assert subprocess.run([sys.executable, "-B", "-c", KILLED, str(step), *arguments]).returncode < 0
        assert len(load(examples, store=tmp_path / str(step)).dictionaries) == 5


@pytest.mark.parametrize("room", [2_000, 60_000, 200_000])
def test_a_full_disk_gives_a_message_and_loses_nothing(store, tmp_path, room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    before = triples(store.path)
    process = start(
        "load", listing(tmp_path / "de-es.tsv", "de", 2000), "--store", store.path, preexec_fn=fill_disk
    )
    message = process.communicate()[1]
    assert process.returncode == 1
    assert "free space" in message
    assert "Traceback" not in message
    assert triples(store.path) == before


def test_two_writers_both_land_while_a_reader_keeps_its_view(store, tmp_path):
    graph, expected = store.graph, infer(store, source="en", target="fr").translations
    size = len(graph)
    files = [listing(tmp_path / f"{language}-es.tsv", language, 500) for language in ("de", "it")]
    writers = [start("load", path, "--store", store.path) for path in files]
    while any(writer.poll() is None for writer in writers):
        assert len(graph) == size
        assert infer(Store.open(store.path), source="en", target="fr").translations == expected
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    assert len(graph) == size < len(store.graph)
    assert len(store.dictionaries) == 7
