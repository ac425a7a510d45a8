"""No command overwrites a file that it reads."""

import shutil

import pytest

PAIR = ("--from", "en", "--to", "fr")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, examples):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words").mkdir()
    (tmp_path / "words/en-es.tsv").write_text("house\tcasa\n")
    (tmp_path / "words/es-fr.tsv").write_text("casa\tmaison\n")
    (tmp_path / "link.tsv").symlink_to("words/es-fr.tsv")
    (tmp_path / "trans_en-fr.tsv").write_text("house\tmaison\n")
    shutil.copy(examples.parent / "corpus.jsonl", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    [
        ("infer", "words/en-es.tsv", "words/es-fr.tsv", *PAIR, "-o", "words/es-fr.tsv"),
        ("infer", "words/en-es.tsv", "words/es-fr.tsv", *PAIR, "-o", "link.tsv"),
        ("infer", "words", *PAIR, "-o", "new.tsv", "-o", "words/../words/es-fr.tsv"),
        ("infer", "words", *PAIR, "--words", "trans_en-fr.tsv", "-o", "trans_en-fr.tsv"),
        ("infer", "EXAMPLES", *PAIR, "--corpus", "corpus.jsonl", "-o", "corpus.jsonl"),
        ("submit", "EXAMPLES", "trans_en-fr.tsv", "-o", "."),
    ],
)
def test_an_input_is_not_overwritten(cli, project, examples, arguments):
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    refusal = cli(*(examples if word == "EXAMPLES" else word for word in arguments), status=1)
    assert "this command reads that file" in refusal.stderr
    assert {path: path.read_bytes() for path in before} == before


def test_an_earlier_output_is_overwritten(cli, project):
    cli("infer", "words", *PAIR, "-o", "trans_en-fr.tsv")
    assert (project / "trans_en-fr.tsv").read_text().startswith("house\tmaison\t\t")
