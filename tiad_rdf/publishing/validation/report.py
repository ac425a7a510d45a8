"""What `validate` returns."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tiad_rdf.errors import TiadError


class Problem(NamedTuple):
    """One fault, with the line or node that has it. A fault of the whole file has neither."""

    file: str
    message: str
    line: int | None = None
    node: str | None = None
    warning: bool = False
    """Whether the file is valid all the same."""

    @classmethod
    def from_error(cls, file: str, error: TiadError) -> "Problem":
        """Return a reader's refusal as a problem. Readers start their messages with the file and line."""
        place = re.match(rf"{re.escape(file)}(?:, line (\d+))?: ", str(error))
        message = str(error)[place.end() :] if place else str(error).replace(file, "It", 1)
        return cls(file, message, int(place[1]) if place and place[1] else None)

    def __str__(self) -> str:
        place = self.file
        if self.line:
            place += f", line {self.line}"
        elif self.node:
            place += f", {self.node}"
        return f"{place}: warning: {self.message}" if self.warning else f"{place}: {self.message}"


@dataclass(frozen=True)
class Report:
    checked: dict[str, str]
    """What was checked in each file, such as `1,204 rows`."""
    problems: tuple[Problem, ...]

    @property
    def valid(self) -> bool:
        return all(problem.warning for problem in self.problems)


Findings = tuple[str, list[Problem]]
"""What was checked in one file, and its problems."""
