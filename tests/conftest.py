import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import tiad_rdf
from tiad_rdf.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the tests out of the user's cache, but let them reuse a downloaded encoder."""
    with pytest.MonkeyPatch.context() as patch:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(home / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real dictionaries, gold and corpora, which are too large or not ours to ship."""
    folder = os.environ.get("TIAD_RDF_DATA")
    if not folder:
        pytest.skip("TIAD_RDF_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def examples():
    """Five tiny dictionaries in Apertium RDF: en-es, fr-es, en-ca, fr-ca and es-pt."""
    return Path(__file__).parent.parent / "data" / "examples" / "apertium"


@pytest.fixture
def store(examples, tmp_path):
    """The examples in a store on disk, with the run en-fr/oneta."""
    made = tiad_rdf.load(examples, store=tmp_path / "store")
    made.add(tiad_rdf.infer(made, source="en", target="fr", scorer="oneta"))
    return made


@pytest.fixture(scope="session")
def program():
    """Find a program on the PATH, or skip the test. With TIAD_RDF_NO_SKIPS set, fail it instead."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("TIAD_RDF_NO_SKIPS") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def cli():
    """Run `tiad-rdf` in this process and check its exit status. A traceback fails the test."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
