import gzip
import io
import zipfile

import pyoxigraph as ox
import pytest
from editions import EN_ES, EN_FR, ES_FR, PREFIXES, SHAPES, turtle
from hypothesis import given
from hypothesis import strategies as st
from reading import candidates, expected, links_in, pair, pairs, saved

from tiad_rdf import Store, TiadError
from tiad_rdf.model.normal import normal_form

V2 = turtle(EN_ES, ("en", "es"))
CAT = pair("cat", "", "en", "gato", "", "es")


def entry(name, word):
    return f":{name} ontolex:canonicalForm [ ontolex:writtenRep {word} ] ; ontolex:sense :{name}-sense .\n"


ENTRIES = PREFIXES + entry("cat", '"cat"@en') + entry("gato", '"gato"@es')
LINK = ":cat vartrans:translatableAs :gato ."


def in_syntax(text, suffix):
    syntax = ox.RdfFormat.from_extension(suffix)
    graph = ox.NamedNode("urn:test:graph") if syntax.supports_datasets else ox.DefaultGraph()
    quads = [ox.Quad(*quad.triple, graph) for quad in ox.parse(text, ox.RdfFormat.TURTLE)]
    return ox.serialize(quads, format=syntax)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_candidates(tmp_path, shape):
    saved(tmp_path / "first.ttl", turtle(EN_ES, ("en", "es"), shape))
    saved(tmp_path / "second.ttl", turtle(ES_FR, ("es", "fr"), shape))
    assert pairs(tmp_path) == expected(EN_ES) | expected(ES_FR, ("es", "fr"))
    assert candidates(Store.from_sources(tmp_path)) == EN_FR


@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "rdf", "jsonld"])
def test_every_syntax(tmp_path, suffix):
    content = in_syntax(V2, suffix)
    assert pairs(saved(tmp_path / f"data.{suffix}", content)) == expected(EN_ES)
    assert pairs(saved(tmp_path / f"DATA.{suffix.upper()}.gz", gzip.compress(content))) == expected(EN_ES)
    windows = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")
    assert pairs(saved(tmp_path / f"windows.{suffix}", windows)) == expected(EN_ES)


@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "rdf", "jsonld"])
def test_a_cut_file_is_refused(tmp_path, suffix):
    content = in_syntax(V2, suffix)
    with pytest.raises(TiadError, match=rf"cut\.{suffix}, line \d+"):
        pairs(saved(tmp_path / f"cut.{suffix}", content[: content.rindex(b"-sense")]))


def test_rdf_xml_cut_between_elements_is_refused(tmp_path):
    with pytest.raises(TiadError, match="malformed XML"):
        pairs(saved(tmp_path / "cut.rdf", in_syntax(V2, "rdf").replace(b"</rdf:RDF>", b"")))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("suffix", ["ttl", "nt", "jsonld"])
def test_another_encoding_is_named(tmp_path, encoding, suffix):
    with pytest.raises(TiadError, match="not UTF-8"):
        pairs(saved(tmp_path / f"data.{suffix}", in_syntax(V2, suffix).decode().encode(encoding)))


def test_remote_context_is_refused(tmp_path):
    with pytest.raises(TiadError, match="@context is remote"):
        pairs(saved(tmp_path / "data.jsonld", '{"@context": "context.jsonld", "@id": "urn:test:a"}'))


def test_entities_cannot_expand_without_limit(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    text = f'<!DOCTYPE r [<!ENTITY e0 "word">{entities}]><r xmlns="urn:test:"><p>&e9;</p></r>'
    with pytest.raises(TiadError, match="limit"):
        pairs(saved(tmp_path / "data.rdf", text))


@pytest.mark.parametrize(
    ("name", "start", "opening", "closing"),
    [
        ("data.jsonld", "", '{"urn:test:p":', "}"),
        ("data.ttl", "<urn:a> <urn:p> ", "<<( <urn:a> <urn:p> ", ")>>"),
    ],
)
def test_deep_nesting_is_refused(tmp_path, name, start, opening, closing):
    with pytest.raises(TiadError, match="nested over 256 deep"):
        pairs(saved(tmp_path / name, start + opening * 100_000 + "1" + closing * 100_000))


def test_original_literal_tag_and_iri_are_kept(tmp_path):
    text = PREFIXES + entry("cat", '" cafe\u0301  bar"@EN-gb') + entry("gato", '"bar"@spa') + LINK
    (link,) = links_in(Store.from_sources(saved(tmp_path / "data.ttl", text)))
    assert link.left[:4] == (("café bar", "", "en"), " cafe\u0301  bar", "en-gb", "http://example.org/cat")
    assert link.right.word.language == "es"


def test_what_is_skipped_is_counted(tmp_path):
    text = f"""{ENTRIES} {LINK} {entry("blank", '" "@es')} {entry("puss", '"puss"@en')}
        :cat vartrans:translatableAs :blank, :puss, :nowhere .
        [] a vartrans:SenseRelation ; vartrans:relates :cat-sense, :gato-sense .
        [] a vartrans:Translation ; vartrans:source :cat-sense ."""
    (held,) = Store.from_sources(saved(tmp_path / "data.ttl", text)).dictionaries
    assert held.sizes == {("en", "es"): 1}
    assert list(held.skipped.values()) == [1] * 5


def test_dbnary_language_may_be_an_iri(tmp_path):
    text = """[] dbnary:isTranslationOf :cat-sense ; dbnary:writtenForm "gato" ;
        dbnary:targetLanguage <http://lexvo.org/id/iso639-3/spa> ."""
    assert pairs(saved(tmp_path / "data.ttl", ENTRIES + text)) == {CAT}


def test_untagged_words_take_the_languages_option(tmp_path):
    path = saved(tmp_path / "data.ttl", PREFIXES + entry("cat", '"cat"') + entry("gato", '"gato"') + LINK)
    assert pairs(path, languages=("en", "es")) == {CAT}
    with pytest.raises(TiadError, match="has no language"):
        pairs(path)


def test_lexicons_and_translations_may_be_in_any_files(tmp_path):
    saved(tmp_path / "a.ttl", PREFIXES + LINK)
    saved(tmp_path / "english/words.ttl", PREFIXES + entry("cat", '"cat"@en'))
    saved(tmp_path / "z.nt", in_syntax(PREFIXES + entry("gato", '"gato"@es'), "nt"))
    assert pairs(tmp_path) == {CAT}
    with pytest.raises(TiadError, match="Give its lexicons too"):
        pairs(tmp_path / "a.ttl")


def test_blank_nodes_of_two_files_stay_apart(tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, tag in (("cat", "en"), ("gato", "es")):
            text = (
                f'{PREFIXES} :{name} ontolex:lexicalForm _:f . _:f ontolex:writtenRep "{name}"@{tag} . {LINK}'
            )
            members.writestr(f"{name}.ttl", text)
    assert pairs(saved(tmp_path / "data.zip", archive.getvalue())) == {CAT}


@given(st.text(min_size=1).filter(normal_form), st.sampled_from(["", " .\n", '" _:b ', "\\"]))
def test_any_text_survives(tmp_path_factory, text, awkward):
    rows = [(text + awkward, "palabra", "noun")]
    path = saved(tmp_path_factory.getbasetemp() / "any.ttl", turtle(rows, ("en", "es")))
    (link,) = links_in(Store.from_sources(path))
    assert (link.left.literal, link.left.word.form) == (text + awkward, normal_form(text + awkward))
