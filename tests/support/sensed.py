"""A small Welsh-French run whose source states senses, with every kind of row that a writer can meet."""

from tiad_rdf.model.glosses import read_gloss
from tiad_rdf.model.run import Evidence, Input, in_order, on_sense, reviewed
from tiad_rdf.model.verdicts import Verdict, pair
from tiad_rdf.model.words import Concept, Sense, Translation, Word, sense_key
from tiad_rdf.writers.result import Result

MODEL = "tiny--<model>"
ODD_GLOSS = "=1+1 </noscript></script>\nand & more"
GPL = "https://spdx.org/licenses/GPL-3.0-or-later"
SENSES = [
    ("banc", "noun", "mound, hillock", {"butte": 0.4}),
    ("banc", "noun", "bank (for money)", {"banque": 0.9, "caisse": 0.6}),
    ("banc", "noun", "savings bank", {"banque": 0.7}),
    ("ceffyl", "noun", "horse", {"cheval": 0.9}),
    ("ci", "noun", "dog", {"chien": 0.9}),
    ("cwtsh", "noun", "cuddle", {}),
    ("dŵr", "noun", "water", {"eau": 0.9}),
    ("haul", "noun", "sun", {"soleil": 0.95}),
    ("golau'r haul", "noun", "sunlight", {"soleil": 0.8}),
    ("mynd", "verb", "to go", {"aller": 0.9}),
    ("od", "noun", ODD_GLOSS, {}),
    ("tŷ", "noun", "house", {"maison": 0.9}),
]


def sensed_run(target="fr"):
    """In it, a person accepted caisse, and a model proposed butte, with no path, and chien."""
    senses, rows = [], []
    for form, pos, gloss, translations in SENSES:
        word = Word(form, pos, "cy")
        number = 1 + sum(sense.headword == word for sense in senses)
        sense = Sense(word, sense_key(word, "", gloss), number, (read_gloss(gloss, "en", pos),))
        senses.append(sense)
        for other, confidence in translations.items():
            row = Translation(
                word,
                Word(other, pos, target),
                confidence,
                paths=() if other == "butte" else ((Word(sense.glosses[0].terms[0].form, pos, "en"),),),
                concept=Concept("a wordnet", "1", "a barking animal") if other == "chien" else None,
                proposed_by=MODEL if other in ("butte", "chien") else "",
            )
            rows.append(on_sense(row, sense))
    run = Result(
        source="cy",
        target=target,
        name="ranker",
        translations=tuple(sorted(rows, key=in_order)),
        senses=tuple(senses),
        scorer="ranker",
        settings={"topics": "bundled, my.topics"},
        inputs=(Input("cy-en", "", GPL, "A compiler"), Input("en-fr", "", GPL, "A compiler")),
        version="0",
        base_iri="http://localhost:8000/",
        evidence=lambda: Evidence("", {}, {}),
    )
    (accepted,) = (row for row in rows if row.target.form == "caisse")
    verdict = Verdict(*pair(*accepted.pair), True, "2026-01-01T00:00:00Z", sense=accepted.sense_key)
    return reviewed(run, {verdict.key: verdict})
