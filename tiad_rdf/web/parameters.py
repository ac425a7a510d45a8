"""The parameters that several pages take."""

import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from tiad_rdf.web.runs import ServedRun
from tiad_rdf.web.site import site_of

T = TypeVar("T")

PAGE_SIZE = 100


class Paged(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def run_of(request: Request) -> ServedRun:
    """Return the run that `?run=` names."""
    runs, key = site_of(request).runs, request.query_params.get("run", "")
    if key not in runs:
        raise HTTPException(404, f"The store has no run named {key!r}. It has: {', '.join(runs) or 'none'}.")
    return runs[key]


def run_or_first(request: Request) -> ServedRun:
    runs = site_of(request).runs
    if not runs:
        raise HTTPException(
            404, "There is nothing to review. Save a run with: tiad-rdf infer STORE ... --save"
        )
    return run_of(request) if request.query_params.get("run") else next(iter(runs.values()))


def confidence_in(request: Request, name: str, default: float) -> float:
    try:
        value = float(request.query_params.get(name) or default)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise HTTPException(400, "The threshold must be a number from 0 to 1, such as 0.5.")
    return value


def number_in(request: Request, name: str, default: int) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default


def paged(request: Request, items: Sequence[T], showing: int = 0) -> Paged[T]:
    """Return the part of a list that `?page=` asks for, or else the part that holds one place."""
    last = max(math.ceil(len(items) / PAGE_SIZE), 1)
    number = min(max(number_in(request, "page", showing // PAGE_SIZE + 1), 1), last)
    return Paged(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(items))
