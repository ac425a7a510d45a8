import pytest

from tiad_rdf.files.inputs import InputFile
from tiad_rdf.model.languages import language_name, language_of, language_tag
from tiad_rdf.model.normal import MAX_MARKS, TooManyMarksError, normal_form, normal_language
from tiad_rdf.sources.names import languages_in_name, settle_languages
from tiad_rdf.store.format1 import stored_code


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("spa", "es"),
        ("Cymraeg", "cy"),
        ("русский", "ru"),
        ("francais", "fr"),
        ("Wolof", "wo"),
        ("pt_BR", "pt-BR"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("Chinese (Traditional)", "zh-Hant"),
        ("hbs", "sh"),
        ("Gender", ""),
        ("Englishman", ""),
    ],
)
def test_a_language_by_code_or_name(text, tag):
    assert language_tag(text) == tag


def test_serbo_croatian_is_not_serbian():
    assert [normal_language(tag) for tag in ("hbs", "SH", "sh-Cyrl", "sr-Latn", "shn")] == [
        "sh",
        "sh",
        "sh-Cyrl",
        "sr-Latn",
        "shn",
    ]
    assert language_of(language_name("sh")) == "sh"
    assert stored_code("sh", {"en", "sr-Latn"}) == "sr-Latn"
    assert stored_code("sh", {"sh", "sr-Latn"}) == stored_code("sh", {"sr"}) == "sh"


@pytest.mark.parametrize(
    ("language", "codes"),
    [
        ("sw", "swh swa Swahili"),
        ("ms", "zsm msa"),
        ("zh", "cmn zho zh-Hans cmn-Hans zh-CN Mandarin"),
        ("zh-Hant", "cmn-Hant zh_Hant_TW"),
        ("ar", "arb ara"),
        ("fa", "pes fas"),
        ("et", "ekk est"),
        ("nb", "no nor nob no-NO Norwegian"),
        ("tl", "tl tgl fil Tagalog Filipino"),
        ("nn", "nno"),
    ],
)
def test_the_codes_of_one_language_join(language, codes):
    assert {language_of(code) for code in codes.split()} == {language}
    assert normal_language(codes.split()[0]) == language


def test_a_language_with_no_name_shows_its_code():
    assert (language_name("sw"), language_name("qaa")) == ("Swahili", "qaa")


@pytest.mark.parametrize(
    ("name", "languages"),
    [
        ("trans_EN-ES.tsv", ("en", "es")),
        ("TransSetEN-ES.csv", ("en", "es")),
        ("trans_OC_CA.csv", ("oc", "ca")),
        ("apertium-eng-spa.spa-eng.dix", ("es", "en")),
        ("apertium-es-ast.es-ast.dix", ("es", "ast")),
        ("apertium-hbs-eng.hbs-eng.dix", ("sh", "en")),
        ("English to Spanish (2).csv", ("en", "es")),
        ("English-Scottish Gaelic.xlsx", ("en", "gd")),
        ("русский-английский.csv", ("ru", "en")),
        ("my-en-es glossary.csv", ("en", "es")),
        ("en-pt_BR.tsv", ("en", "pt")),
        ("en-sr-Latn.tsv", ("en", "sr-Latn")),
        ("zh_Hant_TW-en.tsv", ("zh-Hant", "en")),
        ("eng-swh.tsv", ("en", "sw")),
        ("yua-es.csv", ("yua", "es")),
        ("new-en.tsv", None),
        ("new-big-set.tsv", None),
        ("en-es-fr.tsv", None),
    ],
)
def test_languages_in_a_name(name, languages):
    assert languages_in_name(name) == languages


def test_a_rare_code_in_a_name_gives_way_to_the_user():
    assert settle_languages(InputFile.at("dic-es.tsv"), ("en", "es")) == ("en", "es")
    assert settle_languages(InputFile.at("fr-es.tsv"), ("en", "es")) == ("fr", "es")


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0f73\u0f73", "\u0301\x01\u0316"])
def test_the_limit_on_combining_marks(marks):
    assert normal_form("x" + marks * (MAX_MARKS // 2) + " " + "…" * 500).startswith("x")
    with pytest.raises(TooManyMarksError, match="100 combining marks"):
        normal_form("x" + marks * 50_000)
