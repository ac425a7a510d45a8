"""Putting together, from queries/endpoint/, queries that name only the properties an endpoint uses."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from string import Template
from typing import NamedTuple

from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.runtime.resources import QUERIES
from tiad_rdf.sources.rdf.roles import ROLES

_UNTAGGED, _OWN_LANGUAGE = "untagged", "own-language"
_SURVEYED = [role for role in ROLES if role not in ("type", "license", "credit")]
_WORD_ROLES = ("written", "form", "canonical", "sense of", "sense")
_COLUMNS = ("sense", "entry", "form", "word", "language", "pos", "tag", "gender")
_VARIABLES = ["?translation", *(f"?{name}{side}" for side in "AB" for name in _COLUMNS)]


class Shape(NamedTuple):
    """One way in which an endpoint's data leads from a word to its translation."""

    patterns: str
    """Finds the two words and their languages."""
    with_grammar: str
    """Also finds their parts of speech, tags and genders."""
    directed: bool


class DictionaryQuery(NamedTuple):
    """The translations of one shape between two languages, spelled as the data spells them."""

    shape: Shape
    language_a: str
    language_b: str

    def page(self, first: str, end: str) -> str:
        patterns = self.shape.with_grammar
        texts = {"language_a": self.language_a, "language_b": self.language_b, "first": first, "end": end}
        return compose(
            "page",
            variables=" ".join(variable for variable in _VARIABLES if variable in patterns),
            patterns=patterns,
            **{name: literal(text) for name, text in texts.items()},
        )


def compose(name: str, **parameters: str) -> str:
    return Template(_text(name)).substitute(parameters)


def survey_of_properties() -> str:
    probes = {term: f"?subject {term} ?object" for role in _SURVEYED for term in ROLES[role]}
    for term in ROLES["written"] + ROLES["written form"]:
        probes[f"{_UNTAGGED}{term}"] = f'?subject {term} ?object FILTER (LANG(?object) = "")'
    for language, form in product(ROLES["language"], ROLES["form"] + ROLES["canonical"]):
        probes[f"{_OWN_LANGUAGE}{language}{form}"] = f"?subject {language} ?object ; {form} ?form"
    selects = (
        f"{{ SELECT ({literal(item)} AS ?item) {{ {probe} }} LIMIT 1 }}" for item, probe in probes.items()
    )
    return compose("properties", probes="\n  UNION ".join(selects))


def survey_of_graphs() -> str:
    roles = (*_WORD_ROLES, "source", "relates", "shortcut", "translation of")
    return compose("graphs", properties=f"({'|'.join(term for role in roles for term in ROLES[role])})")


def shapes(used: Iterable[str]) -> list[Shape]:
    """Return the shapes that data may have if it uses these properties."""
    used = set(used)
    terms = {role: [term for term in ROLES[role] if term in used] for role in _SURVEYED}
    lemmas_vary = bool(terms["form"])
    terms["sense of"] += [f"^{term}" for term in terms["sense"]]
    terms["form"] += terms["canonical"]
    terms["own language"] = [
        term for term in terms["language"] if any(item.startswith(_OWN_LANGUAGE + term) for item in used)
    ]
    if not (terms["form"] and terms["written"]):
        return []
    paths = {
        role.replace(" ", "_"): found[0] if len(found) == 1 else f"({'|'.join(found)})"
        for role, found in terms.items()
        if found
    }
    untagged = any(item.startswith(_UNTAGGED) for item in used)
    return list(_shapes(paths, lemmas_vary, untagged))


def _shapes(paths: Mapping[str, str], lemmas_vary: bool, untagged: bool) -> Iterator[Shape]:
    lemma = ["canonical form wins X", "other form is no lemma X"] if lemmas_vary else []
    language = ["entry's language X", "lexicon's language X"] if untagged else []
    tagged = "perhaps untagged X" if untagged else "tagged X"
    for relation in ("directed", "undirected", "shortcut", "dbnary"):
        sides = "A" if relation == "dbnary" else "AB"
        checks = ["is translation", "has no other category"] if relation.endswith("directed") else []
        own_language = ["target language"] if untagged and relation == "dbnary" else []
        # Each end is a sense or else the entry itself.
        for ends in product(("sense", "entry") if "sense_of" in paths else ("entry",), repeat=len(sides)):
            if not (link := _patterns([relation], paths)):
                continue
            senses = "".join(side for side, end in zip(sides, ends, strict=True) if end == "sense")
            words = [link, _patterns(["sense X"], paths, senses), _patterns(["word X"], paths, sides)]
            # The grammar goes before the languages: after them, Virtuoso 7.2 can leave it unbound.
            grammar = _patterns(["part of speech X", "tags X", "gender X"], paths, sides)
            rest = [
                _patterns(language + lemma, paths, sides),
                _patterns(own_language + checks, paths),
                _patterns([tagged], paths, "AB"),
            ]
            texts = ["\n".join(filter(None, [*words, extra, *rest])) for extra in ("", grammar)]
            for side, end in zip(sides, ends, strict=True):
                texts = [text.replace(f"?end{side}", f"?{end}{side}") for text in texts]
            yield Shape(texts[0], texts[1], relation != "undirected")


def _patterns(names: Iterable[str], paths: Mapping[str, str], sides: str = "A") -> str:
    """Return some patterns once for each side, but for those that need a property which is not in use."""
    templates = [Template(re.sub(r"X\b", side, _named_patterns()[name])) for side in sides for name in names]
    usable = (template for template in templates if paths.keys() >= set(template.get_identifiers()))
    return "\n".join(template.substitute(paths) for template in usable)


@cache
def _named_patterns() -> dict[str, str]:
    sections = (section.partition("\n") for section in _text("patterns").split("## ")[1:])
    return {name: body.strip() for name, _, body in sections}


@cache
def _text(name: str) -> str:
    text = (QUERIES / "endpoint" / f"{name}.rq").read_text(encoding="utf-8")
    return re.sub(r"(?m)^# .*\n", "", text)
