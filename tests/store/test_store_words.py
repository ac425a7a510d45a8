"""The table of links, the word graph that is made from it, and the cache that keeps that."""

import os

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tiad_rdf import Word
from tiad_rdf.files import cache
from tiad_rdf.model.words import Entry, Link
from tiad_rdf.store.link_index import LinkIndex
from tiad_rdf.store.tables import LinkTable

TEXTS = st.sampled_from(["", "a", 'é"\n'])


def entries(*languages):
    word = st.builds(Word, st.sampled_from("xy"), st.sampled_from(["", "noun"]), st.sampled_from(languages))
    return st.builds(Entry, word, *[TEXTS] * 6)


DIRECTIONS = st.sampled_from(["", "LR", "RL"])
# A store does not keep a link's slot, and senses have tests of their own.
UNKEPT = {"slot": st.just(""), "source_sense": st.none(), "place": st.just(0)}
LINKS = st.lists(
    st.builds(Link, entries("en", "fr"), entries("es"), *[TEXTS] * 3, DIRECTIONS, TEXTS, **UNKEPT), max_size=6
)


@given(LINKS)
def test_a_table_gives_back_its_distinct_links_in_order(links):
    table, distinct = LinkTable.of(links + links), list(dict.fromkeys(links))
    assert list(table.links()) == distinct


@given(LINKS)
def test_the_index_finds_the_links_that_a_search_does(links):
    distinct = list(dict.fromkeys(links))
    index = LinkIndex([LinkTable.of(distinct[:2]), LinkTable.of(distinct[2:])], around=lambda word: True)
    bare = [
        Link(link.left, link.right, link.iri, direction=link.direction, gloss=link.gloss) for link in distinct
    ]
    for link in bare:
        words = {link.left.word, link.right.word}
        assert link.left in index.entries_of(link.left.word)
        assert link in index.links_of(link.right.word)
        assert index.between(link.right.word, link.left.word) == [
            other for other in bare if {other.left.word, other.right.word} == words
        ]
    unknown = Word("no such word", "", "en")
    assert index.between(unknown, unknown) == index.links_of(unknown) == index.entries_of(unknown) == []


@given(LINKS, st.data())
def test_the_index_holds_only_the_links_that_are_asked_for(links, data):
    words = sorted({entry.word for link in links for entry in (link.left, link.right)})
    around = {word for word in words if data.draw(st.booleans())}
    among = {word.form for word in words if data.draw(st.booleans())}
    index = LinkIndex([LinkTable.of(links)], around.__contains__, among)
    for link in links:
        left, right = link.left.word, link.right.word
        is_asked_for = bool(around & {left, right}) or among >= {left.form, right.form}
        assert bool(index.between(left, right)) == is_asked_for


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 25_000)
    (tmp_path / "notes.txt").write_bytes(bytes(30_000))
    built = []
    for key in "abacab":
        cache.cached(tmp_path, key, lambda key=key: built.append(key) or {"x": np.zeros(10_000, np.uint8)})
        for path in tmp_path.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
    assert built == list("abcb")
    assert len(list(tmp_path.iterdir())) == 3
