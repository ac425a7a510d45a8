"""Pieces of HTML that the landing page and the words' pages share."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from string import Template

from tiad_rdf.model.languages import language_name
from tiad_rdf.model.words import Word
from tiad_rdf.publishing.selection import license_name
from tiad_rdf.rdf.runs import is_address


@cache
def resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def whole_page(title: str, head: str, body: str) -> str:
    """Return a page of a title, which is text, and a head and a body that are HTML already."""
    return Template(resource("page.html")).substitute(title=escape(title), head=head, body=body)


def section(heading: str, *parts: str) -> str:
    """Return a card of a heading and parts that are HTML already."""
    return "\n".join(["<section>", f"<h2>{heading}</h2>", *filter(None, parts), "</section>\n"])


def word_text(word: Word) -> str:
    return f'<bdi lang="{escape(word.language)}">{escape(word.form)}</bdi>'


def word_lists(languages: Iterable[str], root: str = "") -> str:
    """Return links to the list of each language's words, from a page that has this path to the base."""
    links = (f'<a href="{root}word/{one}/index.html">{escape(language_name(one))}</a>' for one in languages)
    return f"<p>Browse the words: {', '.join(links)}.</p>"


def facts(known: dict[str, str]) -> str:
    items = (f"<div><dt>{name}</dt><dd>{html}</dd></div>" for name, html in known.items() if html)
    return f"<dl>{''.join(items)}</dl>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], anchors: Iterable[str] = ()) -> str:
    """Return a table of cells that are HTML already. A row with an anchor can be linked to."""
    head, names = "".join(f"<th>{heading}</th>" for heading in headings), iter(anchors)
    body = "\n".join(
        f"<tr{anchor(next(names, ''))}>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows
    )
    return (
        f'<div class="table"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>'
    )


def anchor(name: str) -> str:
    return f' id="{escape(name)}"' if name else ""


def license_link(iri: str) -> str:
    return web_link(iri, license_name(iri)) or "Not recorded"


def web_link(target: str, text: str) -> str:
    """Link only to the web, since an IRI may also be `javascript:`."""
    return f'<a href="{escape(target)}">{escape(text)}</a>' if is_address(target) else escape(text)
