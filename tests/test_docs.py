import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import pytest
from servers import free_port, running

import tiad_rdf
from tiad_rdf.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


@contextmanager
def served(command, folder):
    """Start a page's `serve` command on a free port, and give the address that stands for its own."""
    port = free_port()
    with running(
        [*shlex.split(command, comments=True), "--port", str(port)], folder, f"http://127.0.0.1:{port}/"
    ):
        yield f"127.0.0.1:{port}"


@pytest.mark.slow
@pytest.mark.timeout(1200)  # The README's query builds the index of all the bundled dictionaries.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch, program):
    for folder in ("data", "queries"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as servers:
        address = "localhost:8000"
        for language, code in blocks(page):
            for name in re.findall(r"^(curl|lt-comp|apertium-\S+) ", code, re.MULTILINE):
                program(name)
            if code.startswith("make "):
                continue  # .ci/run calls those targets itself.
            code, serve, options = code.replace("localhost:8000", address).partition("tiad-rdf serve ")
            command = ["bash", "-e", "-c", code] if language == "sh" else [sys.executable, "-c", code]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"
            if serve:
                address = servers.enter_context(served(serve + options, tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_that_cannot_run_here_name_real_flags(page):
    consoles = "".join(re.findall(r"```console\n(.*?)```", text(page), re.DOTALL)).replace("\\\n", "")
    for name, rest in re.findall(r"^[ $]*tiad-rdf (\w+)(.*)", consoles, re.MULTILINE):
        flags = {
            flag for option in main.get_command(click.Context(main), name).params for flag in option.opts
        }
        assert set(re.findall(r" (--?[a-z][\w-]*)", rest)) <= flags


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
