"""What the tests of the files that `gloss` gives back share."""

import io

from tiad_rdf import Translation, Word
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.glossing.protocol import Additions
from tiad_rdf.sources.protocol import ReadOptions


def opened(kind, name, content, **options):
    """Return an `OwnFile` of some kind for text or bytes."""
    content = content.encode() if isinstance(content, str) else content
    return kind(InputFile(name, name, lambda: io.BytesIO(content)), ReadOptions(**options))


def row(form, confidence=0.5, **fields):
    return Translation(Word("", "", "cy"), Word(form, "", "fr"), confidence, **fields)


def glossed(file, by_gloss, language="fr", credit=""):
    """Return a file's bytes with words or rows on the senses that have some glosses."""
    rows = {
        link.slot: [row(word) if isinstance(word, str) else word for word in by_gloss[link.gloss]]
        for link in file.links
        if link.gloss in by_gloss
    }
    return file.glossed(Additions(language, rows, credit))


def marks(file):
    """Return what was suggested and what is written in each marked sense, and whether that is a guess."""
    return [(mark.suggested, mark.written, mark.is_guess) for mark in file.findings.marked]
