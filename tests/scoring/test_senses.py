import numpy as np

from tiad_rdf import Word, WordGraph
from tiad_rdf.scoring import senses


def noun(text):
    form, language = text.split("@")
    return Word(form, "noun", language)


def graph_of(text):
    return WordGraph.from_pairs(tuple(map(noun, link.split("="))) for link in text.split())


GRAPH = graph_of(
    """
    banco@es=bench@en banco@es=benko@eo banco@es=banc@fr bench@en=benko@eo benko@eo=banc@fr
    banco@es=bank@en banco@es=banko@eo banco@es=banque@fr bank@en=banko@eo banko@eo=banque@fr
    banco@es=shoal@en
    bank@en=orilla@es orilla@es=rive@fr orilla@es=berge@fr bordo@eo=rive@fr bordo@eo=berge@fr
    bank@en=talud@es talus@fr=talús@ca
    """
)


def numbers(*words):
    return np.array([GRAPH.find(noun(word)) for word in words])


def test_translations_are_grouped_where_the_evidence_allows():
    sources = numbers(*["bank@en"] * 4, "bench@en")
    targets = numbers("banque@fr", "berge@fr", "rive@fr", "talus@fr", "banc@fr")
    apart = GRAPH.unlinked(numbers("bank@en"), numbers("orilla@es"))
    assert senses.group(apart, sources, targets).tolist() == [0, 1, 1, -1, -1]
    assert senses.group(GRAPH, sources[:0], targets[:0]).tolist() == []


def test_a_hub_joins_no_senses():
    spokes = " ".join(f"cosa@es=chose{n}@fr" for n in range(senses.MAX_LINKS + 1))
    graph = graph_of(f"{spokes} thing@en=afero@eo")
    words = np.array([graph.find(noun(word)) for word in ("thing@en", "chose0@fr", "chose1@fr")])
    assert senses.group(graph, words[[0, 0]], words[1:]).tolist() == [-1, -1]
