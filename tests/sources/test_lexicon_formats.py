"""The readers of TEI, LIFT, TBX, Wiktextract, wordnets, CLDF and Wikidata, on small files of our own."""

import gzip
import json
import logging
import shutil
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from reading import read, saved, words

from tiad_rdf import TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.rdf.licenses import find_license
from tiad_rdf.sources import jsonl
from tiad_rdf.sources.formats import FORMATS, function
from tiad_rdf.sources.locate import locate
from tiad_rdf.sources.wikidata import lexeme_entries
from tiad_rdf.store import concepts


def tei(entries, header="", body=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>{header}</fileDesc></teiHeader>'
        f'<text xml:lang="en"><body {body}>{entries}</body></text></TEI>'
    )


def cit(word, more="", attributes=""):
    return f'<cit type="trans" {attributes}><quote>{word}</quote>{more}</cit>'


def entry(word, senses, grammar=""):
    return f"<entry><form><orth>{word}</orth></form><gramGrp>{grammar}</gramGrp>{senses}</entry>"


HUND = entry("Hund", f"<sense>{cit('chien')}</sense>")


def test_the_table_names_functions_that_exist():
    names = [name for format_ in FORMATS for name in (format_.reader, format_.claim, format_.group) if name]
    assert all(callable(function(name)) for name in names)
    assert len({format_.kind for format_ in FORMATS}) == len(FORMATS)


def test_freedict_keeps_grammar_senses_and_rights_and_no_example(tmp_path):
    header = """<titleStmt><title>Kleines Wörterbuch</title>
      <respStmt><name>The compilers</name></respStmt></titleStmt>
      <publicationStmt><availability><p>Under the <ref target="https://www.gnu.org/licenses/gpl.html">GNU
      General Public License ver. 2.0 or any later version</ref></p></availability></publicationStmt>"""
    bank = f"""<entry><form><orth>Bank</orth><pron>baŋk</pron>
      <form type="infl"><orth>Bänke</orth></form></form>
      <gramGrp><pos>n.</pos><gen>f</gen></gramGrp>
      <sense>{cit("banc", "<gramGrp><gen>m</gen></gramGrp>")}{cit("banquette<note>in a train</note>")}
        <cit type="example"><quote>auf der Bank</quote>{cit("sur le banc")}</cit>
        <sense><def>a long seat</def></sense></sense>
      <sense>{cit("banque")}</sense>
      <re><form><orth>lange <oRef/></orth></form><sense>{cit("longueur")}</sense></re></entry>"""
    links, findings = read(saved(tmp_path / "deu-fra.tei", tei(bank, header)))
    assert words(links) == [
        "Bank noun de = banc noun fr",
        "Bank noun de = banquette noun fr",
        "Bank noun de = banque noun fr",
        "lange Bank de = longueur fr",
    ]
    assert (links[0].left.gender, links[0].right.gender, links[1].right.gender) == (
        "feminine",
        "masculine",
        "",
    )
    assert links[0].sense == links[1].sense != links[2].sense
    assert findings.license == "https://spdx.org/licenses/GPL-2.0-or-later"
    assert findings.credit == "Kleines Wörterbuch. The compilers"


def test_lex0_has_several_languages_and_transcribed_lemmas(tmp_path):
    text = """<entry xml:lang="ar-x-town"><form type="lemma"><orth xml:lang="ar-Latn">bēt</orth></form>
      <form type="inflected"><gramGrp><gram type="gender">feminine</gram></gramGrp><orth>byūt</orth></form>
      <gramGrp><gram type="pos" norm="NOUN">ism</gram></gramGrp><sense>
      <cit type="translationEquivalent" xml:lang="en"><form><orth>house</orth></form></cit>
      <cit type="translationEquivalent"><form><orth xml:lang="de">Haus</orth></form></cit>
      <cit type="example"><quote>bēt kbīr</quote></cit>
      <cit type="translation" xml:lang="en"><quote>a big house</quote></cit></sense></entry>"""
    path = saved(tmp_path / "glossary.xml", tei(text))
    links, _ = read(path)
    assert words(links) == ["bēt noun ar = house noun en", "bēt noun ar = Haus noun de"]
    assert not links[0].left.gender
    assert words(read(path, languages=("de", "ar"))[0]) == ["bēt noun ar = Haus noun de"]
    assert len(read(path, languages=("es", "fr"))[0]) == 2


@pytest.mark.parametrize(
    ("name", "content", "languages"),
    [
        ("deu-fra.tei", tei(HUND, body='xml:lang="fr"'), None),
        ("words.tei", tei(HUND), ("de", "fr")),
        ("words.tei", tei(HUND, "<titleStmt><title>German - French dictionary</title></titleStmt>"), None),
        (
            "words.tei",
            tei(entry("Hund", cit("chien", attributes='xml:lang="fr"')), body='xml:lang="de"'),
            None,
        ),
        ("fra-deu.tei", tei(entry("Hund", cit("chien", attributes='xml:lang="fr"'))), None),
        ("deu-fra.tei", tei(entry("Hund", "<sense><def>chien</def></sense>")), None),
        ("deu-fra.tei", tei(HUND + entry("ja", "<sense><def>mot qui affirme</def></sense>")), None),
        (
            "deu-fra.xml",
            f"<TEI.2><superEntry>{entry('Hund', '<trans><tr>chien</tr></trans>')}</superEntry></TEI.2>",
            None,
        ),
        ("deu-fra.xml", tei(HUND).encode("utf-16"), None),
    ],
)
def test_each_way_that_tei_gives_languages_and_translations(tmp_path, name, content, languages):
    assert words(read(saved(tmp_path / name, content), languages=languages)[0]) == ["Hund de = chien fr"]


def test_languages_that_nothing_states_are_asked_for(tmp_path):
    with pytest.raises(TiadError, match=r"words\.tei does not state its languages.*--languages"):
        read(saved(tmp_path / "words.tei", tei(HUND)))


def test_definitions_in_one_language_are_never_translations(tmp_path):
    text = '<entry xml:lang="de"><form><orth>Hund</orth></form><sense><def>ein Tier</def></sense></entry>'
    with pytest.raises(TiadError, match="does not state its languages"):
        read(saved(tmp_path / "words.tei", tei(text)), languages=("en", "es"))


@pytest.mark.parametrize("label", ["v V1W", "V Phras", "auxiliary verb", "v V5/1"])
def test_a_class_beside_a_part_of_speech(tmp_path, label):
    path = saved(tmp_path / "swh-pol.tei", tei(entry("soma", cit("czytać"), f"<pos>{label}</pos>")))
    assert words(read(path)[0]) == ["soma verb sw = czytać verb pl"]


def test_a_translation_picks_among_the_parts_of_speech_and_lists_split_on_request(tmp_path):
    senses = cit("droit", "<pos>adj</pos>") + cit("bien, bon")
    path = saved(tmp_path / "deu-fra.tei", tei(entry("recht", senses, "<pos>adj., adv.</pos>")))
    assert [(link.right.word.form, link.right.word.pos) for link in read(path, split=True)[0]] == [
        ("droit", "adjective"),
        ("bien", "adjective"),
        ("bon", "adjective"),
        ("bien", "adverb"),
        ("bon", "adverb"),
    ]


def test_an_entry_cannot_multiply_itself(tmp_path):
    doubling = "<re><form><orth><oRef/><oRef/></orth></form>" * 100 + cit("long") + "</re>" * 100
    many = entry("</orth><orth>".join(map(str, range(101))), cit("nombre"))
    links, findings = read(saved(tmp_path / "deu-fra.tei", tei(entry("a", doubling) + many)))
    assert [len(link.left.word.form) for link in links] == [400]
    assert findings.skipped == {"entries with over 100 headwords": 1}


def form(language, text, tag="form"):
    return f'<{tag} lang="{language}"><text>{text}</text></{tag}>'


def test_lift_reads_citation_forms_and_glosses(tmp_path):
    text = f"""<lift version="0.13">
      <entry dateDeleted="2020-01-01"><lexical-unit>{form("sw", "zamani")}</lexical-unit></entry>
      <entry><lexical-unit>{form("sw", "tabu")}</lexical-unit>
        <citation>{form("sw", "kitabu")}{form("sw-fonipa", "kiˈtabu")}
          {form("sw-Zxxx-x-audio", "a.wav")}</citation>
        <sense><grammatical-info value="Nome"><trait name="gender" value="f"/></grammatical-info>
          {form("en", "<span>bo</span>ok", "gloss")}{form("pt", "livro", "gloss")}
          <example>{form("sw", "kitabu changu")}</example><definition>{form("en", "bound pages")}</definition>
          <subsense>{form("en", "volume", "gloss")}</subsense></sense></entry></lift>"""
    links, findings = read(saved(tmp_path / "project.lift", text))
    assert words(links) == [
        f"kitabu noun sw = {x}" for x in ("book noun en", "livro noun pt", "volume noun en")
    ]
    assert links[0].left.gender == "feminine"
    assert links[0].sense == links[1].sense != links[2].sense
    assert findings.skipped == {"deleted entries": 1}


def test_lift_with_a_private_tag_and_only_definitions(tmp_path):
    senses = "".join(
        f"<sense><definition>{form('en', text)}</definition></sense>"
        for text in ("book", "A thing that one reads in the evening.")
    )
    text = f"<lift><entry><lexical-unit>{form('qaa-x-ours', 'kitabu')}</lexical-unit>{senses}</entry></lift>"
    path = saved(tmp_path / "project.xml", text)
    assert words(read(path)[0]) == ["kitabu qaa = book en"]
    assert words(read(path, languages=("en", "sw"))[0]) == ["kitabu sw = book en"]


TBX_2008 = """<!DOCTYPE martif SYSTEM "https://example.org/TBX.dtd">
<martif><martifHeader><fileDesc>
<sourceDesc><p>Rail terms. Licensed under CC BY-SA 4.0.</p></sourceDesc></fileDesc></martifHeader><text><body>
<termEntry><descrip type="definition">A way for trains</descrip>
<langSet xml:lang="en-GB"><tig><term>track</term></tig><tig><term/></tig>
<tig><term>iron road</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
<langSet xml:lang="FR"><ntig><termGrp><term>voie</term><termNote type="partOfSpeech">noun</termNote>
<termNote type="grammaticalGender">feminine</termNote></termGrp></ntig></langSet>
</termEntry></body></text></martif>"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:m="urn:example:module" style="dct">
<tbxHeader><fileDesc>
<publicationStmt><p>https://creativecommons.org/licenses/by-sa/4.0/</p></publicationStmt>
</fileDesc></tbxHeader>
<text><body><conceptEntry id="c"><langSec xml:lang="en"><termSec><term>track</term></termSec>
<termSec><term>iron road</term>
<m:administrativeStatus>supersededTerm-admn-sts</m:administrativeStatus></termSec>
</langSec><langSec xml:lang="fr"><termSec><term>voie</term><m:partOfSpeech>noun</m:partOfSpeech>
<m:grammaticalGender>feminine</m:grammaticalGender></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize("text", [TBX_2008, TBX_2019], ids=["2008", "2019"])
def test_tbx(tmp_path, text):
    links, findings = read(saved(tmp_path / "rail.xml", text))
    assert words(links) == ["track en = voie noun fr"]
    assert links[0].right.gender == "feminine"
    assert findings.skipped["deprecated terms"] == 1
    assert findings.license == "https://creativecommons.org/licenses/by-sa/4.0/"


@pytest.mark.parametrize(("concept", "language"), [("eid-ordabanki-1", "kl"), ("c1", "gl")])
def test_only_the_icelandic_term_bank_means_greenlandic_by_gl(tmp_path, concept, language):
    sets = "".join(f'<langSet xml:lang="{tag}"><tig><term>a</term></tig></langSet>' for tag in ("is", "gl"))
    path = saved(tmp_path / "a.tbx", f'<martif><termEntry id="{concept}">{sets}</termEntry></martif>')
    assert words(read(path)[0]) == [f"a is = a {language}"]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


WIKTIONARY = lines(
    {"title": "Dogs", "redirect": "dogs"},
    {"word": "dogs", "lang_code": "en", "pos": "noun", "senses": [{"glosses": ["plural of dog"]}]},
    {
        "word": "dog",
        "lang_code": "en",
        "pos": "noun",
        "translations": [
            {"lang_code": "fr", "word": "chien", "sense": "animal", "tags": ["masculine"]},
            {"lang_code": "cmn", "word": "狗", "sense": "animal", "roman": "gǒu"},
            {"lang_code": "roa-opt", "word": "can", "sense": "animal"},
            {"lang_code": "fi", "note": "see the next sense"},
        ],
        "senses": [{"translations": [{"code": "es", "word": "canalla", "english": "scoundrel"}]}],
    },
    {"word": "run", "lang_code": "en", "pos": "verb", "translations": [{"code": "fr", "word": "courir"}]},
)


@pytest.mark.parametrize(
    ("languages", "expected"),
    [
        (None, ["chien fr", "狗 zh", "canalla es", "courir fr"]),
        (("fr", "en"), ["chien fr", "courir fr"]),
        (("fr", "es"), ["chien fr", "canalla es"]),
    ],
)
def test_wiktextract(tmp_path, languages, expected):
    links, findings = read(
        saved(tmp_path / "kaikki.json.gz", gzip.compress(WIKTIONARY.encode())), languages=languages
    )
    assert [f"{link.right.word.form} {link.right.word.language}" for link in links] == expected
    assert (links[0].right.gender, links[0].sense, links[0].right.word.pos) == ("masculine", "animal", "noun")
    assert "by-sa" in findings.license


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        (b'{"word": "cu', "line 5: malformed JSON"),
        (b'{"word": "a", "translations": [1]}', "line 5: not shaped as Wiktextract"),
        (b'{"word": "\xe9", "translations": []}', "line 5: the encoding is not UTF-8"),
        (
            b'{"translations":' + b"[" * 200_000 + b"]" * 200_000 + b"}",
            "line 5: refused, because it is nested",
        ),
        (b'{"word": "' + b"a" * 500_000 + b'"}', "line 5: over .* the limit"),
    ],
    ids=range(5),
)
def test_a_bad_line_of_json_is_named(tmp_path, monkeypatch, tail, message):
    monkeypatch.setattr(jsonl, "MAX_RECORD", 450_000)
    with pytest.raises(TiadError, match=message):
        read(saved(tmp_path / "en.jsonl", WIKTIONARY.encode() + tail))


def lmf(language, lemmas, synsets):
    entries = "".join(
        f'<LexicalEntry><Lemma writtenForm="{word}" partOfSpeech="s"/><Form writtenForm="{word}s"/>'
        f'<Sense synset="{synset}"/></LexicalEntry>'
        for word, synset in lemmas.items()
    )
    entries += "".join(f'<Synset id="{synset}" ili="{ili}"/>' for synset, ili in synsets.items())
    lexicon = f'<Lexicon label="Net {language}" language="{language}" license="CC BY 4.0">{entries}</Lexicon>'
    return f"<LexicalResource>{lexicon}</LexicalResource>"


def test_wordnets_join_on_their_index_across_files(tmp_path):
    saved(tmp_path / "a.xml", lmf("en", {"red": "s1", "odd": "s2", "new": "s3"}, {"s2": "in", "s3": ""}))
    saved(tmp_path / "b.xml", lmf("en", {}, {"s1": "i7"}))
    with pytest.raises(TiadError, match="two or more languages"):
        read(tmp_path)
    saved(tmp_path / "c.xml", lmf("fr", {"rouge": "s2", "bizarre": "s1"}, {"s2": "i7", "s1": "in"}))
    links, findings = read(tmp_path)
    assert words(links) == ["red adjective en = rouge adjective fr"]
    assert findings.license == "https://creativecommons.org/licenses/by/4.0/"


def test_tab_wordnets_and_the_limit_on_pairs(tmp_path, monkeypatch):
    saved(tmp_path / "a.tab", "# Net\tarb\t\tCC0\n00000001-s\tlemma\tأحمر\n00000001-s\tarb:lemma:root\tحمر\n")
    saved(tmp_path / "b.tab", "00000001-a\tita:lemma\tGAP!\n00000001-a\tita:def\t0\tcolore\n")
    saved(tmp_path / "wn-data-dan.tab", "00000001-a\tlemma\thelt_rød\n")
    saved(tmp_path / "wn-data-fra.tab", "00000001-a\tlemma\trouge\n")
    assert len(read(tmp_path)[0]) == 3
    monkeypatch.setattr(concepts, "MAX_IMPLIED", 2)
    assert [link.left.word.language for link in read(tmp_path)[0]] == ["ar", "ar"]
    assert words(read(tmp_path, languages=("ar", "da"))[0]) == ["أحمر adjective ar = helt rød adjective da"]


def cldf(folder, **tables):
    """Write a dataset with file and column names of its own. A table is its terms, then its rows."""
    terms, described = "http://cldf.clld.org/v1.0/terms.rdf#", []
    for number, (kind, (columns, *rows)) in enumerate(tables.items()):
        names = [f"c{position}" for position in range(columns.count(";") + 1)]
        schema = [
            {"name": n, "propertyUrl": terms + t} for n, t in zip(names, columns.split(";"), strict=True)
        ]
        described.append(
            {"url": f"t{number}.csv", "dc:conformsTo": terms + kind, "tableSchema": {"columns": schema}}
        )
        saved(folder / f"t{number}.csv", "\n".join([";".join(names), *rows]))
    metadata = {"@context": "http://www.w3.org/ns/csvw", "dialect": {"delimiter": ";"}, "tables": described}
    return saved(
        folder / "cldf-metadata.json",
        json.dumps(metadata | {"dc:conformsTo": terms, "dc:license": "CC-BY-4.0"}, indent=1),
    )


def test_a_cldf_dictionary_as_a_file_a_folder_and_an_archive(tmp_path):
    metadata = cldf(
        tmp_path / "set" / "cldf",
        EntryTable=["id;languageReference;headword;partOfSpeech", "1;x;kai;Transitive verb", "2;x;a;"],
        SenseTable=["id;entryReference;description", "s1;1;eat", "s2;2;[filler]"],
        LanguageTable=["id;iso639P3code", "x;mri"],
    )
    saved(tmp_path / "set" / "raw" / "source.csv", "what,it\nwas made,from\n")
    archive = shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")
    for place in (metadata, tmp_path / "set", archive):
        links, findings = read(place, languages=("mi", "en"))
        assert words(links) == ["kai verb mi = eat verb en"]
        assert findings.license == "https://creativecommons.org/licenses/by/4.0/"
    with pytest.raises(TiadError, match="--languages"):
        read(metadata)
    saved(metadata.with_name("t1.csv"), "c0;c1;c2\ns1;1\n")
    with pytest.raises(TiadError, match=r"t1\.csv, line 2.*2 cells, not 3"):
        read(metadata, languages=("mi", "en"))


def test_a_cldf_word_list_and_a_table_outside_its_folder(tmp_path):
    metadata = cldf(
        tmp_path / "set",
        FormTable=[
            "languageReference;parameterReference;form",
            "deu;7;whitu",
            "b;7;fitu",
            "c;7;hitu",
            "b;8;valu",
        ],
        LanguageTable=["id;iso639P3code", "deu;mri", "b;smo", "c;"],
    )
    assert words(read(metadata)[0]) == ["whitu mi = fitu sm"]
    shutil.copy(metadata.with_name("t0.csv"), tmp_path)
    metadata.write_text(metadata.read_text().replace("t0.csv", "../t0.csv"))
    with pytest.raises(TiadError, match="needs its table"):
        read(metadata)


def lexeme(number, language, word, category="Q1084", gender=None, **claims):
    def stated(values):
        snaks = {name: {"datavalue": {"value": {"id": value}}} for name, value in values.items() if value}
        return {name: [{"mainsnak": snak}] for name, snak in snaks.items()} or []

    return {
        "id": f"L{number}",
        "lemmas": {language: {"language": language, "value": word}},
        "lexicalCategory": category,
        "claims": stated({"P5185": gender}),
        "senses": [{"id": f"L{number}-S1", "claims": stated(claims)}],
    }


LEXEMES = [
    lexeme(1, "fr", "eau", gender="Q1775415", P5137="Q283", P5972="L2-S1"),
    lexeme(2, "de", "Wasser"),
    lexeme(3, "en", "water", P5137="Q283"),
    lexeme(4, "es", "regar", "Q24905", P5137="Q283", P5972="L99-S1"),
]


@pytest.mark.parametrize(
    "files",
    [
        [lines(*LEXEMES)],
        ["[\n" + ",\n".join(map(json.dumps, LEXEMES)) + "\n]\n"],
        [json.dumps(LEXEMES, indent=1)],
        [json.dumps({"entities": {each["id"]: each}}, indent=1) for each in LEXEMES],
    ],
    ids=["lines", "dump", "array", "files"],
)
def test_wikidata_lexemes(tmp_path, files):
    paths = [saved(tmp_path / f"{number}.json", text) for number, text in enumerate(files)]
    links, _ = read(tmp_path)
    assert words(links) == ["eau noun fr = Wasser noun de", "eau noun fr = water noun en"]
    assert (links[0].left.gender, links[0].left.iri) == ("feminine", "http://www.wikidata.org/entity/L1")
    assert sum(len(list(lexeme_entries(InputFile.at(path)))) for path in paths) == 4


def test_a_dump_that_is_cut_between_lines_is_refused(tmp_path):
    with pytest.raises(TiadError, match="cut short"):
        read(saved(tmp_path / "dump.json", f"[\n{json.dumps(LEXEMES[0])},\n"))


@pytest.mark.parametrize("root", ["TEI", "lift", "martif", "LexicalResource"])
def test_the_limits_on_xml_hold_and_no_dtd_is_opened(tmp_path, root):
    dtd = saved(tmp_path / "own.dtd", '<!ENTITY word "from the DTD">')
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for text, message in [
        (f'<!DOCTYPE {root} SYSTEM "{dtd}"><{root}>&word;</{root}>', "external or undefined"),
        (f'<!DOCTYPE {root} [<!ENTITY e0 "word">{growing}]><{root}>&e9;</{root}>', "entities"),
        (f"<{root}>{'<sense>' * 300}{'</sense>' * 300}</{root}>", "nested over 256"),
        (f"<{root}><entry>", "cut short"),
    ]:
        with pytest.raises(TiadError, match=message):
            read(saved(tmp_path / "de-fr.xml", text))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en-es.xml", "<xdxf><ar/></xdxf>", "is an XDXF dictionary, which we do not read"),
        ("en-es.tmx", "<tmx/>", "is a TMX translation memory"),
        ("en-es.xml", "<words><word/></words>", "XML that starts with <words>.*We read RDF"),
        ("en-es.json", '{"dog": "perro"}', "JSON with the keys dog"),
    ],
)
def test_a_format_that_we_do_not_read_is_named(tmp_path, caplog, name, content, message):
    with pytest.raises(TiadError, match=message):
        locate([saved(tmp_path / name, content)], tmp_path)
    saved(tmp_path / "any name.xml", tei(HUND))
    with caplog.at_level(logging.WARNING):
        assert [source.kind for source in locate([tmp_path], tmp_path)] == ["tei"]
    assert name in caplog.text


@pytest.mark.parametrize(
    ("notice", "ending"),
    [
        ("Creative Commons Attribution-NonCommercial-ShareAlike 3.0 Unported", "/by-nc-sa/3.0/"),
        ("Licensed under a CC - BY - SA License.", "/by-sa/"),
        ("See https://example.org/licence/2.", "example.org/licence/2"),
        ("GPLv3+", "GPL-3.0-or-later"),
        ("the GNU General Public License, version 2", "GPL-2.0-only"),
        ("CC0", "/zero/1.0/"),
        ("GNU Lesser General Public License 3", None),
        ("All rights reserved", None),
    ],
)
def test_licences_in_words(notice, ending):
    assert find_license(notice).endswith(ending) if ending else not find_license(notice)


SAMPLES = {
    "deu-fra.tei": tei(entry("Bank", f"<sense>{cit('banc', '<gen>m</gen>')}</sense>", "<pos>n</pos>")),
    "a.lift": f"<lift><entry><citation>{form('sw', 'a')}</citation>"
    f"<sense>{form('en', 'b', 'gloss')}</sense></entry></lift>",
    "a.tbx": TBX_2008,
    "a.xml": lmf("en", {"red": "s1"}, {"s1": "i1"}),
}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SAMPLES)), st.randoms(use_true_random=False))
def test_rearranged_xml_is_read_or_refused(tmp_path_factory, name, random):
    root = etree.fromstring(SAMPLES[name])
    for _ in range(3):
        one, other = (random.choice(list(root.iter())) for _ in range(2))
        one.append(deepcopy(other))
        other.text = random.choice([other.text, None, "x-y"])
        other.attrib.update({key: random.choice(["", "x", "-", "en"]) for key in other.attrib})
    with suppress(TiadError):
        links, _ = read(saved(tmp_path_factory.mktemp("xml") / name, etree.tostring(root)))
        assert all(end.word.form and end.word.language for link in links for end in link[:2])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(["entry", "lexeme", "dataset"]), st.randoms(use_true_random=False))
def test_json_with_a_value_of_another_type_is_read_or_refused(tmp_path_factory, kind, random):
    path = cldf(
        tmp_path_factory.mktemp("json"),
        FormTable=["languageReference;parameterReference;form", "en;1;a", "fr;1;b"],
    )
    text = {"entry": WIKTIONARY.splitlines()[2], "lexeme": json.dumps(LEXEMES), "dataset": path.read_text()}
    values = [record := json.loads(text[kind])]
    places = []
    for value in values:
        if isinstance(value, dict | list):
            keys = list(value) if isinstance(value, dict) else range(len(value))
            places += [(value, key) for key in keys]
            values += [value[key] for key in keys]
    parent, key = random.choice(places)
    parent[key] = random.choice([None, 7, "", "\n", "\ud800", [], [None], {}, {"a": 1}])
    with suppress(TiadError):
        links, _ = read(saved(path, json.dumps(record)))
        assert all(f"{end.word}{end.literal}{link.sense}".isprintable() for link in links for end in link[:2])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "eng-spa.tei",
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n<entry><form><orth>MARKS</orth></form>'
            '<sense><cit type="trans"><quote>gato</quote></cit></sense></entry></body></text></TEI>',
        ),
        (
            "words.jsonl",
            '\n{"word": "MARKS", "lang_code": "en", "pos": "noun", '
            '"translations": [{"code": "es", "word": "gato"}]}\n',
        ),
    ],
)
def test_too_many_combining_marks_are_refused_with_their_line(tmp_path, name, text):
    with pytest.raises(TiadError, match=r"line 2.* combining marks"):
        read(saved(tmp_path / name, text.replace("MARKS", "a" + "\u0301\u0316" * 60)))
