import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import tiad_rdf
from tiad_rdf.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    for folder in ("data", "queries"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    for language, code in blocks(page):
        command = ["bash", "-e", "-c", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings}


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(
        re.findall(r"docs/[\w-]+\.md", text(ROOT / "README.md"))
    )


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_and_flag_is_documented(name):
    manual = text(ROOT / "docs" / "commands.md")
    assert f"`{name}`" in manual
    for option in main.get_command(click.Context(main), name).params:
        if isinstance(option, click.Option):
            assert re.search(rf"{max(option.opts, key=len)}(?![\w-])", manual), option.opts


def test_every_public_name_is_documented():
    assert [name for name in tiad_rdf.__all__ if f"`{name}" not in text(ROOT / "docs" / "api.md")] == []
