import subprocess
import sys

import pytest

from tiad_rdf import TiadError
from tiad_rdf.rdf.sparql import MAX_DEPTH, MAX_TOKENS, check_query

DEEP = {
    "braces": lambda n: "SELECT * WHERE " + "{" * n + "?s ?p ?o" + "}" * n,
    "calls": lambda n: "SELECT * {FILTER" + "(STR" * n + "(1)" + ")" * n + "}",
    "triple terms": lambda n: "SELECT * {?a ?b " + "<<( ?a ?b " * n + "?c" + " )>>" * n + "}",
    "sum": lambda n: "SELECT * {FILTER(" + "1+" * n + "1)}",
    "negation": lambda n: "SELECT * {FILTER(" + "!" * n + "1)}",
    "union": lambda n: "SELECT * {" + "{} UNION " * n + "{}}",
    "path": lambda n: "SELECT * {?a " + "<a:b>|" * n + "<a:b> ?b}",
    "comparison": lambda n: "SELECT * {FILTER(?a<" + "(" * n + "1" + ")" * n + ">1)}",
}


@pytest.mark.parametrize("kind", DEEP)
def test_a_query_that_would_crash_the_engine_is_refused(cli, examples, kind):
    assert "the limit" in cli("query", examples, "--query", DEEP[kind](5000), status=1).stderr


def accepted(query):
    try:
        check_query(query)
    except TiadError:
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize("kind", DEEP)
def test_the_largest_query_that_is_accepted_does_not_crash(kind):
    sizes = (*range(MAX_TOKENS, MAX_DEPTH, -100), *range(MAX_DEPTH, 0, -1))
    query = next(filter(accepted, map(DEEP[kind], sizes)))
    code = "import sys, pyoxigraph; list(pyoxigraph.Store().query(sys.stdin.read()))"
    assert (
        subprocess.run([sys.executable, "-c", code], input=query.encode(), capture_output=True).returncode
        >= 0
    )


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { VALUES (?a ?b) { " + '("x{"@en <urn:a#b>) ' * 20_000 + "} }",
        "SELECT * { ?s ?p ?o FILTER (?o NOT IN (" + '"(", ' * 20_000 + "1)) }",
        "# " + "{" * 500 + '\nSELECT * { ?s ?p """' + "(\n" * 5000 + '""" }',
    ],
    ids=["values", "in", "text"],
)
def test_long_lists_and_brackets_in_text_do_not_count(query):
    assert accepted(query)
