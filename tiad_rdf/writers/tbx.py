"""A termbase in TBX-Basic, of ISO 30042:2019. Each sense of a source word is a concept."""

from typing import IO
from xml.sax.saxutils import escape

from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import pair
from tiad_rdf.writers.entries import genders_in, headwords, provenance, title

# The dialect's closed lists. Anything else is `other`.
_POS = ("noun", "verb", "adjective", "adverb")
_GENDERS = ("masculine", "feminine", "neuter")


def write_tbx(run: Run, file: IO[bytes]) -> None:
    genders = genders_in(run)
    file.write(_header(run).encode())
    concepts = ((word, rows) for word in headwords(run, genders) for rows in word.senses)
    for number, (word, rows) in enumerate(concepts, 1):
        source, targets = _term(word.form, word.pos, word.gender), ""
        for row in rows:
            verdict = run.verdicts.get(pair(row.source, row.target))
            preferred = verdict is not None and run.source in verdict.preferred_for
            gender, note = genders.get(row.target, ""), f"Confidence: {row.confidence:.6f}"
            targets += _term(row.target.form, row.target.pos or row.pos, gender, note, preferred=preferred)
        file.write(
            f'      <conceptEntry id="c{number}">\n'
            f'        <langSec xml:lang="{run.source}">\n{source}        </langSec>\n'
            f'        <langSec xml:lang="{run.target}">\n{targets}        </langSec>\n'
            "      </conceptEntry>\n".encode()
        )
    file.write(b"    </body>\n  </text>\n</tbx>\n")


def _header(run: Run) -> str:
    terms = [f"Published by {run.publisher}."] if run.publisher else []
    terms.append(f"Licence: {run.license}" if run.license else "No licence is stated.")
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic" style="dca" xml:lang="en">
  <tbxHeader>
    <fileDesc>
      <titleStmt><title>{title(run)}</title></titleStmt>
      <publicationStmt>{"".join(f"<p>{escape(line)}</p>" for line in terms)}</publicationStmt>
      <sourceDesc>{"".join(f"<p>{line}</p>" for line in provenance(run))}</sourceDesc>
    </fileDesc>
  </tbxHeader>
  <text>
    <body>
"""


def _term(form: str, pos: str, gender: str, note: str = "", *, preferred: bool = False) -> str:
    data = [("partOfSpeech", pos if pos in _POS else "other")] if pos else []
    data += [("grammaticalGender", gender if gender in _GENDERS else "other")] if gender else []
    data += [("administrativeStatus", "preferredTerm-admn-sts")] if preferred else []
    notes = [f"Part of speech: {pos}"] if pos and pos not in _POS else []
    notes += [f"Gender: {gender}"] if gender and gender not in _GENDERS else []
    inner = "".join(f'<termNote type="{category}">{value}</termNote>' for category, value in data)
    inner += "".join(f"<note>{text}</note>" for text in (*notes, note) if text)
    return f"          <termSec><term>{escape(form)}</term>{inner}</termSec>\n"
