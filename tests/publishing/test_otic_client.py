"""TIAD's OTIC baseline (sid-unizar/OTIC) reads an endpoint by the graph patterns that are restated here."""

import pytest

import tiad_rdf

DICTIONARIES = {
    "en-es": [("bench", "banco"), ("bank", "banco"), ("bank", "orilla")],
    "en-ca": [("cat", "gat")],
    "fr-es": [("banc", "banco"), ("rive", "orilla"), ("berge", "orilla"), ("berge", "banco")],
    "fr-ca": [("chat", "gat")],
}


def as_dix(rows):
    entries = "".join(f'<e><p><l>{a}<s n="n"/></l><r>{b}<s n="n"/></r></p></e>' for a, b in rows)
    section = f'<section id="main" type="standard">{entries}</section>'
    return f'<dictionary><sdefs><sdef n="n"/></sdefs>{section}</dictionary>'


def as_tsv(rows):
    return "".join(f"{a}\t{b}\tnoun\n" for a, b in rows)


def client_scores(graph, source, pivot, target):
    def select(variables, pattern):
        return list(graph.query(f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"))

    def only(pattern):
        # The client keeps the last row, so a second would cost it words.
        ((node,),) = select("?it", pattern)
        return node.n3()

    def translations(dictionary, entry):
        pattern = f"""{dictionary} vartrans:trans ?t .
            {{ ?t vartrans:source ?own ; vartrans:target ?other }}
            UNION {{ ?t vartrans:target ?own ; vartrans:source ?other }}
            ?own ontolex:isSenseOf {entry.n3()} . ?other ontolex:isSenseOf ?entry .
            ?lexicon lime:entry ?entry .
            MINUS {{ ?lexicon lime:entry {entry.n3()} }}"""
        return {found for (found,) in select("?entry", pattern)}

    first, second = (
        only(f'?it a vartrans:TranslationSet ; lime:language "{one}" ; lime:language "{pivot}"')
        for one in (source, target)
    )
    lexicon, written = (
        only(f'?it a lime:Lexicon ; lime:language "{source}"'),
        "ontolex:lexicalForm/ontolex:writtenRep",
    )
    scores = {}
    for entry, text in select("?entry ?text", f"{lexicon} lime:entry ?entry . ?entry {written} ?text"):
        pivots = translations(first, entry)
        for other in {other for one in pivots for other in translations(second, one)}:
            ((lemma, _),) = select("?text ?pos", f"{other.n3()} {written} ?text ; lexinfo:partOfSpeech ?pos")
            back = translations(second, other)
            scores[str(text), str(lemma)] = round(2 * len(pivots & back) / (len(pivots) + len(back)), 2)
    return scores


@pytest.mark.parametrize(("suffix", "content"), [("dix", as_dix), ("tsv", as_tsv)])
def test_the_client_finds_the_sets_and_scores_every_word(suffix, content, tmp_path):
    for name, rows in DICTIONARIES.items():
        (tmp_path / f"{name}.{suffix}").write_text(content(rows))
    store = tiad_rdf.load(*tmp_path.iterdir(), store=tmp_path / "store")
    store.add(tiad_rdf.infer(store, source="en", target="fr", scorer="otic"))
    assert client_scores(store.graph, "en", "ca", "fr") == {("cat", "chat"): 1}
    assert client_scores(store.graph, "en", "es", "fr") == {
        ("bench", "banc"): 1,
        ("bench", "berge"): 0.67,
        ("bank", "banc"): 0.67,
        ("bank", "rive"): 0.67,
        ("bank", "berge"): 1,
    }
