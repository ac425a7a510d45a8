import numpy as np
import pytest

from tiad_rdf import Store, Word, WordGraph, infer
from tiad_rdf.scoring.ranker.glosses import GlossTranslator, Inferred

ENGLISH_FRENCH = {
    "apple": ["pomme"],
    "zebra": ["zèbre"],
    "bench": ["banc"],
    "seat": ["siège"],
    "spring": ["printemps", "ressort", "source"],
    "fountain": ["source"],
    "season": ["saison"],
    "boy": ["garçon"],
}


def glossed(folder, *entries):
    """Return for each gloss of some Welsh entries its rows into French, the best first."""
    pairs = [(english, french) for english, words in ENGLISH_FRENCH.items() for french in words]
    rows = "".join(f"{english}\tnoun\ten\t{french}\tnoun\tfr\n" for english, french in pairs)
    (folder / "en-fr.tsv").write_text(rows, encoding="utf-8")
    lines = "".join(f"{headword}\t{gloss}\tnoun\n" for headword, gloss in entries)
    (folder / "cy-en.tsv").write_text(lines, encoding="utf-8")
    found = {}
    for row in infer(Store.from_sources(folder), source="cy", target="fr"):
        found.setdefault(row.source_sense.gloss, []).append(row)
    return found


def forms(rows):
    return [row.target.form for row in rows]


def test_a_sense_gets_only_what_its_own_glosses_lead_to(tmp_path):
    found = glossed(tmp_path, ("afal", "zebra"), ("afal", "apple"))
    assert {gloss: forms(rows) for gloss, rows in found.items()} == {"zebra": ["zèbre"], "apple": ["pomme"]}


def test_senses_that_share_a_translation_both_keep_it_with_their_own_paths(tmp_path):
    found = glossed(tmp_path, ("ffynnon", "spring"), ("ffynnon", "fountain"))
    for gloss, rows in found.items():
        (row,) = (row for row in rows if row.target.form == "source")
        assert [[word.form for word in path] for path in row.paths] == [[gloss]]
    assert found.keys() == {"spring", "fountain"}


def test_even_the_last_of_many_senses_gets_its_best_word(tmp_path):
    glosses = ["apple", "zebra", "bench", "seat", "season", "fountain", "boy"]
    found = glossed(tmp_path, *(("peth", gloss) for gloss in glosses))
    assert {gloss: forms(rows) for gloss, rows in found.items()} == {
        gloss: ENGLISH_FRENCH[gloss] for gloss in glosses
    }


def test_a_note_supports_the_word_that_also_translates_it(tmp_path):
    found = glossed(tmp_path, ("tarddell", "spring (a fountain)"), ("afal", "apple"))
    first, second, _ = found["spring (a fountain)"]
    assert first.target.form == "source" and first.confidence > second.confidence + 0.05


@pytest.mark.parametrize("gloss", ["2SG.M", "unidentified plant"])
def test_a_gloss_that_leads_nowhere_stays_blank(tmp_path, gloss):
    assert glossed(tmp_path, ("peth", gloss), ("afal", "apple")).keys() == {"apple"}


def test_a_phrase_with_no_path_takes_only_a_guess_that_translates_a_part_of_it():
    def word(form, language):
        return Word(form, "noun", language)

    links = [("hole", "en", "agujero", "es"), ("trou", "fr", "agujero", "es")]
    links += [("trou noir", "fr", "agujero negro", "es"), ("grand magasin", "fr", "almacén", "es")]
    links += [("twll du", "cy", "black hole", "en"), ("twll", "cy", "hole", "en")]
    graph = WordGraph.from_pairs((word(a, one), word(b, other)) for a, one, b, other in links)
    guesses = [("hole", "trou"), ("black hole", "trou noir"), ("black hole", "grand magasin")]
    inferred = Inferred(
        sources=np.array([graph.find(word(english, "en")) for english, _ in guesses]),
        targets=np.array([graph.find(word(french, "fr")) for _, french in guesses]),
        confidence=np.full(3, 0.9),
        is_joined=np.array([True, False, False]),
    )
    translator = GlossTranslator(graph, "en", "cy", "fr", lambda *_: inferred)
    assert graph.forms[list(translator.translations(word("black hole", "en")))].tolist() == ["trou noir"]
