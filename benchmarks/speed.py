"""Measure the table of docs/speed.md: each job as a whole process, beside its yardstick.

Usage: TIAD_RDF_DATA=FOLDER python benchmarks/speed.py [GROUP...]

With no argument it runs all the groups:
load, zips, submit, save, explain, write, bundled, gloss, run, help, sparql.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from measure import Cost, measure, real_data, tiad

import tiad_rdf
from tiad_rdf.model.verdicts import verdict_key
from tiad_rdf.open_store import verdicts_of

EXAMPLES = Path(__file__).parents[1] / "data" / "examples" / "apertium"
BIDIX = "bidix/apertium-eng-spa.eng-spa.dix.gz"
README_QUERY = 'SELECT ?best { [] tiad:sourceForm "dog"@en ; tiad:rank 1 ; tiad:targetForm ?best }'
EN_FR = ("--from", "en", "--to", "fr")
QUERY = ("--query", 'SELECT ?form WHERE { ?form ontolex:writtenRep "bench"@en }')


def yardstick(*arguments: str | Path) -> Cost:
    return measure(sys.executable, Path(__file__).with_name("yardsticks.py"), *arguments)


def row(work: str, amount: str, ratio: str, memory: float | None = None) -> None:
    print(f"| {work} | {amount} | {ratio} | {f'{memory:.2f} GB' if memory else ''} |", flush=True)


def megabytes(*places: Path) -> float:
    """Return the size of files and folders, in which hard links to one file count once."""
    files = [path.stat() for place in places for path in (place, *place.rglob("*")) if path.is_file()]
    return sum({file.st_ino: file.st_size for file in files}.values()) / 1e6


class Benchmarks:
    """Each public method is a group of rows. The groups share one store of the 27 dictionaries."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        os.environ["XDG_CACHE_HOME"] = str(scratch / "user")
        self._archives = sorted((real_data() / "apertium-rdf").glob("*.zip"))
        self._p = yardstick("parse", *self._archives).wall
        print(f"P = {self._p:.1f} s\n")
        print("| Work | Measured | Ratio | Peak memory |\n|---|---|---|---|")

    def load(self) -> None:
        self._in_p("`load`, 27 dictionaries, wall", self._loading)
        size = megabytes(self._store)
        row(
            "That store, before any SPARQL",
            f"{size:.0f} MB",
            f"{size / megabytes(*self._archives):.3g} × its zips",
        )

    def zips(self) -> None:
        cost = tiad("submit", *self._archives, "--scorer", "oneta", "-o", self._scratch / "zips")
        self._in_p("`submit --scorer oneta` from the zips, CPU", cost, cpu=True)

    def submit(self) -> None:
        for options in ([], ["--no-corpus"], ["--scorer", "oneta"]):
            cost = tiad("submit", self._cold(), *options, "-o", self._scratch / "submission")
            self._in_p(f"`{' '.join(['submit', *options])}` from the store, CPU", cost, cpu=True)

    def save(self) -> None:
        infer = "infer", self._store, *EN_FR
        tiad(*infer, "--save")
        plain = tiad(*infer, "-o", self._scratch / "x.tsv").wall
        for work, more in (("the same run again", ()), ("that run with other rows", ("--threshold", "0.3"))):
            cost = tiad(*infer, *more, "--save")
            ratio = f"{cost.wall / plain:.3g} × `-o x.tsv`"
            row(f"`infer --save` of {work}, wall", f"{cost.wall:.2f} s", ratio, cost.memory)

    def explain(self) -> None:
        tiad("explain", self._store, *EN_FR, "--word", "bank")
        cost = tiad("explain", self._store, *EN_FR, "--word", "bench")
        self._in_p("`explain`, after the first time, wall", cost)

    def write(self) -> None:
        yardstick("write", self._store, self._scratch / "times")
        first, again, dump = map(float, (self._scratch / "times").read_text().split())
        for work, seconds in (("Writing Turtle", again), ("The same, with tracing its evidence", first)):
            row(work, f"{seconds:.2f} s", f"{seconds / dump:.3g} × `dump`")

    def bundled(self) -> None:
        self._in_p("`infer` of en-fr from the bundled data, wall", self._with_no_cache("infer", *EN_FR))
        self._in_p("The same again, wall", tiad("infer", *EN_FR))
        self._in_p("`infer` on `data/examples`, wall", self._with_no_cache("infer", EXAMPLES, *EN_FR))
        welsh = real_data() / "one-dictionary/cy-en.tsv.gz", "--from", "cy", "--to", "fr"
        self._in_p("`infer` of cy-fr from one real dictionary, wall", self._with_no_cache("infer", *welsh))

    def gloss(self) -> None:
        two_lines = self._scratch / "cy-en.tsv"
        two_lines.write_text("ci\t(zoology) a dog\tnoun\ntroi\tto turn, to twist\tverb\n", encoding="utf-8")
        cost = self._with_no_cache("gloss", two_lines, "--to", "fr", "-o", self._scratch / "two.tsv")
        self._in_p("`gloss` of two lines, wall", cost)
        hdi = real_data() / "lexicons/toolbox-hdi/db.sfm", "--from", "xed"
        cost = self._with_no_cache("gloss", *hdi, "--to", "es", "-o", self._scratch / "hdi.sfm")
        self._in_p("`gloss` of the Hdi lexicon, CPU", cost, cpu=True)
        self._in_p("`check` of it, wall", self._with_no_cache("check", *hdi))
        self._in_p("`check` of a bidix, wall", self._with_no_cache("check", real_data() / BIDIX))
        self._in_p("`infer` of id-fr, wall", self._with_no_cache("infer", "--from", "id", "--to", "fr"))

    def run(self) -> None:
        store = self._scratch / "bundled"
        query = "query", store, "--run", "en-fr/ranker"
        steps = {
            "`load` of the bundled data, wall": self._with_no_cache("load", "--store", store),
            "`infer --save` of en-fr, wall": tiad("infer", store, *EN_FR, "--save"),
            "The first `query --run` of it, wall": tiad(*query, "--query", README_QUERY),
        }
        for work, cost in steps.items():
            self._in_p(work, cost)
        wall = sum(cost.wall for cost in steps.values())
        self._in_p("Those three, as in the README, wall", Cost(wall, 0, 0))
        self._in_p("The next query, wall", tiad(*query, "--query", README_QUERY))
        self._in_p("A first query of its entries, wall", tiad(*query, *QUERY))
        tiad("infer", store, *EN_FR, "--scorer", "oneta", "--save")
        self._in_p("`coverage-by-part-of-speech`, wall", tiad(*query, "--file", "coverage-by-part-of-speech"))
        both = *query, "--run", "en-fr/oneta"
        tiad(*both, *QUERY)
        self._in_p("`where-runs-disagree`, for two runs, wall", tiad(*both, "--file", "where-runs-disagree"))

    def help(self) -> None:
        self._in_p("`--help`, wall", tiad("--help"))

    def sparql(self) -> None:
        store = tiad_rdf.Store.open(self._store)
        for run in store.runs:
            store.remove(run)
        query = "query", self._store, *QUERY
        self._in_p("The first query of all 27, index included, wall", tiad(*query))
        row("That index", f"{megabytes(self._store / 'index'):,.0f} MB", "")
        self._in_p("The next query, wall", tiad(*query))
        tiad("infer", self._store, *EN_FR, "--save")
        self._in_p("The query after a saved run, wall", tiad(*query))
        graph, rows = store.graph, store.result("en-fr").translations
        for judged in rows[:2]:  # A server has read the run by its second verdict.
            with verdicts_of(store).edit() as edit:
                edit.put(verdict_key(*judged.pair), edit.chosen(judged.source, judged.target, "rejected", ""))
            start = time.perf_counter()
            graph.query(QUERY[1])
            seconds = time.perf_counter() - start
        self._in_p("The query after a verdict, in an open store, wall", Cost(seconds, 0, 0))

    @cached_property
    def _loading(self) -> Cost:
        cost = tiad("load", *self._archives, "--store", self._scratch / "store")
        shutil.copytree(self._scratch / "store" / "cache", self._scratch / "cache")
        return cost

    @property
    def _store(self) -> Path:
        _ = self._loading
        return self._scratch / "store"

    def _cold(self) -> Path:
        """Return the store with only the cache that `load` left."""
        shutil.rmtree(self._store / "cache")
        shutil.copytree(self._scratch / "cache", self._store / "cache")
        return self._store

    def _with_no_cache(self, *arguments: str | Path) -> Cost:
        shutil.rmtree(self._scratch / "user", ignore_errors=True)
        return tiad(*arguments)

    def _in_p(self, work: str, cost: Cost, *, cpu: bool = False) -> None:
        seconds = cost.cpu if cpu else cost.wall
        row(work, f"{seconds:.2f} s", f"{seconds / self._p:.3g} P", cost.memory)


GROUPS: dict[str, Callable[[Benchmarks], None]] = {
    name: group for name, group in vars(Benchmarks).items() if not name.startswith("_")
}

if __name__ == "__main__":
    asked = sys.argv[1:] or list(GROUPS)
    if not GROUPS.keys() >= set(asked):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        benchmarks = Benchmarks(Path(folder))
        for name in filter(asked.__contains__, GROUPS):
            GROUPS[name](benchmarks)
