"""`load --links` with a wordnet in WN-LMF, whose only IRIs are those of the interlingual index."""

import gzip

import pytest
from published import BASE

from tiad_rdf import TiadError, infer, load, publish, validate

ILI = "http://ili.globalwordnet.org/ili/"
WORDNET = """<LexicalResource><Lexicon label="Net" language="en" license="CC BY 4.0">
<LexicalEntry id="e1"><Lemma writtenForm="bench" partOfSpeech="n"/><Sense synset="s1"/><Sense synset="s2"/>
</LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="bench" partOfSpeech="v"/><Sense synset="s3"/></LexicalEntry>
<Synset id="s1" ili="i1"/><Synset id="s2" ili="i2"/><Synset id="s3" ili="i3"/></Lexicon></LexicalResource>"""


def test_entries_are_linked_to_their_meanings_in_the_store_and_in_a_release(tmp_path):
    (tmp_path / "en-es.tsv").write_text("bench\tbanco\tnoun\n")
    (tmp_path / "fr-es.tsv").write_text("banc\tbanco\tnoun\n")
    (tmp_path / "net.xml").write_text(WORDNET)
    store = load(*tmp_path.glob("*.tsv"), store=tmp_path / "store", license="CC0-1.0")
    store.add(infer(store, source="en", target="fr", scorer="otic"))
    store = load(tmp_path / "net.xml", store=store.path, links=True)
    found = store.graph.query(
        f"SELECT ?meaning {{ <{store.base_iri}word/en/bench-noun> ontolex:denotes ?meaning }}"
    )
    assert sorted(str(meaning) for (meaning,) in found) == [f"{ILI}i1", f"{ILI}i2"]

    publish(store, folder=tmp_path / "site", base_iri=BASE, license="CC-BY-4.0")
    (linkset,) = (tmp_path / "site").glob("links-*-denotes.nt.gz")
    assert gzip.decompress(linkset.read_bytes()).decode().count(ILI) == 2
    assert "licenses/by/4.0/" in (tmp_path / "site" / "void.ttl").read_text()
    assert validate(tmp_path / "site").problems == ()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("net.xml", WORDNET.replace("ili=", "other="), "none of its words' synsets has an `ili`"),
        ("wn-data-eng.tab", "00000001-n\tlemma\tbench\n", "Give the wordnet as WN-LMF"),
    ],
)
def test_a_wordnet_with_no_index_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(TiadError, match=message):
        load(tmp_path / name, store=tmp_path / "store", links=True)
