"""Giving LIFT and TEI files back with more glosses."""

import gzip
import random
import re
from pathlib import Path

import pytest
from fieldworks import imported_and_exported
from lxml import etree
from own_files import glossed, marks, opened, row

from tiad_rdf import TiadError
from tiad_rdf import gloss as gloss_file
from tiad_rdf.glossing.lift import LiftFile
from tiad_rdf.glossing.tei import TeiFile
from tiad_rdf.sources.formats import READERS
from tiad_rdf.sources.protocol import Findings, ReadOptions

FIXTURES = Path(__file__).parent / "fixtures"
BANK = {"bank": ["banc", "banque"]}


def gloss(text, tag="en"):
    return f'<gloss lang="{tag}"><text>{text}</text></gloss>'


def lift_text(*senses):
    numbered = "".join(f'<sense id="s{number}">{sense}</sense>' for number, sense in enumerate(senses))
    headword = '<lexical-unit><form lang="cy"><text>mainc</text></form></lexical-unit>'
    entry = f'<entry id="e" dateModified="2020-01-01T00:00:00Z">{headword}{numbered}</entry>'
    return f'<lift version="0.13">{entry}</lift>'


def cit(text, tag="en"):
    return f'<cit type="trans" xml:lang="{tag}"><quote>{text}</quote></cit>'


def tei_text(*senses, root="<TEI>"):
    body = "".join(f"<sense>{sense}</sense>" for sense in senses)
    entry = f'<entry xml:lang="cy"><form><orth>mainc</orth></form>{body}</entry>'
    return f"{root}<text><body>{entry}</body></text></TEI>"


def lift(content, **options):
    return opened(LiftFile, "a.lift", content, **options)


def tei(content, **options):
    return opened(TeiFile, "a.tei", content, **options)


both_formats = pytest.mark.parametrize(
    ("parse", "document", "meaning"), [(lift, lift_text, gloss), (tei, tei_text, cit)], ids=["lift", "tei"]
)


def random_document(rng, is_lift):
    """Return a dictionary in a random layout and encoding, whose glosses are g0, g1 and so on."""
    newline = rng.choice(["\n", "\r\n", "\r"])
    noise = [
        "",
        "",
        " ",
        newline,
        f"{newline}\t",
        "<!-- a -->",
        f"<!-- </sense> >{newline} -->",
        "<?keep <a>?>",
    ]
    numbers = iter(range(1000))

    def joined(*pieces):
        return "".join(piece + "".join(rng.choices(noise, k=rng.randrange(3))) for piece in pieces)

    def sense(name, depth):
        word = rng.choice(["g{}", "<![CDATA[g{}]]>", "&#103;{}", "&g;{}"]).format(next(numbers))
        if is_lift:
            parts = [
                rng.choice(
                    [gloss(word), f'<definition><form lang="en"><text>{word}</text></form></definition>']
                )
            ]
            source = '<note type="source"><form lang="en"><text>Jô &amp; I</text></form></note>'
            parts += rng.sample(
                [gloss("?", "fr"), source, "<trait name=\"a>\" value='/>' />"], rng.randrange(3)
            )
        else:
            example = '<cit type="example"><quote>é &lt;</quote></cit>'
            parts = [cit(word), *rng.sample([cit("-", "fr"), example, '<usg n="/>"/>'], rng.randrange(3))]
        if depth and rng.random() < 0.3:
            parts.append(sense("subsense" if is_lift else "sense", depth - 1))
        rng.shuffle(parts)
        return joined(f"<{name}{rng.choice(['', ' ', newline])}>", *parts, f"</{name} >")

    def entry():
        senses = [sense("sense", 2) for _ in range(rng.randint(1, 3))]
        if not is_lift:
            return joined('<entry xml:lang="cy">', "<form><orth>tê</orth></form>", *senses, "</entry>")
        start = """<entry id=" dateModified='' " dateModified = '2020-01-01T00:00:00Z'>"""
        return joined(
            start, '<citation><form lang="cy"><text>tê</text></form></citation>', *senses, "</entry>"
        )

    codec, declared, mark = rng.choice(
        [
            ("utf-8", "UTF-8", ""),
            ("utf-8", "utf-8", "\ufeff"),
            ("utf-16-be", "UTF-16", "\ufeff"),
            ("utf-16-le", "UTF-16", "\ufeff"),
            ("utf-16-be", "UTF-16BE", ""),
            ("latin-1", "ISO-8859-1", ""),
            ("cp1252", "windows-1252", ""),
        ]
    )
    root = "lift" if is_lift else "TEI"
    text = joined(f"<{root}>", *(entry() for _ in range(rng.randint(1, 3))), f"</{root}>")
    prolog = joined(
        f"{mark}<?xml version='1.0' encoding='{declared}'?>", f'<!DOCTYPE {root} [<!ENTITY g "g">]>'
    )
    return (prolog + text).encode(codec), codec


ADDED = (
    r'<gloss lang="fr"><text>[^<]*</text><annotation [^>]*><annotation [^>]*></gloss>'
    r'|<cit type="trans" subtype="inferred".*?</cit>'
    r'|<note[^>]*>(?:<form lang="fr"><text>)?\[tiad-rdf .*?</note>'
)


def without_additions(text):
    """Take out what was added, with the lines that it has to itself, and put the old dates back."""
    text = re.sub(r"<!-- tiad-rdf .*?-->(\r\n|\r|\n)?", "", text)
    text = re.sub(ADDED, "\0", text)
    text = re.sub(r"(?<=[\r\n])[ \t]*\x00(?:\r\n|\r|\n)", "", text)
    text = re.sub(r"\x00| \[tiad-rdf [^]]*\]", "", text)
    return re.sub(r"2020-01-01T..:..:..Z", "2020-01-01T00:00:00Z", text)


@pytest.mark.parametrize("seed", range(120))
def test_only_additions_change_a_file_and_each_is_on_its_sense(seed):
    rng = random.Random(seed)
    is_lift = seed % 2 == 0
    parse = lift if is_lift else tei
    old, codec = random_document(rng, is_lift)
    file = parse(old)
    assert list(READERS["lift" if is_lift else "tei"]([file.file], ReadOptions(), Findings())) == file.links
    words = {link.gloss: [f"œ<{link.gloss}", f"ŋ&{link.gloss}"] for link in file.links if rng.random() < 0.8}
    new = glossed(file, words, credit="From -- here")

    assert without_additions(new.decode(codec)).encode(codec) == old
    for sense in etree.fromstring(new).iter("sense", "subsense"):
        (english,) = sense.xpath("*[@lang='en' or @xml:lang='en']/*/text() | definition/form/text/text()")
        french = sense.xpath("gloss[annotation]/text/text() | cit[@subtype]/quote/text()")
        assert french == words.get(english, [])
    again = parse(new)
    assert again.links == file.links
    assert again.authors_text() == file.authors_text()
    assert [is_guess for _, _, is_guess in marks(again)] == [True] * len(words)
    assert glossed(again, words, credit="From -- here") == new
    other_words = {english: ["autre"] for english in words}
    replaced = glossed(again, other_words, credit="From -- here")
    assert without_additions(replaced.decode(codec)).encode(codec) == old
    assert marks(parse(replaced)) == [(("autre",), ("autre",), True)] * len(words)


@both_formats
def test_a_correction_is_reported_and_kept(parse, document, meaning):
    new = glossed(parse(document(meaning("bank"))), BANK)
    corrected = parse(new.replace(b">banc<", ">siège, établi<".encode()))
    assert marks(corrected) == [(("banc", "banque"), ("siège", "établi", "banque"), False)]
    assert [link.gloss for link in corrected.links] == ["bank"]
    again = glossed(corrected, {"bank": ["rive", row("siège", checked=True), row("berge", checked=True)]})
    assert marks(parse(again))[0][1] == ("siège", "établi", "banque", "berge")
    assert glossed(corrected, {"bank": ["rive"]}) == new.replace(b">banc<", ">siège, établi<".encode())


@both_formats
def test_a_person_can_mark_a_sense_as_checked(parse, document, meaning):
    new = glossed(parse(document(meaning("bank"))), BANK)
    edited = new.replace(b"tiad-rdf inferred fr", b"tiad-rdf Checked fr")
    checked = parse(edited)
    (mark,) = checked.findings.marked
    assert mark.checked and mark.written == ("banc", "banque")
    assert glossed(checked, {"bank": ["rive"]}) == edited


@both_formats
def test_checked_words_guesses_and_proposals_are_told_apart(parse, document, meaning):
    file = parse(document(meaning("bank"), meaning("house")))
    rows = {
        "bank": [row("banc", checked=True), row("a; (b)]", 0.31, proposed_by="model (7b)")],
        "house": [row("maison", checked=True)],
    }
    new = glossed(file, rows)
    assert b"(0.31, proposed by model %287b%29, in no dictionary)" in new
    assert b"[tiad-rdf checked fr: maison (checked)]" in new
    assert [(mark.written, mark.checked, mark.is_guess) for mark in parse(new).findings.marked] == [
        (("banc",), True, False),
        (("a; (b)]",), False, True),
        (("maison",), True, False),
    ]
    assert glossed(parse(new), rows) == new


@both_formats
def test_guesses_can_be_withdrawn_and_a_second_language_added(parse, document, meaning):
    old = document(meaning("bank"))
    french = glossed(parse(old), BANK)
    both = glossed(parse(french), {"bank": ["banco"]}, "es")
    assert sorted(mark.language for mark in parse(both).findings.marked if mark.is_guess) == ["es", "fr"]
    withdrawn = glossed(parse(french), {"bank": []})
    assert re.sub(rb"T..:..:..Z", b"T00:00:00Z", withdrawn) == old.encode()


@both_formats
def test_an_authors_gloss_is_left_alone_even_if_it_was_not_read(parse, document, meaning):
    old = document(meaning("bank") + meaning("rive", "fr"))
    assert glossed(parse(old, languages=("cy", "en")), BANK) == old.encode()


@both_formats
@pytest.mark.parametrize(("language", "tag"), [("pt", "pt-BR"), ("tl", "tl"), ("tl", "fil"), ("sw", "swh")])
def test_the_files_tag_is_used(parse, document, meaning, language, tag):
    file = parse(document(meaning("bank"), meaning("casa", tag) + meaning("kaza", f"{language}-fonipa") * 2))
    new = glossed(file, {"bank": ["banco"]}, language)
    assert re.search(rb'lang="([^"]*)"><\w+>banco', new)[1] == tag.encode()
    assert marks(parse(new)) == [(("banco",), ("banco",), True)]


@both_formats
def test_the_credit_is_not_the_dictionarys_licence(parse, document, meaning):
    new = glossed(parse(document(meaning("bank"))), BANK, credit="Apertium, under the GNU GPL version 2.")
    assert b"Apertium, under the GNU GPL version 2." in new
    assert (parse(new).findings.license, parse(new).findings.credit) == ("", "")


@both_formats
def test_an_authors_change_shows_in_the_authors_text(parse, document, meaning):
    old = document(meaning("bank"))
    new = glossed(parse(old), BANK)
    assert parse(new.replace(b"banque<", b"rive<")).authors_text() == parse(old).authors_text()
    for before, after in [(b">bank<", b">bench<"), (b"</sense>", b"<!-- ask Mair --></sense>")]:
        assert parse(new.replace(before, after)).authors_text() != parse(old).authors_text()


@pytest.mark.parametrize(
    "notes",
    [
        "",
        '<note type="source"><form lang="en"><text>Mair, 1998</text></form></note>',
        '<note type="source"><form lang="en"><text>Mair</text></form></note>'
        '<note><form lang="en"><text>rare</text></form></note>',
    ],
)
def test_guesses_go_through_fieldworks_as_guesses(notes):
    project = lift_text(gloss("bank") + notes).encode()
    new = glossed(lift(project), BANK)
    assert len(etree.fromstring(new).xpath("//note[@type='source']")) == 1
    exported = imported_and_exported(project, new)
    assert b"<text>banc; banque</text>" in exported and b"annotation" not in exported
    assert marks(lift(exported)) == [(("banc", "banque"), ("banc", "banque"), True)]
    assert lift(exported).links == lift(project).links
    assert glossed(lift(exported), BANK) == exported
    corrected = lift(exported.replace(b">banc; banque<", ">siège<".encode()))
    assert marks(corrected) == [(("banc", "banque"), ("siège",), False)]
    # The first import gave the project a new date, and a second glossing of the old export has another.
    spanish = glossed(lift(project), {"bank": ["banco"]}, "es")
    assert b"banco" in imported_and_exported(new, spanish)


def test_a_question_mark_that_fieldworks_keeps_rejects_no_guess():
    project = lift_text(gloss("bank") + gloss("?", "fr")).encode()
    exported = imported_and_exported(project, glossed(lift(project), BANK))
    assert b"<text>?</text>" in exported and b"<text>banc" not in exported
    assert marks(lift(exported)) == [(("banc", "banque"), ("banc", "banque"), True)]


@pytest.mark.parametrize(
    ("kind", "name"), [(LiftFile, "annotated-0.2.lift"), (TeiFile, "annotated-0.2.cym-eng.tei")]
)
def test_guesses_that_have_only_annotations_are_known_and_left_alone(kind, name):
    content = (FIXTURES / name).read_bytes()
    file = opened(kind, name, content)
    assert [link.gloss for link in file.links] == ["bank", "house"]
    assert [is_guess for _, _, is_guess in marks(file)] == [True, True]
    assert glossed(file, BANK) == content


@pytest.mark.parametrize(
    "old",
    [
        tei_text('<def xml:lang="en">bank</def>', root='<TEI type="lex-0">'),
        tei_text(
            '<cit type="translation" xml:lang="en"><quote>bank</quote></cit>', root='<TEI type="lex-0">'
        ),
        '<?xml-model href="TEILex0.rng"?>' + tei_text('<def xml:lang="en">bank</def>'),
        tei_text(
            '<cit type="translation" xml:lang="en"><quote>bank</quote></cit>',
            '<cit type="translationEquivalent" xml:lang="en"><form><orth>house</orth></form></cit>',
        ),
    ],
)
def test_lex0_gets_its_kind_of_translation(old):
    new = glossed(tei(old), BANK)
    assert (
        etree.fromstring(new).xpath("//cit[@type='translationEquivalent'][@subtype]/form/orth/text()")
        == BANK["bank"]
    )
    assert b'type="trans"' not in new
    assert tei(new).links == tei(old).links


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.lift", lift_text(gloss("bank"))[:-9].encode(), "line 1: malformed XML"),
        ("a.lift", b"\n" + lift_text(gloss("tê")).encode("latin-1"), "line 2: the encoding"),
        ("a.lift", b"<?xml version='1.0' encoding='mine'?><lift/>", "the encoding mine is unknown"),
        ("a.lift", b"<!DOCTYPE lift [<!ENTITY e '<entry/>'>]><lift>&e;</lift>", "stands for markup"),
        ("a.lift", b"", "malformed XML"),
        ("a.lift.gz", gzip.compress(b" " * (1 << 24)) * 20, "expands to over 300 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(name, content, message):
    with pytest.raises(TiadError, match=message):
        opened(LiftFile, name, content)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "name", "schema"),
    [
        (LiftFile, "lift-fieldworks/Sena.lift", "lift-0.13"),
        (LiftFile, "lift-wesay/biatah.lift", "lift-0.13"),
        (TeiFile, "tei-freedict/wol-fra.tei", "freedict-P5"),
    ],
)
def test_real_files_stay_valid(real_data, kind, name, schema):
    path = real_data / "formats" / name
    file = opened(kind, path.name, path.read_bytes())
    rows = [row("uno", checked=True), row("dos", proposed_by="a model")]
    new = glossed(file, {link.gloss: rows for link in file.links}, "es", "Credit")
    root = etree.fromstring(new)
    # FieldWorks' own header is not valid.
    etree.strip_elements(root, "header")
    etree.RelaxNG(file=real_data / f"schemas/{schema}.rng").assertValid(root)
    again = opened(kind, path.name, new)
    assert again.links == file.links
    assert {mark.slot for mark in again.findings.marked} == {link.slot for link in file.links}


def test_lift_reads_a_definition_where_a_sense_has_no_gloss():
    definition = '<definition><form lang="en"><text>{}</text></form></definition>'.format
    senses = [
        gloss("bank") + definition("edge"),
        definition("bench"),
        gloss("?") + definition("seat"),
        gloss("-"),
    ]
    assert [link.gloss for link in lift(lift_text(*senses)).links] == ["bank", "bench", "seat", "-"]


@pytest.mark.parametrize(
    ("tag", "languages", "expected"),
    [("french-lang-prop", None, "fr"), ("analysis", ("cy", "es"), "es"), ("", ("cy", "es"), "es")],
)
def test_lift_reads_labels_in_place_of_tags(tag, languages, expected):
    (link,) = lift(lift_text(gloss("banc", tag)), languages=languages).links
    assert link.right.word.language == expected


@pytest.mark.parametrize(("name", "identifier"), [("mainc-2", "mainc-2"), ("2", "")])
def test_a_position_is_no_identifier(name, identifier):
    (link,) = lift(lift_text(gloss("bank")).replace('"s0"', f'"{name}"')).links
    assert link.identifier == identifier


def test_every_lift_sense_is_glossed_or_listed_as_missing(tmp_path):
    definition = '<definition><form lang="en"><text>{}</text></form></definition>'.format
    description = "A thing that one reads in the evening."
    senses = [definition("house"), gloss("water") + gloss("?", "fr"), definition(description)]
    (tmp_path / "a.lift").write_text(lift_text(*senses), encoding="utf-8")
    made = gloss_file(tmp_path / "a.lift", target="fr", top=1)
    assert (made.senses, made.added) == (3, 2)
    assert etree.fromstring(made.content).xpath("//gloss[annotation]/text/text()") == ["maison", "eau"]
    assert [reason.partition(":")[0] for _, reason in made.missing] == [description]
