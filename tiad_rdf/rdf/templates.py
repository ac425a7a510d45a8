"""The OntoLex of an entry, a sense and a translation, in Turtle. Runs and source dictionaries share it."""

import re

from tiad_rdf.model.words import Entry
from tiad_rdf.rdf.ntriples import literal

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def entry_turtle(node: str, form: str, entry: Entry) -> str:
    """Describe an entry and its form, given the nodes of both."""
    word = entry.word
    grammar = f" lexinfo:partOfSpeech lexinfo:{word.pos} ;" if word.pos else ""
    grammar += "".join(f" lexinfo:gender lexinfo:{gender} ;" for gender in entry.gender.split())
    written = word.form if entry.literal == word.form or _NOT_IN_XML.search(entry.literal) else entry.literal
    return (
        f"\n{node} a ontolex:LexicalEntry ;{grammar}\n  ontolex:lexicalForm {form} .\n"
        f"{form} a ontolex:Form ; ontolex:writtenRep {literal(written, entry.tag or word.language)} .\n"
    )


def sense_turtle(node: str, entry: str, more: str = "") -> str:
    """Describe a sense of an entry. `more` holds further properties, each after a semicolon."""
    return f"{node} a ontolex:LexicalSense ; ontolex:isSenseOf {entry}{more} .\n"


def translation_turtle(member_of: str, node: str, source: str, target: str, classes: str, more: str) -> str:
    """Describe a set's translation between two senses. `more` is as for a sense."""
    return (
        f"\n{member_of} vartrans:trans {node} .\n"
        f"{node} a {classes} ;\n  vartrans:source {source} ;\n  vartrans:target {target}{more} .\n"
    )


def text_property(predicate: str, text: str) -> str:
    """Return a further property with a text as its value, or nothing if there is no text."""
    return f" ; {predicate} {literal(text)}" if text else ""
