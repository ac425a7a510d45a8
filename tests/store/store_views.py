"""What the store's tests compare, and the small sources that they load."""

from pathlib import Path

from fixture_archives import unpack

from tiad_rdf import Word
from tiad_rdf.open_store import snapshot_of, verdicts_of
from tiad_rdf.sparql.index import index_of
from tiad_rdf.sparql.shards import Shards

BENCH, BANQUE, BANC = Word("bench", "noun", "en"), Word("banque", "noun", "fr"), Word("banc", "noun", "fr")


def names(store):
    return [dictionary.name for dictionary in store.dictionaries]


def statements(store):
    """The graph as its parts and verdicts give it, without the index."""
    shards = Shards(snapshot_of(store), verdicts_of(store).all())
    return frozenset(line for shard in shards for block in shard.blocks() for line in block.splitlines())


def indexed(store, base=None):
    index = index_of(snapshot_of(store), base)
    return sorted(map(str, index.engine))


def links(store):
    snapshot = snapshot_of(store)
    return {
        part.name: list(snapshot.contents.files(part).link_table().links())
        for part in snapshot.contents.of_kind("dictionary")
    }


def forms(store):
    return {entry.word.form for own in links(store).values() for link in own for entry in link[:2]}


def content(store):
    snapshot = snapshot_of(store)
    runs = {part.name: snapshot.run(part) for part in snapshot.contents.of_kind("run")}
    rows = {name: (run.translations, dict(run.settings), run.title) for name, run in runs.items()}
    return store.base_iri, store.dictionaries, links(store), rows, verdicts_of(store).all(), statements(store)


def table(path, *pairs):
    """Write pairs such as "cat gato" as a table of nouns in the languages that its name starts with."""
    path.parent.mkdir(parents=True, exist_ok=True)
    first, second = path.stem.split("-")[:2]
    rows = (f"{left}\tnoun\t{first}\t{right}\tnoun\t{second}\n" for left, right in map(str.split, pairs))
    path.write_text("".join(rows), encoding="utf-8")
    return path


def unpacked(fixture, folder):
    unpack(Path(__file__).parents[1] / "fixtures" / f"{fixture}.tar.xz", folder)
    return folder / "store"
