"""One dictionary, written in each of the forms that dictionaries are published in.

A dictionary is a list of (source word, target word, part of speech), with its two languages.
"""

import csv
import io
from urllib.parse import quote
from xml.sax.saxutils import escape

from pyoxigraph import Literal

EN_ES = [
    ("bench", "banco", "noun"),
    ("bank", "banco", "noun"),
    ("bank", "orilla", "noun"),
    ("child", "niño", "noun"),
    ("null", "nulo", "adjective"),
    ("miss", "echar de menos", "verb"),
    ("yes, of course", "claro", "adverb"),
    ("R&D", "I+D", "noun"),
]
ES_FR = [
    ("banco", "banc", "noun"),
    ("banco", "banque", "noun"),
    ("orilla", "rive", "noun"),
    ("niño", "enfant", "noun"),
    ("nulo", "nul", "adjective"),
    ("echar de menos", "regretter", "verb"),
    ("claro", "bien sûr", "adverb"),
    ("agua", "l'eau", "noun"),
]
EN_FR = [
    ["bank", "banc", "noun"],
    ["bank", "banque", "noun"],
    ["bank", "rive", "noun"],
    ["bench", "banc", "noun"],
    ["bench", "banque", "noun"],
    ["child", "enfant", "noun"],
    ["miss", "regretter", "verb"],
    ["null", "nul", "adjective"],
    ["yes, of course", "bien sûr", "adverb"],
]
"""The candidates that those two give."""

TAGS = {"noun": "n", "adjective": "adj", "verb": "vblex", "adverb": "adv"}
LEXINFO = "http://www.lexinfo.net/ontology/2.0/lexinfo#"
PREFIXES = f"""
@prefix : <http://example.org/> .
@prefix apertium: <http://wiki.apertium.org/wiki/Bidix#> .
@prefix dbnary: <http://kaiko.getalp.org/dbnary#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix lemon: <http://www.lemon-model.net/lemon#> .
@prefix lexinfo: <{LEXINFO}> .
@prefix lexinfo3: <http://www.lexinfo.net/ontology/3.0/lexinfo#> .
@prefix lime: <http://www.w3.org/ns/lemon/lime#> .
@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix tr: <http://purl.org/net/translation#> .
@prefix vartrans: <http://www.w3.org/ns/lemon/vartrans#> .
"""

_V2_LINK = "{t} a vartrans:Translation ; vartrans:source {sa} ; vartrans:target {sb} ."
_V2_ENTRY = (
    "{s} ontolex:isSenseOf {e} . {e} ontolex:lexicalForm {f} ; %s . "
    "{f} ontolex:writtenRep {text}@{language} ."
)
_CANONICAL = "{e} ontolex:sense {s} ; ontolex:canonicalForm {f} ; lexinfo3:partOfSpeech lexinfo3:{pos} ."
_TAGGED = _CANONICAL + " {f} ontolex:writtenRep {text}@{language} ."
# For each shape, the Turtle of an entry and of a translation.
SHAPES = {
    "v2": (_V2_ENTRY % "lexinfo:partOfSpeech lexinfo:{pos}", _V2_LINK),
    "raw v2": (_V2_ENTRY % "lexinfo:morphosyntacticProperty apertium:sg, apertium:{tag}", _V2_LINK),
    "paradigm names": (_V2_ENTRY % "lexinfo:morphosyntacticProperty apertium:house__{tag}", _V2_LINK),
    "v1": (
        "{s} lemon:isSenseOf {e} . {e} lemon:lexicalForm {f} ; lexinfo:partOfSpeech lexinfo:{pos} ."
        "{f} lemon:writtenRep {text}@{language} .",
        "{t} a tr:Translation ; tr:translationSense {sb}, {sa} .",
    ),
    "relates": (
        _TAGGED + " {e} ontolex:otherForm {plural} ; ontolex:lexicalForm {plural} ."
        '{plural} ontolex:writtenRep "plural"@{language} .',
        "{t} a vartrans:Translation ; vartrans:relates {sa}, {sb} .",
    ),
    "between senses": (_TAGGED, "{sa} vartrans:translation {sb} ."),
    "between entries": (_TAGGED, "{ea} vartrans:translatableAs {eb} ."),
    "language on the lexicon": (
        _CANONICAL
        + ' {f} ontolex:writtenRep {text} . :{language} lime:language "{language}" ; lime:entry {e} .',
        _V2_LINK,
    ),
    "dbnary": (_TAGGED, "{t} dbnary:isTranslationOf {ea} ; dbnary:writtenForm {text}@{language} ."),
}


def _names(row, languages):
    """Return the IRIs, as Apertium RDF forms them, of a translation and of its two entries and senses."""
    root = "http://linguistic.linkeddata.es/id/apertium"
    names = [
        f"{quote(word, safe='')}-{TAGS[row[2]]}-{code}" for word, code in zip(row, languages, strict=False)
    ]
    entries = [f"{root}/lexicon{code.upper()}/{name}" for name, code in zip(names, languages, strict=True)]
    translation = f"{root}/tranSet{'-'.join(languages).upper()}/{'_'.join(names)}"
    return translation, entries, [f"{translation}-{code}-sense" for code in languages]


def turtle(rows, languages, shape="v2"):
    entry, link = SHAPES[shape]
    lines = [PREFIXES]
    for row in rows:
        translation, entries, senses = _names(row, languages)
        for word, language, iri, sense in zip(row, languages, entries, senses, strict=False):
            side = {"text": Literal(word), "language": language, "pos": row[2], "tag": TAGS[row[2]]}
            nodes = {"e": iri, "s": sense, "f": f"{iri}-form", "plural": f"{iri}-plural"}
            lines.append(entry.format(**side, **{name: f"<{node}>" for name, node in nodes.items()}))
        nodes = zip(("t", "ea", "eb", "sa", "sb"), (translation, *entries, *senses), strict=True)
        lines.append(link.format(**side, **{name: f"<{node}>" for name, node in nodes}))
    return "\n".join(lines) + "\n"


def dix_of(entries, paradigms=""):
    section = f'<section id="main">\n{entries}</section>'
    return f"<dictionary>\n<pardefs>{paradigms}</pardefs>\n{section}\n</dictionary>\n"


def dix(rows, languages=None):
    def side(word, pos):
        return escape(word).replace(" ", "<b/>") + f'<s n="{TAGS[pos]}"/>'

    return dix_of(
        "".join(f"<e><p><l>{side(a, pos)}</l><r>{side(b, pos)}</r></p></e>\n" for a, b, pos in rows)
    )


def _tiad_cells(rows, languages):
    for row in rows:
        translation, entries, senses = _names(row, languages)
        yield [row[0], entries[0], senses[0], translation, senses[1], entries[1], row[1], LEXINFO + row[2]]


def saved_as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def tiad_2019(rows, languages):
    header = "written_rep_a lex_entry_a sense_a trans sense_b lex_entry_b written_rep_b POS".split()  # noqa: SIM905
    return saved_as_csv([header, *_tiad_cells(rows, languages)], delimiter="\t", quoting=csv.QUOTE_ALL)


def tiad_2021(rows, languages):
    return "".join(
        " , ".join(f'"{cell}"' for cell in cells) + " ,\n" for cells in _tiad_cells(rows, languages)
    )


def acoli(rows, languages):
    lines = []
    for source, *iris, target, _ in _tiad_cells(rows, languages):
        words = [f"{Literal(word)}@{code}" for word, code in zip((source, target), languages, strict=True)]
        lines.append("\t".join([words[0], *(f"<{iri}>" for iri in iris), "", words[1], ""]) + "\n")
    return "".join(lines)


def listing(rows, languages):
    return "".join(f"{a}\t{pos}\t{languages[0]}\t{b}\t{pos}\t{languages[1]}\n" for a, b, pos in rows)


def gold(rows, languages=None):
    return "".join("\t".join(row) + "\n" for row in rows)


def submission(rows, languages=None):
    return "".join("\t".join(row) + "\t0.5\n" for row in rows)


def spreadsheet(rows, languages, separator=";"):
    head = [["My glossary", "", ""], ["", "", ""], [*languages, "Part of speech"]]
    return "\ufeff" + saved_as_csv([*head, *rows[:2], ["", "", ""], *rows[2:]], delimiter=separator)


TABLES = {
    tiad_2019: ".tsv",
    tiad_2021: ".csv",
    acoli: ".tsv",
    listing: ".tsv",
    gold: ".txt",
    submission: ".tsv",
    spreadsheet: ".csv",
}
"""Each layout's writer, and the suffix that such files have."""
