"""A real Chromium, and a site that it reaches through a reverse proxy, under a path."""

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import TOKEN, forget_verdicts, make_store, mock, served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        # Playwright turns off the cache that Back reads from, and users have it on.
        yield playwright.chromium.launch(
            executable_path=program("chromium"), ignore_default_args=["--disable-back-forward-cache"]
        )


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The public address and the store."""

    def forward(request, body):
        assert request.path.startswith("/lexicon/")
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        return server.stranger().send(
            request.path.removeprefix("/lexicon/"), body, request.command, **headers
        )

    with mock(forward) as proxy:
        store = make_store(tmp_path_factory.mktemp("browser"), f"{proxy.url}lexicon/")
        with served(store, "--review") as server:
            yield store.base_iri, store


@pytest.fixture
def page(browser, site):
    """A reviewer's home page, with no verdicts. A script's error, a dialog or an outside request fails."""
    forget_verdicts(site[1])
    faults, context = [], browser.new_context(has_touch=True)
    context.on(
        "request",
        lambda request: site[0] in request.url or request.url[:5] == "blob:" or faults.append(request.url),
    )
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", faults.append)
    context.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    page = context.new_page()
    page.goto(f"{site[0]}?token={TOKEN}")
    yield page
    context.close()
    assert not faults
