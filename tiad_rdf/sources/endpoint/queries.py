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

_UNTAGGED = "untagged"
_ENTRY_LANGUAGE = "entry-language"
"""These two start the survey's names for a property with untagged text, and for an entry with a language."""
_SURVEYED = [role for role in ROLES if role not in ("type", "license", "credit")]
_WORD_ROLES = ("written", "form", "canonical", "sense of", "sense")
_COLUMNS = ("sense", "entry", "form", "word", "language", "pos", "tag", "gender")
_VARIABLES = ["?translation", *(f"?{name}{side}" for side in "AB" for name in _COLUMNS)]


class Shape(NamedTuple):
    """One way in which an endpoint's data leads from a word to its translation."""

    patterns: str
    """The SPARQL patterns that find the two words and their languages."""
    with_grammar: str
    """The same patterns, with those that find the words' parts of speech, tags and genders."""
    directed: bool


class DictionaryQuery(NamedTuple):
    """The translations of one shape between two languages, spelled as the data spells them."""

    shape: Shape
    language_a: str
    language_b: str

    def page(self, first: str, end: str) -> str:
        """Return the query for the rows whose keys lie from `first` up to `end`."""
        patterns = self.shape.with_grammar
        texts = {"language_a": self.language_a, "language_b": self.language_b, "first": first, "end": end}
        return compose(
            "page",
            variables=" ".join(variable for variable in _VARIABLES if variable in patterns),
            patterns=patterns,
            **{name: literal(text) for name, text in texts.items()},
        )


def compose(name: str, **parameters: str) -> str:
    """Return a query from queries/endpoint/, with its parameters filled in."""
    return Template(_text(name)).substitute(parameters)


def survey_of_properties() -> str:
    """Return the query that finds which of the properties that we know an endpoint uses."""
    probes = {term: f"?subject {term} ?object" for role in _SURVEYED for term in ROLES[role]}
    for term in ROLES["written"] + ROLES["written form"]:
        probes[f"{_UNTAGGED}{term}"] = f'?subject {term} ?object FILTER (LANG(?object) = "")'
    for language, form in product(ROLES["language"], ROLES["form"] + ROLES["canonical"]):
        probes[f"{_ENTRY_LANGUAGE}{language}{form}"] = f"?subject {language} ?object ; {form} ?form"
    selects = (
        f"{{ SELECT ({literal(item)} AS ?item) {{ {probe} }} LIMIT 1 }}" for item, probe in probes.items()
    )
    return compose("properties", probes="\n  UNION ".join(selects))


def survey_of_graphs() -> str:
    """Return the query that finds the named graphs which hold words or translations."""
    roles = (*_WORD_ROLES, "source", "relates", "shortcut", "translation of")
    alternatives = "|".join(term for role in roles for term in ROLES[role])
    return compose("graphs", properties=f"({alternatives})")


def shapes(used: Iterable[str]) -> list[Shape]:
    """Return the shapes that data may have if it uses these properties."""
    used = set(used)
    terms = {role: [term for term in ROLES[role] if term in used] for role in _SURVEYED}
    lemmas_vary = bool(terms["form"])
    terms["sense of"] += [f"^{term}" for term in terms["sense"]]
    terms["form"] += terms["canonical"]
    terms["own language"] = [
        term for term in terms["language"] if any(item.startswith(_ENTRY_LANGUAGE + term) for item in used)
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
    """Yield a shape for each relation in use, and for each choice of a sense or an entry at its ends."""
    kinds_of_end = ("sense", "entry") if "sense_of" in paths else ("entry",)
    for relation in ("directed", "undirected", "shortcut", "dbnary"):
        link = _patterns([relation], paths)
        if not link:
            continue
        sides = "A" if relation == "dbnary" else "AB"  # DBnary's translation is a bare word, with no entry.
        word = _patterns(["word X"], paths, sides)
        grammar = _patterns(["part of speech X", "tags X", "gender X"], paths, sides)
        conditions = _conditions(relation, paths, sides, lemmas_vary, untagged)
        for kinds in product(kinds_of_end, repeat=len(sides)):
            ends = dict(zip(sides, kinds, strict=True))
            sides_with_sense = "".join(side for side in sides if ends[side] == "sense")
            words = [link, _patterns(["sense X"], paths, sides_with_sense), word]
            yield Shape(
                patterns=_joined([*words, *conditions], ends),
                # The grammar goes before the languages: after them, Virtuoso 7.2 can leave it unbound.
                with_grammar=_joined([*words, grammar, *conditions], ends),
                directed=relation != "undirected",
            )


def _conditions(
    relation: str, paths: Mapping[str, str], sides: str, lemmas_vary: bool, untagged: bool
) -> list[str]:
    """Return the patterns that find the words' languages, and that keep only lemmas and translations."""
    of_each_side = []
    if untagged:
        of_each_side += ["entry's language X", "lexicon's language X"]
    if lemmas_vary:
        of_each_side += ["canonical form wins X", "other form is no lemma X"]
    of_relation = []
    if untagged and relation == "dbnary":
        of_relation.append("target language")
    if relation in ("directed", "undirected"):
        of_relation += ["is translation", "has no other category"]
    tagged = "perhaps untagged X" if untagged else "tagged X"
    return [
        _patterns(of_each_side, paths, sides),
        _patterns(of_relation, paths),
        _patterns([tagged], paths, "AB"),
    ]


def _joined(patterns: Iterable[str], ends: Mapping[str, str]) -> str:
    """Join some patterns, and rename each side's `?end` as the `?sense` or `?entry` that it is."""
    text = "\n".join(filter(None, patterns))
    for side, kind in ends.items():
        text = text.replace(f"?end{side}", f"?{kind}{side}")
    return text


def _patterns(names: Iterable[str], paths: Mapping[str, str], sides: str = "A") -> str:
    """Return some patterns once for each side, but for those that need a property which is not in use."""
    usable = []
    for side, name in product(sides, names):
        template = Template(re.sub(r"X\b", side, _named_patterns()[name]))
        if all(role in paths for role in template.get_identifiers()):
            usable.append(template.substitute(paths))
    return "\n".join(usable)


@cache
def _named_patterns() -> dict[str, str]:
    """Return the sections of patterns.rq by their headings."""
    _preamble, *sections = _text("patterns").split("## ")
    patterns = {}
    for section in sections:
        name, _, body = section.partition("\n")
        patterns[name] = body.strip()
    return patterns


@cache
def _text(name: str) -> str:
    text = (QUERIES / "endpoint" / f"{name}.rq").read_text(encoding="utf-8")
    return re.sub(r"(?m)^# .*\n", "", text)
