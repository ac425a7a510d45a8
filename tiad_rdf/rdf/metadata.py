"""A run's description in VoID, DCAT and PROV, as Turtle."""

import math
from decimal import Decimal

import langcodes

from tiad_rdf.model.run import Run
from tiad_rdf.rdf.iris import Iris, is_iri, segment
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.vocab import LEXINFO, LEXINFO3, ONTOLEX, PROV, TIAD, VARTRANS


def default_title(run: Run) -> str:
    return f"Inferred {run.source}-{run.target} dictionary ({run.name})"


def language_iri(language: str) -> str:
    """Return Lexvo's IRI for a language, as the OntoLex specification recommends for `dct:language`."""
    return f"http://lexvo.org/id/iso639-3/{langcodes.Language.get(language).to_alpha3()}"


def metadata(run: Run) -> str:
    """Return the translation set, the activity that made it, and its inputs with their credit."""
    iri = Iris(run.base_iri).run(run.source, run.target, run.name)
    inputs = {f"<{iri}/input/{segment(source.name)}>": source for source in run.inputs}
    settings = {f"<{iri}/setting/{segment(name)}>": name for name in run.settings}
    publisher = f"<{run.publisher}>" if is_address(run.publisher) else f"<{iri}/publisher>"
    text = paragraph(
        f"<{iri}>",
        {
            "a": ["vartrans:TranslationSet", "void:Dataset", "dcat:Dataset", "tiad:Run"],
            "dct:title": [literal(run.title or default_title(run))],
            "dct:language": [f"<{language_iri(language)}>" for language in (run.source, run.target)],
            "tiad:sourceLanguage": [literal(run.source)],
            "tiad:targetLanguage": [literal(run.target)],
            "tiad:name": [literal(run.name)],
            "dct:publisher": [publisher] if run.publisher else [],
            "dct:license": [f"<{run.license}>"] if run.license else [],
            "dct:source": list(inputs),
            "void:entities": [str(len(run.translations))],
            "void:vocabulary": [f"<{name}>" for name in (ONTOLEX, VARTRANS, LEXINFO, LEXINFO3, PROV, TIAD)],
            "prov:wasGeneratedBy": [f"<{iri}/activity>"],
        },
    )
    text += paragraph(
        f"<{iri}/activity>",
        {
            "a": ["prov:Activity"],
            "tiad:scorer": [literal(run.scorer)],
            "tiad:version": [literal(run.version)],
            "tiad:setting": list(settings),
            "prov:used": list(inputs),
        },
    )
    for node, name in settings.items():
        text += (
            f"{node} a tiad:Setting ; tiad:name {literal(name)} ; rdf:value {_value(run.settings[name])} .\n"
        )
    if run.publisher and not is_address(run.publisher):
        text += paragraph(publisher, {"a": ["foaf:Agent"], "foaf:name": [literal(run.publisher)]})
    for node, source in inputs.items():
        text += paragraph(
            node,
            {
                "a": ["dcat:Dataset", "prov:Entity"],
                "dct:title": [literal(source.name)],
                "tiad:sha256": [literal(source.digest)] if source.digest else [],
                "tiad:credit": [literal(source.credit)] if source.credit else [],
                "dct:license": [f"<{source.license}>"] if source.license else [],
            },
        )
    return text


def paragraph(subject: str, objects: dict[str, list[str]]) -> str:
    """Return one subject's statements, leaving out the properties that have no object."""
    lines = (predicate + " " + ",\n    ".join(terms) for predicate, terms in objects.items() if terms)
    return f"\n{subject} " + " ;\n  ".join(lines) + " .\n"


def is_address(publisher: str) -> bool:
    return publisher.startswith(("http://", "https://")) and is_iri(publisher)


def _value(value: str | int | float) -> str:
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        # Through Decimal, because 1e-05 is no xsd:decimal.
        return f'"{Decimal(str(value)):f}"^^xsd:decimal'
    return literal(str(value))
