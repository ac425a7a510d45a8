"""Print pip constraints that hold each dependency at the lower bound that pyproject.toml gives it."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = (own for name, own in project["optional-dependencies"].items() if name != "dev")
for requirement in (requirement for own in (project["dependencies"], *extras) for requirement in own):
    if bound := re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", requirement):
        print(f"{bound[1]}=={bound[2]}")
