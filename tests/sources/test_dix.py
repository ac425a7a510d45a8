import io
from collections import Counter
from itertools import product

import pytest
from editions import EN_ES, EN_FR, ES_FR, dix, dix_of
from hypothesis import given
from hypothesis import strategies as st
from reading import candidates, expected, pairs, saved

from tiad_rdf import Store, TiadError
from tiad_rdf.files.inputs import InputFile
from tiad_rdf.sources.apertium.dix import read_dix
from tiad_rdf.sources.protocol import Findings, ReadOptions

NAME = "apertium-eng-spa.eng-spa.dix"
N = '<s n="n"/>'
NOUN = f'<pardef n="noun"><e><p><l>{N}</l><r>{N}</r></p></e></pardef>'
CAT = f"<e><p><l>cat{N}</l><r>gato{N}</r></p></e>"


def read(text, name=NAME, languages=None):
    content, skipped = text.encode() if isinstance(text, str) else text, Counter()
    return list(
        read_dix(
            [InputFile(name, name, lambda: io.BytesIO(content))], ReadOptions(languages), Findings(skipped)
        )
    ), skipped


def words(entries, paradigms=NOUN):
    return [(link.left.word.form, link.right.word.form) for link in read(dix_of(entries, paradigms))[0]]


def test_gives_the_same_candidates_as_rdf(tmp_path):
    saved(tmp_path / NAME, dix(EN_ES))
    saved(tmp_path / "apertium-fr-es.spa-fr.dix", dix(ES_FR))
    saved(tmp_path / "apertium-eng-spa.eng.dix", dix_of(f"<e><p><l>cats</l><r>cat{N}</r></p></e>"))
    assert pairs(tmp_path) == expected(EN_ES) | expected(ES_FR, ("es", "fr"))
    assert candidates(Store.from_sources(tmp_path)) == EN_FR


@pytest.mark.parametrize(
    ("entry", "left", "right"),
    [
        (f"<i>hotel{N}</i>", "hotel", "hotel"),
        ('<i>na</i><p><l>tion</l><r>ción</r></p><par n="noun"/>', "nation", "nación"),
        (
            f"<p><l>man<g>-at-arms</g>{N}</l><r>hombre<g><b/>de<b/>armas</g>{N}</r></p>",
            "man-at-arms",
            "hombre de armas",
        ),
        ('<i>ad</i><ig><b/>hoc</ig><par n="noun"/>', "ad hoc", "ad hoc"),
        (f"<p><l>c<!-- x -->at{N}s</l><r><a/>ga<m/>to{N}</r></p>", "cat", "gato"),
        (f"<p><l><![CDATA[R&D]]>{N}</l><r>\n  I+D{N}\n</r></p>", "R&D", "I+D"),
    ],
)
def test_parts_join_into_lemmas(entry, left, right):
    assert words(f'<e w="2" a="someone" c="note" lm="x" alt="gb" v="val">{entry}</e>') == [(left, right)]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (f'<e i="yes"><i>dog{N}</i></e>', 'i="yes"'),
        ('<e><re>[0-9]+</re><par n="noun"/></e>', "regular expressions"),
        ('<e><par n="digits"/><par n="noun"/></e>', "regular expressions"),
        (f"<e><p><l>of{N}<j/>the{N}</l><r>del{N}</r></p></e>", "join"),
        (f"<e><p><l>do{N}</l><r/></p></e>", "empty side"),
        (f"<e><p><l>do{N}</l><r>hacer</r></p></e>", "no tag"),
        (f"<e><i>prpers{N}</i></e>", "prpers"),
        ("<e>" + '<par n="letters"/>' * 12 + '<par n="noun"/></e>', "over 10,000 pairs"),
        ('<e><par n="long19"/><par n="noun"/></e>', "over 1,000 characters"),
    ],
)
def test_entries_that_are_no_words_are_counted(entry, reason):
    letters = "".join(f"<e><i>{letter}</i></e>" for letter in "abcdefghij")
    paradigms = (
        f'{NOUN}<pardef n="digits"><e><re>[0-9]</re></e></pardef><pardef n="letters">{letters}</pardef>'
    )
    paradigms += '<pardef n="long0"><e><i>a</i></e></pardef>' + "".join(
        f'<pardef n="long{n + 1}"><e><par n="long{n}"/><par n="long{n}"/></e></pardef>' for n in range(19)
    )
    links, skipped = read(dix_of(CAT + entry, paradigms))
    assert len(links) == 1
    assert [(reason in key, count) for key, count in skipped.items()] == [(True, 1)]


def test_directions_are_recorded():
    one_way = f'<pardef n="lr"><e r="LR"><i>{N}</i></e></pardef>'
    entries = f'<e r="RL"><i>a{N}</i></e><e><i>b</i><par n="lr"/></e><e r="RL"><i>c</i><par n="lr"/></e>{CAT}'
    links, _ = read(dix_of(entries, one_way))
    assert [(link.left.word.form, link.direction) for link in links] == [
        ("a", "RL"),
        ("b", "LR"),
        ("cat", ""),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dix_of('<e><i>a</i><par n="nowhere"/></e>'), "line 4: undefined paradigm 'nowhere'"),
        (dix_of(CAT, '<pardef n="loop"><e><par n="loop"/></e></pardef>'), "'loop' is recursive"),
        (dix_of('<e><i>a</i><par n="noun" prm="b"/></e>', NOUN), "metadix construct prm"),
        (dix_of(f"<e><p><l>cats</l><r>cat{N}</r></p></e>"), "monolingual"),
        (dix_of(f'<e><i>etxe<s n="parol"/>{N}</i></e>'), "eu-es dialect"),
        (dix_of(CAT)[:-20], r"line \d: malformed XML"),
        ("", "malformed XML"),
        ("<html><body>Not found</body></html>", "not an Apertium dictionary"),
        (dix(EN_ES).encode("latin-1"), "encoding"),
        ("<dictionary>" + "<g>" * 300, "limit"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(TiadError, match=message):
        read(text)


def test_many_entries_just_under_the_cap_are_refused():
    letters = "".join(f"<e><i>{letter}</i></e>" for letter in "abcdefghij")
    entry = "<e>" + '<par n="letters"/>' * 4 + "<re>a</re></e>"
    with pytest.raises(TiadError, match="the limit for a whole file"):
        words(entry * 1000, f'<pardef n="letters">{letters}</pardef>')


def test_external_entities_are_never_read(tmp_path):
    outside = saved(tmp_path / "outside.txt", "MARKER")
    doctype = f'<!DOCTYPE dictionary [<!ENTITY outside SYSTEM "{outside.as_uri()}">]>'
    with pytest.raises(TiadError, match="entity 'outside'") as refusal:
        read(doctype + dix_of(f"<e><i>&outside;{N}</i></e>"))
    assert "MARKER" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
def test_declared_encoding_is_followed(encoding):
    declared = f'<?xml version="1.0" encoding="{encoding}"?>{dix(EN_ES)}'
    assert read(declared.encode(encoding)) == read(dix(EN_ES))


def test_languages_option_serves_a_name_with_none():
    with pytest.raises(TiadError, match="--languages"):
        read(dix_of(CAT), "words.dix")
    assert read(dix_of(CAT), "words.dix", ("en", "es")) == read(dix_of(CAT))


stems = st.text("abñ", min_size=1, max_size=2)


@given(st.lists(st.lists(st.tuples(stems, stems), min_size=1, max_size=3), min_size=1, max_size=4))
def test_nested_paradigms_give_their_product(levels):
    paradigms = NOUN
    for depth, rows in reversed(list(enumerate(levels))):
        inner = "noun" if depth == len(levels) - 1 else depth + 1
        entries = "".join(f'<e><p><l>{a}</l><r>{b}</r></p><par n="{inner}"/></e>' for a, b in rows)
        paradigms += f'<pardef n="{depth}">{entries}</pardef>'
    joined = {tuple(map("".join, zip(*choice, strict=True))) for choice in product(*levels)}
    assert sorted(words('<e><par n="0"/></e>', paradigms)) == sorted(joined)


@given(st.data())
def test_a_file_cut_anywhere_is_refused(data):
    content = dix(EN_ES).encode().rstrip()
    with pytest.raises(TiadError):
        read(content[: data.draw(st.integers(0, len(content) - 1))])


def test_an_entry_with_over_50_tags_a_side_is_skipped():
    links, skipped = read(dix_of(f"{CAT}<e><p><l>dog{N * 51}</l><r>perro{N}</r></p></e>"))
    assert (len(links), skipped.total()) == (1, 1)
