"""A run as one page of HTML, which a reader can search in each of its languages, and print."""

from collections import Counter
from typing import IO

from tiad_rdf.model.normal import plain_letters
from tiad_rdf.model.run import Run
from tiad_rdf.writers.credits import INFLECTIONS, credits_of, origin
from tiad_rdf.writers.entries import Headword, headwords
from tiad_rdf.writers.markup import templates
from tiad_rdf.writers.offline_search import search_tables
from tiad_rdf.writers.presentation import Presentation, direction_of, interface_for

_TEMPLATES = templates(__package__)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def write_page(run: Run, file: IO[bytes]) -> None:
    words = sorted(headwords(run), key=_alphabetical)
    glosses = Counter(gloss.language for word in words for sense in word.senses for gloss in sense.glosses)
    gloss_languages = [language for language, _ in glosses.most_common()]
    look = Presentation(run, interface_for([run.target, *gloss_languages]))
    tables = search_tables(run, words, gloss_languages)
    searched = [side["language"] for side in tables["sides"]]
    credits = credits_of(run)
    if any(side["stems"] for side in tables["sides"]):
        credits.append(INFLECTIONS)
    page = _TEMPLATES.get_template("dictionary.html").render(
        run=run,
        look=look,
        words=words,
        tables=tables,
        names={language: look.name_of(language) for language in searched},
        labels_glosses=len(gloss_languages) > 1,
        origin=origin(run),
        credits=credits,
        direction_of=direction_of,
    )
    file.write(f"{page}\n".encode())


def _alphabetical(word: Headword) -> str:
    """File a word by its letters, so that an affix such as `-aji` stands under A."""
    return plain_letters(word.form).casefold().lstrip("-=*'’")
