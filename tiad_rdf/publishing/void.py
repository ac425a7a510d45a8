"""Describing a release or a served store in VoID, DCAT and lime."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiad_rdf.rdf.iris import segment
from tiad_rdf.rdf.ntriples import literal
from tiad_rdf.rdf.runs import is_address, language_iri, paragraph
from tiad_rdf.rdf.vocab import LEXINFO, LEXINFO3, ONTOLEX, PROV, TIAD, VARTRANS
from tiad_rdf.store.parts import Contents, Part

_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"
_SPDX_TERMS = "http://spdx.org/rdf/terms#"
_RDF_FORMATS = {"text/turtle": "Turtle", "application/n-triples": "N-Triples"}


class Download(NamedTuple):
    url: str
    media_type: str
    """That of the content, which is gzipped if the URL ends in `.gz`."""
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """A dictionary or a collection of them. What is left blank is not stated."""

    iri: str
    title: str
    description: str = ""
    languages: Sequence[str] = ()
    license: str = ""
    credit: str = ""
    publisher: str = ""
    """A name, or a web address."""
    translations: int | None = None
    triples: int | None = None
    entries: Mapping[str, int] = field(default_factory=dict)
    """The number of words in each language."""
    uri_space: str = ""
    example: str = ""
    landing_page: str = ""
    sparql_endpoint: str = ""
    downloads: Sequence[Download] = ()
    subsets: Sequence["Dataset"] = ()
    sources: Sequence["Dataset"] = ()
    name: str = ""
    """What the nodes that are made for it as a subset are named after, so that no other subset moves them."""
    more: Mapping[str, list[str]] = field(default_factory=dict)
    """Further properties, in Turtle."""


def describe(document: str, dataset: Dataset) -> Iterator[str]:
    """Yield the description at an address, as Turtle for `writers.syntaxes`.

    Nodes that it adds are fragments of that address, so they resolve wherever it does.
    """
    yield paragraph(
        f"<{document}>",
        {
            "a": ["void:DatasetDescription"],
            "dct:title": [literal(f"Description of {dataset.title}")],
            "foaf:primaryTopic": [f"<{dataset.iri}>"],
        },
    )
    vocabularies = [f"<{name}>" for name in (ONTOLEX, VARTRANS, LEXINFO, LEXINFO3, PROV, TIAD)]
    yield paragraph(f"<{dataset.iri}>", {"void:vocabulary": vocabularies})
    yield from _dataset(dataset, f"{document}#")


def store_dataset(contents: Contents, document: str, *, sparql_endpoint: str, base_iri: str = "") -> Dataset:
    """Return a store with a subset for each dictionary and saved run, from its manifest alone."""
    base = base_iri or contents.base_iri

    def subset(part: Part) -> Dataset:
        if part.kind == "run":
            languages, _, name = part.name.partition("/")
            iri = f"{base}run/{languages}/{segment(name)}"
        else:
            iri = contents.iris.rebase(contents.iris.dictionary(part.name), base)
        return Dataset(
            iri=iri,
            title=part.name,
            languages=sorted({language for pair in part.sizes for language in pair}),
            license=part.license,
            credit=part.credit,
            translations=sum(part.sizes.values()),
        )

    subsets = [subset(part) for part in contents.of_kind("dictionary", "run")]
    return Dataset(
        iri=f"{document}#dataset",
        title="Source and inferred dictionaries",
        languages=sorted({language for part in subsets for language in part.languages}),
        uri_space=base,
        landing_page=base,
        sparql_endpoint=sparql_endpoint,
        subsets=subsets,
    )


def _dataset(dataset: Dataset, stem: str) -> Iterator[str]:
    """Yield a dataset and all that it refers to. The nodes that are made for it start with `stem`."""
    lexicons = {f"<{stem}lexicon-{language}>": language for language in dataset.entries}
    files = {f"<{stem}file-{number}>": file for number, file in enumerate(dataset.downloads, 1)}
    dumps = [file for file in dataset.downloads if file.media_type in _RDF_FORMATS]
    publisher = dataset.publisher if is_address(dataset.publisher) else f"{stem}publisher"
    yield paragraph(
        f"<{dataset.iri}>",
        {
            "a": ["void:Dataset", "dcat:Dataset"],
            "dct:title": _text(dataset.title),
            "dct:description": _text(dataset.description),
            "dct:language": [f"<{language_iri(language)}>" for language in dataset.languages],
            "dct:license": _node(dataset.license),
            "dct:publisher": _node(dataset.publisher and publisher),
            "tiad:credit": _text(dataset.credit),
            "dct:source": [f"<{source.iri}>" for source in dataset.sources],
            "void:entities": _count(dataset.translations),
            "void:triples": _count(dataset.triples),
            "void:uriSpace": _text(dataset.uri_space),
            "void:exampleResource": _node(dataset.example),
            "void:sparqlEndpoint": _node(dataset.sparql_endpoint),
            "void:dataDump": [f"<{file.url}>" for file in dumps],
            "void:feature": [
                f"<http://www.w3.org/ns/formats/{_RDF_FORMATS[file.media_type]}>" for file in dumps
            ],
            "void:subset": [*(f"<{subset.iri}>" for subset in dataset.subsets), *lexicons],
            "dcat:landingPage": _node(dataset.landing_page),
            "dcat:distribution": list(files),
        },
    )
    if any(dataset.more.values()):
        yield paragraph(f"<{dataset.iri}>", dict(dataset.more))
    if dataset.publisher and publisher != dataset.publisher:
        yield paragraph(f"<{publisher}>", {"a": ["foaf:Agent"], "foaf:name": _text(dataset.publisher)})
    for node, language in lexicons.items():
        yield paragraph(
            node,
            {
                "a": ["lime:Lexicon"],
                "lime:language": [literal(language)],
                "dct:language": [f"<{language_iri(language)}>"],
                "lime:lexicalEntries": _count(dataset.entries[language]),
                "lime:linguisticCatalog": [f"<{LEXINFO.rstrip('#')}>"],
            },
        )
    for node, file in files.items():
        yield _distribution(node, file, dataset.license)
    for number, part in enumerate([*dataset.subsets, *dataset.sources], 1):
        yield from _dataset(part, f"{stem}{part.name or f'part-{number}'}-")


def _distribution(node: str, file: Download, license: str) -> str:
    checksum = f"{node[:-1]}-checksum>"
    return paragraph(
        node,
        {
            "a": ["dcat:Distribution"],
            "dcat:downloadURL": _node(file.url),
            "dcat:accessURL": _node(file.url),
            "dcat:mediaType": _node(_MEDIA_TYPES + file.media_type),
            "dcat:compressFormat": _node(f"{_MEDIA_TYPES}application/gzip")
            if file.url.endswith(".gz")
            else [],
            "dcat:byteSize": [f'"{file.size}"^^xsd:nonNegativeInteger'],
            "dct:license": _node(license),
            f"<{_SPDX_TERMS}checksum>": [checksum],
        },
    ) + paragraph(
        checksum,
        {
            "a": _node(f"{_SPDX_TERMS}Checksum"),
            f"<{_SPDX_TERMS}algorithm>": _node(f"{_SPDX_TERMS}checksumAlgorithm_sha256"),
            f"<{_SPDX_TERMS}checksumValue>": [f'"{file.sha256}"^^xsd:hexBinary'],
        },
    )


def _text(text: str) -> list[str]:
    return [literal(text)] if text else []


def _node(iri: str) -> list[str]:
    return [f"<{iri}>"] if iri else []


def _count(number: int | None) -> list[str]:
    return [] if number is None else [str(number)]
