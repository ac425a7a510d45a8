"""The RDF of each page of a release, as Turtle and as JSON-LD."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter
from sys import intern
from typing import NamedTuple

from tiad_rdf.publishing.edition import page_of
from tiad_rdf.rdf import ntriples
from tiad_rdf.rdf.iris import Iris
from tiad_rdf.rdf.vocab import ONTOLEX, PREFIXES, RDF, VARTRANS

_MEMBER, _FORM, _TYPE = f"<{VARTRANS}trans>", f"<{ONTOLEX}lexicalForm>", f"<{RDF}type>"
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_NAMESPACE_AND_NAME = re.compile(r"(.*[#/:])([A-Za-z]\w*)", re.ASCII)

_Statement = tuple[str, ...]
"""Three terms, as N-Triples has them."""


class Document(NamedTuple):
    page: str
    turtle: str
    json_ld: str
    """It holds no `<`, so no word can end the script element around it."""


class _Term(NamedTuple):
    """A term in its short forms, which make the files half as large."""

    turtle: str
    name: str
    """An IRI as a JSON string."""
    value: str
    """Any term as a JSON-LD object."""
    prefix: str = ""


class Documents:
    """Each page's statements: those from or to an IRI on it, and the forms of the entries that they name."""

    def __init__(self, iris: Iris, entry_pages: Mapping[str, Sequence[str]], blocks: Iterable[bytes]) -> None:
        self._iris = iris
        self._terms: dict[str, _Term] = {}
        self._pages: dict[str, Sequence[str]] = {f"<{iri}>": pages for iri, pages in entry_pages.items()}
        self._statements: dict[str, list[_Statement]] = defaultdict(list)
        self._about: dict[str, list[_Statement]] = {entry: [] for entry in self._pages}
        """For each entry and each of its forms, the statements about them all."""
        for terms in chain.from_iterable(map(ntriples.statements, blocks)):
            subject, predicate, term = statement = tuple(map(intern, terms))
            if subject in self._about:
                self._about[subject].append(statement)
                if predicate == _FORM:
                    self._about.setdefault(term, self._about[subject])
            # A run's own page would otherwise list every translation.
            for page in {*(() if predicate == _MEMBER else self._homes(subject)), *self._homes(term)}:
                self._statements[page].append(statement)

    def __len__(self) -> int:
        return len(self._statements)

    def __iter__(self) -> Iterator[Document]:
        for page, own in self._statements.items():
            named = (self._about.get(term, ()) for term in set(chain.from_iterable(own)))
            yield self._document(page, sorted(set(own).union(*named)))

    def _homes(self, term: str) -> Sequence[str]:
        pages = self._pages.get(term)
        if pages is None:
            iri = term[1:-1]
            is_ours = term[0] == "<" and self._iris.owns(iri)
            pages = self._pages[term] = (page_of(iri.removeprefix(self._iris.base)),) if is_ours else ()
        return pages

    def _document(self, page: str, statements: Sequence[_Statement]) -> Document:
        terms = {term: self._short(term) for term in set(chain.from_iterable(statements))}
        paragraphs, nodes = [], []
        for subject, own in groupby(statements, itemgetter(0)):
            lines, fields = [], [f'"@id":{terms[subject].name}']
            for predicate, same in groupby(own, itemgetter(1)):
                values = [terms[statement[2]] for statement in same]
                verb = "a" if predicate == _TYPE else terms[predicate].turtle
                lines.append(f"{verb} {', '.join([value.turtle for value in values])}")
                if predicate == _TYPE:
                    fields.append(f'"@type":[{",".join([value.name for value in values])}]')
                else:
                    fields.append(f"{terms[predicate].name}:[{','.join([value.value for value in values])}]")
            paragraphs.append(f"\n{terms[subject].turtle} " + " ;\n  ".join(lines) + " .\n")
            nodes.append(f"{{{','.join(fields)}}}")
        used = {
            prefix: PREFIXES[prefix] for prefix in sorted({term.prefix for term in terms.values()} - {""})
        }
        header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in used.items())
        context = _json({"@base": self._iris.base, **used})
        return Document(
            page,
            f"@base <{self._iris.base}> .\n{header}{''.join(paragraphs)}",
            f'{{"@context":{context},"@graph":[{",".join(nodes)}]}}',
        )

    def _short(self, term: str) -> _Term:
        if term in self._terms:
            return self._terms[term]
        if term[0] == '"':
            (text, language), datatype = ntriples.read_literal(term), term.rpartition('"')[2][3:-1]
            kind = {"@language": language} if language else {"@type": datatype} if datatype else {}
            return _Term(term, "", _json({"@value": text, **kind}))
        iri = term[1:-1]
        if self._iris.owns(iri):
            path = iri.removeprefix(self._iris.base)
            return _Term(f"<{path}>", f'"{path}"', f'{{"@id":"{path}"}}')
        split = _NAMESPACE_AND_NAME.fullmatch(iri)
        if split and (prefix := _PREFIX_OF.get(split[1])):
            name = f"{prefix}:{split[2]}"
            return self._terms.setdefault(term, _Term(name, f'"{name}"', f'{{"@id":"{name}"}}', prefix))
        return _Term(term, f'"{iri}"', f'{{"@id":"{iri}"}}')


def _json(value: Mapping[str, str]) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
