"""A run in the formats that lexicographers' and translators' tools open: TEI, LIFT and TBX."""

import uuid
from collections import defaultdict
from typing import IO

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.run import Run
from tiad_rdf.model.verdicts import mark_of
from tiad_rdf.writers.credits import credit_lines, proposal, standing
from tiad_rdf.writers.entries import Meaning, genders_in, headwords
from tiad_rdf.writers.markup import templates


def write_template(name: str, run: Run, file: IO[bytes]) -> None:
    document = _TEMPLATES.get_template(name).render(
        run=run,
        title=run.title or f"{language_name(run.source)}-{language_name(run.target)} dictionary",
        credits=credit_lines(run),
        words=headwords(run),
        genders=genders_in(run),
        verdict=lambda row: mark_of(run.verdict_on(row), row.source),
    )
    file.write(f"{document}\n".encode())


def _guid(name: str, namespace: uuid.UUID = uuid.NAMESPACE_URL) -> uuid.UUID:
    return uuid.uuid5(namespace, name)


def _gloss_texts(sense: Meaning) -> dict[str, str]:
    """Return the author's glosses as one text for each language, which is all that LIFT allows."""
    texts = defaultdict(list)
    for gloss in sense.glosses:
        texts[gloss.language].append(gloss.text)
    return {language: "; ".join(parts) for language, parts in texts.items()}


def _standings(sense: Meaning) -> str:
    """Say which of a sense's words are checked and which are guesses, as in `banc, banque: a guess.`"""
    forms = defaultdict(list)
    for row in sense.rows:
        forms[standing(row)].append(row.target.form)
    return " ".join(f"{', '.join(words)}: {phrase}." for phrase, words in forms.items())


_TEMPLATES = templates(
    __package__,
    guid=_guid,
    gloss_texts=_gloss_texts,
    standing=standing,
    standings=_standings,
    proposal=proposal,
)
