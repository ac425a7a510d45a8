"""Tables of suggestions are trusted as far as they agree with our own evidence."""

import csv
import random

import pytest

from tiad_rdf import Ranker, Store, TiadError, gloss, infer

FRENCH = {
    "dog": "chien",
    "cat": "chat",
    "house": "maison",
    "water": "eau",
    "sun": "soleil",
    "moon": "lune",
    "tree": "arbre",
    "bread": "pain",
    "milk": "lait",
    "horse": "cheval",
    "book": "livre",
    "hand": "main",
    "fish (animal)": "poisson",
    "night": "nuit",
    "salt": "sel",
    "egg": "œuf",
    "bird": "oiseau",
    "knife": "couteau",
    "snow": "neige",
    "rain": "pluie",
}
UNKNOWN = "qwzx-stick used at the second feast"


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "cy-en.tsv"
    glosses = [*FRENCH, UNKNOWN, "black", "bad spirit"]
    path.write_text("".join(f"gair{'x' * at}\t{text}\n" for at, text in enumerate(glosses)), encoding="utf-8")
    return Store.from_sources(path)


def firsts(store, folder, rows, name="mt.en-fr.tsv"):
    path = folder / name
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    result = infer(store, source="cy", target="fr", scorer=Ranker(evidence=path if rows else ()))
    return {row.source_sense.gloss: row for row in reversed(result.translations)}


def test_a_good_table_leads_even_where_no_path_does(lexicon, tmp_path):
    rows = {**FRENCH, "bad spirit": "mauvais esprit", UNKNOWN: "bâton de fête"}.items()
    found = firsts(lexicon, tmp_path, rows)
    assert found["bad spirit"].target.form == "mauvais esprit"
    assert (found[UNKNOWN].target.form, found[UNKNOWN].is_supported) == ("bâton de fête", False)
    assert found[UNKNOWN].proposed_by == found["dog"].proposed_by == "mt.en-fr.tsv"
    assert found["dog"].is_supported and found["dog"].confidence > found[UNKNOWN].confidence


@pytest.mark.parametrize("seed", range(3))
def test_a_shuffled_table_changes_no_first_word(lexicon, tmp_path, seed):
    words = list(FRENCH.values())
    random.Random(seed).shuffle(words)
    found, alone = (firsts(lexicon, tmp_path, rows) for rows in (list(zip(FRENCH, words, strict=True)), []))
    assert {text: row.target for text, row in found.items()} == {
        text: row.target for text, row in alone.items()
    }


def test_a_suggested_slur_is_never_written(lexicon, tmp_path):
    found = firsts(lexicon, tmp_path, [*FRENCH.items(), ("black", "nègre")])
    assert found["black"].target.form == "noir"


def test_either_order_of_columns_will_do_if_the_name_gives_it(lexicon, tmp_path):
    turned = [(word, text) for text, word in FRENCH.items()]
    assert firsts(lexicon, tmp_path, turned, "mt.fr-en.tsv")["dog"].proposed_by
    with pytest.raises(TiadError, match="opposite order"):
        firsts(lexicon, tmp_path, turned)


@pytest.mark.slow
def test_recorded_suggestions_lead_on_a_real_lexicon(real_data, tmp_path):
    folder = real_data / "two-glosses" / "hdi"
    with (folder / "senses.tsv").open(encoding="utf-8") as file:
        senses = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["en"]]
    with (tmp_path / "xed-en.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows((row["headword"], row["en"], row["pos"]) for row in senses)
    authors = {row["en"]: row["fr"].lower() for row in senses}

    def agreement(**settings):
        result = gloss(tmp_path / "xed-en.tsv", target="fr", top=1, scorer=Ranker(**settings)).result
        return sum(row.target.form.lower() in authors.get(row.source_sense.gloss, "") for row in result)

    assert agreement(evidence=folder / "model.en-fr.tsv") > 1.1 * agreement()
