"""The one HTTP client, for endpoints, uploads and downloads: redirects, timeouts, retries and messages."""

import io
import logging
import re
import ssl
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import IO
from urllib.parse import SplitResult, parse_qsl, quote, urljoin, urlsplit

import requests
import tenacity
import urllib3

from tiad_rdf.errors import TiadError
from tiad_rdf.files.credentials import Credentials, server_of
from tiad_rdf.runtime import progress
from tiad_rdf.version import __version__

_log = logging.getLogger(__name__)

TIMEOUT = 300.0
"""The seconds that one request to a triple store may take in all."""
ATTEMPTS = 4
MAX_WAIT = 120
"""The longest Retry-After that is waited for, in seconds."""
MAX_REPLY = 512 << 20
MAX_DOWNLOAD = 8 << 30
MAX_REDIRECTS = 5

_BUSY = (408, 429, 502, 503, 504)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    """The headers, whose names match in any letter case."""
    body: bytes


class _TransientError(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, fault: str, wait: float = 0) -> None:
        super().__init__(fault)
        self.wait = wait


class Remote:
    """One address on a server. Its credentials go to that server alone, and into no message.

    `beside` are the other addresses that the same command names, which `Credentials` takes into account.
    """

    def __init__(self, url: str, timeout: float = TIMEOUT, beside: Iterable[str] = ()) -> None:
        if server_of(url) is None:
            # The URL is not repeated, since what is wrong with it may be a password.
            raise TiadError("The address is not a URL such as https://example.org/sparql.")
        if not 0 < timeout < 1e6:
            raise TiadError("The timeout must be a number of seconds above 0 and below a million.")
        parts = urlsplit(url.strip())
        bare = _without_login(parts)._replace(fragment="")
        self.url = quote(bare.geturl(), safe="%/:?[]@!$&'()*+,;=")
        """The address without a user and password, but with its query, which may hold a key."""
        self.label = bare._replace(query="").geturl()
        """The address as it may be shown and recorded."""
        self.headers: Mapping[str, str] = {}
        """The headers that are sent with every request."""
        self._timeout = timeout
        self._credentials = self._credentials_for(url, beside)
        keys = (value for _, value in parse_qsl(parts.query) if len(value) >= 8)
        self._secrets = [*self._credentials.secrets, *keys]

    def send(self, method: str, body: bytes | None, headers: Mapping[str, str], query: str = "") -> Reply:
        """Return a successful reply, or raise TiadError. `query` is added to the URL's own.

        A request is sent again if the server is busy or the reply breaks off, so it must be safe to repeat.
        """
        content = io.BytesIO()
        request = requests.Request(method, self.url, {**self.headers, **headers}, data=body, params=query)
        response = self._fetch(request, content)
        return Reply(response.status_code, response.headers, content.getvalue())

    def error(self, message: str) -> TiadError:
        """Return an error that names this server."""
        return TiadError(f"{self.label}: {message}")

    def excerpt(self, text: str) -> str:
        """Return the start of what the server said, on one line, without any secret that it repeats."""
        for secret in self._secrets:
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        start = text[:4000]
        if text.lstrip().startswith("<"):
            start = re.sub(r"<[^<>]*>", " ", start)
        line = " ".join(start.split())
        printable = "".join(filter(str.isprintable, line))
        return printable[:200]

    def _credentials_for(self, url: str, beside: Iterable[str]) -> Credentials:
        return Credentials.for_endpoint(url, beside)

    def _fetch(self, request: requests.Request, content: IO[bytes]) -> requests.Response:
        retrying = tenacity.Retrying(
            sleep=time.sleep,
            retry=tenacity.retry_if_exception_type(_TransientError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=lambda state: max(0.25 * 2**state.attempt_number, _fault(state).wait),
            before_sleep=lambda state: _log.info(
                "%s: %s. Trying again in %.1f s.", self.label, _fault(state), state.upcoming_sleep
            ),
            reraise=True,
        )
        try:
            return retrying(self._attempt, request, content)
        except _TransientError as fault:
            raise self.error(f"{fault}, {ATTEMPTS} times in a row. Try again later.") from None

    def _attempt(self, request: requests.Request, content: IO[bytes]) -> requests.Response:
        deadline = time.monotonic() + self._timeout
        try:
            with self._session() as session, self._open(session, request) as response:
                if response.status_code >= 300:
                    raise self._refusal(response)
                content.seek(0)
                content.truncate()
                self._receive(response, content, deadline)
                return response
        except requests.TooManyRedirects:
            raise self.error(f"redirects more than {MAX_REDIRECTS} times. Check the URL.") from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError, TimeoutError):
            raise self.error(
                f"timed out after {self._timeout:g} s. Try later, or with a longer timeout."
            ) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            cause = _first_cause(error)
            is_disconnected = isinstance(cause, ConnectionResetError | BrokenPipeError)
            if is_disconnected or isinstance(error, urllib3.exceptions.ProtocolError):
                raise _TransientError("the reply was cut short") from None
            said = self.excerpt(str(getattr(cause, "strerror", None) or cause))
            raise self.error(
                f"cannot be reached ({said}). Check the URL, and that the server is running."
            ) from None

    def _session(self) -> requests.Session:
        session = requests.Session()
        session.headers.update({"User-Agent": f"tiad-rdf/{__version__}", "Accept-Encoding": "identity"})
        session.max_redirects = MAX_REDIRECTS
        session.verify = ssl.get_default_verify_paths().cafile or True
        session.hooks["response"].append(self._check_redirect)
        return session

    def _open(self, session: requests.Session, request: requests.Request) -> requests.Response:
        while True:
            session.auth = self._credentials.auth
            prepared = session.prepare_request(request)
            settings = session.merge_environment_settings(
                prepared.url, proxies={}, stream=True, verify=None, cert=None
            )
            response = session.send(prepared, timeout=self._timeout, **settings)
            if response.status_code != 401 or not self._credentials.turn_to_digest():
                return response
            response.close()

    def _check_redirect(self, response: requests.Response, **_: object) -> None:
        """Let a request be repeated only on its own server, and whole."""
        if not response.is_redirect:
            return
        here = urlsplit(response.url)
        there = urlsplit(urljoin(response.url, response.headers["Location"]))
        is_same_server = (there.scheme, there.netloc) == (here.scheme, here.netloc)
        has_no_ports = there.port is None and here.port is None
        is_upgrade = there.scheme == "https" and there.hostname == here.hostname and has_no_ports
        if not (is_same_server or is_upgrade):
            place = self.excerpt(_without_login(there)._replace(query="").geturl())
            raise self.error(f"redirects to another server, {place}. If you trust it, give that address.")
        response.headers["Location"] = there._replace(query=there.query or here.query).geturl()
        response.status_code = 307  # After a 301, 302 or 303, requests would drop the body.

    def _receive(self, response: requests.Response, content: IO[bytes], deadline: float) -> None:
        while block := response.raw.read1(1 << 20):
            content.write(block)
            if time.monotonic() > deadline:
                raise TimeoutError
            if content.tell() + (response.raw.length_remaining or 0) > MAX_REPLY:
                raise self.error(f"the reply is over {MAX_REPLY >> 20} MB, the limit. Check the URL.")

    def _refusal(self, response: requests.Response) -> Exception:
        status = response.status_code
        if status in _BUSY:
            fault = f"the server is busy (HTTP {status})"
            wait = _retry_after(response.headers)
            if wait > MAX_WAIT:
                return self.error(f"{fault}, and its Retry-After asks for {wait:,.0f} s. Try again then.")
            return _TransientError(fault, wait)
        if status in (401, 403):
            return self.error(self._credentials.advice(status))
        said = self.excerpt(response.raw.read(65536).decode(errors="replace"))
        remedy = (
            "Try later, or see the server's log and its limits."
            if status >= 500
            else "Check that this is the address of a SPARQL 1.1 service."
        )
        quoted = f" ({said})" if said else ""
        return self.error(f"the server answered HTTP {status}{quoted}. {remedy}")


class RemoteFile(Remote):
    """A file to download. It gets no credentials, so it may redirect anywhere, and only silence times out."""

    def save(self, file: IO[bytes], accept: str) -> str:
        """Write the whole of it into a file, and return its media type."""
        response = self._fetch(requests.Request("GET", self.url, {"Accept": accept}), file)
        media_type, _, _ = response.headers.get("Content-Type", "").partition(";")
        return media_type.strip().lower()

    def _credentials_for(self, url: str, beside: Iterable[str]) -> Credentials:
        return Credentials()

    def _refusal(self, response: requests.Response) -> Exception:
        if response.status_code in _BUSY:
            return super()._refusal(response)
        said = self.excerpt(f"{response.status_code} {response.reason}")
        return self.error(f"the server answered {said}. Check the URL.")

    def _check_redirect(self, response: requests.Response, **_: object) -> None:
        pass

    def _receive(self, response: requests.Response, content: IO[bytes], deadline: float) -> None:
        if response.status_code != 200:
            raise self.error("the download was cut short. Try again.")
        with progress.step(f"Downloading {self.label}", response.raw.length_remaining) as advance:
            while block := response.raw.read1(1 << 20):
                advance(content.write(block))
                if content.tell() + (response.raw.length_remaining or 0) > MAX_DOWNLOAD:
                    raise self.error(f"it is over {MAX_DOWNLOAD >> 30} GB, the limit. Download it first.")


def _without_login(url: SplitResult) -> SplitResult:
    _, _, server = url.netloc.rpartition("@")
    return url._replace(netloc=server)


def _fault(state: tenacity.RetryCallState) -> _TransientError:
    fault = state.outcome.exception() if state.outcome else None
    assert isinstance(fault, _TransientError)
    return fault


def _first_cause(error: BaseException) -> BaseException:
    """Return the system's own error. Those that the libraries wrap around it repeat the URL's query."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return error


def _retry_after(headers: Mapping[str, str]) -> float:
    """Return the seconds to wait, which RFC 9110 lets a server give as a number or as a date."""
    text = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return float(text)
    date = parsedate_tz(text)
    return mktime_tz(date) - time.time() if date else 0.0
