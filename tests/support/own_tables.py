"""Glossing a table with made-up words, and editing it as its owner would."""

import csv
import io

from tiad_rdf import Translation, Word
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.glossing.tables import Table
from tiad_rdf.sources.protocol import ReadOptions

FRENCH = {"house": ["maison"], "bank": ["banque", "banc"], "apple": ["pomme"], "dog": ["chien"]}


def opened(content, name="cy-en.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    return Table(InputFile(name, name, lambda: io.BytesIO(content)), ReadOptions(**options))


def guess(form, confidence=0.9, language="fr", **fields):
    return Translation(Word("x", "", "cy"), Word(form, "", language), confidence, **fields)


def glossed(content, name="cy-en.csv", words=FRENCH, language="fr", credit="", **options):
    """Return a table in which each sense has the words that are listed for its gloss."""
    table = opened(content, name, **options)
    rows = {
        link.slot: [
            guess(word, language=language) if isinstance(word, str) else word for word in words[link.gloss]
        ]
        for link in table.links
        if link.gloss in words
    }
    return table.glossed(Additions(language, rows, credit))


def glosses(content, name="cy-en.csv", **options):
    """Return the headword and gloss of each link."""
    return sorted((link.left.word.form, link.gloss) for link in opened(content, name, **options).links)


def marks(content, name="cy-en.csv", language="fr"):
    """Return what the table records for each sense, by its first gloss."""
    table = opened(content, name)
    gloss_at = {link.slot: link.gloss for link in reversed(table.links)}
    return {gloss_at[marked.slot]: marked for marked in table.findings.marked if marked.language == language}


def persons_words(content, name="cy-en.csv"):
    return {gloss: marked.written for gloss, marked in marks(content, name).items() if not marked.is_guess}


def rows_of(content, separator=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


def as_csv(rows, separator=","):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()
