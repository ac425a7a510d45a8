"""Print pip constraints that hold each dependency at the lower bound that pyproject.toml gives it."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
requirements = list(project["dependencies"])
for extra, needed in project["optional-dependencies"].items():
    if extra != "dev":
        requirements += needed
for requirement in requirements:
    bound = re.match(r"(?P<name>[\w-]+)(?:\[.*\])?>=(?P<version>[\d.]+)", requirement)
    if bound:
        print(f"{bound['name']}=={bound['version']}")
