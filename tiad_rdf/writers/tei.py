"""A dictionary in TEI, as FreeDict encodes it."""

from collections.abc import Iterator, Mapping
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from tiad_rdf.model.run import Run
from tiad_rdf.model.words import Word
from tiad_rdf.writers.entries import Headword, genders_in, headwords, provenance, title

# FreeDict's usual labels. The rest keep their LexInfo names.
_LABELS = {
    "noun": "n",
    "properNoun": "pn",
    "verb": "v",
    "adjective": "adj",
    "adverb": "adv",
    "pronoun": "pron",
    "preposition": "prep",
    "conjunction": "conj",
    "numeral": "num",
    "masculine": "masc",
    "feminine": "fem",
    "neuter": "neut",
    "commonGender": "common",
}


def write_tei(run: Run, file: IO[bytes]) -> None:
    genders = genders_in(run)
    words = list(headwords(run, genders))
    file.write(_header(run, len(words)).encode())
    for word in words:
        file.write("".join(_entry(word, genders)).encode())
    # TEI does not allow an empty body.
    file.write((b"" if words else b"      <p/>\n") + b"    </body>\n  </text>\n</TEI>\n")


def _header(run: Run, size: int) -> str:
    publisher = escape(run.publisher or "Unpublished")
    terms = "No licence is stated. The licences of its sources apply."
    if run.license:
        terms = f"Available under <ref target={quoteattr(run.license)}>{escape(run.license)}</ref>."
    sources = "".join(f"        <p>{line}</p>\n" for line in provenance(run))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt>
        <title>{title(run)}</title>
        <respStmt><resp>Maintainer</resp><name>{escape(run.publisher or "[up for grabs]")}</name></respStmt>
      </titleStmt>
      <editionStmt><edition>0.1</edition></editionStmt>
      <extent>{size} headwords</extent>
      <publicationStmt>
        <publisher>{publisher}</publisher>
        <availability><p>{terms}</p></availability>
      </publicationStmt>
      <sourceDesc>
{sources}      </sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <body>
"""


def _entry(word: Headword, genders: Mapping[Word, str]) -> Iterator[str]:
    yield f'      <entry xml:lang="{word.senses[0][0].source.language}">\n'
    yield f"        <form><orth>{escape(word.form)}</orth></form>{_grammar(word.pos, word.gender)}\n"
    for number, rows in enumerate(word.senses, 1):
        yield f'        <sense n="{number}">\n'
        for row in rows:
            target = row.target
            grammar = _grammar("" if target.pos == word.pos else target.pos, genders.get(target, ""))
            yield (
                f'          <cit type="trans" xml:lang="{target.language}">'
                f"<quote>{escape(target.form)}</quote>{grammar}</cit>"
                f"<!-- confidence {row.confidence:.6f} -->\n"
            )
        yield "        </sense>\n"
    yield "      </entry>\n"


def _grammar(pos: str, gender: str) -> str:
    inner = f"<pos>{_LABELS.get(pos, pos)}</pos>" if pos else ""
    inner += "".join(f"<gen>{_LABELS.get(name, name)}</gen>" for name in gender.split())
    return f"<gramGrp>{inner}</gramGrp>" if inner else ""
