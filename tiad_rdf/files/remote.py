"""Requests to a user's triple store: credentials, redirects, timeouts and retries."""

import base64
import logging
import math
import os
import re
import time
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, HTTPResponse, IncompleteRead
from urllib.error import URLError
from urllib.parse import parse_qsl, quote, unquote, urljoin, urlsplit

from tiad_rdf.errors import TiadError
from tiad_rdf.version import __version__

_log = logging.getLogger(__name__)

TIMEOUT = 300.0
"""Seconds that one request may take in all."""
ATTEMPTS = 4
MAX_WAIT = 120
"""The longest Retry-After that is waited for, in seconds."""
MAX_REPLY = 512 << 20
MAX_REDIRECTS = 5

_BUSY = (408, 429, 502, 503, 504)
_REDIRECTS = (301, 302, 303, 307, 308)
_CREDENTIALS = "Set TIAD_RDF_USER and TIAD_RDF_PASSWORD, or TIAD_RDF_TOKEN, to an account that may do this."


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    body: bytes


class Remote:
    """One address on a server. Its credentials go to that server alone, and into no message."""

    def __init__(self, url: str, timeout: float = TIMEOUT) -> None:
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            # The URL is not repeated, since what is wrong with it may be a password.
            raise TiadError("The endpoint's address is not a URL such as https://example.org/sparql.")
        if not 0 < timeout < 1e6:
            raise TiadError("The timeout must be a number of seconds above 0 and below a million.")
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
        self.url = quote(bare.geturl(), safe="%/:?[]@!$&'()*+,;=")
        """Without a user and password, but with its query, which may hold a key."""
        self.label = bare._replace(query="").geturl()
        """The address as it may be shown and recorded."""
        self._timeout = timeout
        self._takes_digest = False
        self._user = unquote(parts.username or "") or os.environ.get("TIAD_RDF_USER", "")
        self._password = unquote(parts.password or "") or os.environ.get("TIAD_RDF_PASSWORD", "")
        token = os.environ.get("TIAD_RDF_TOKEN", "").strip()
        if not re.fullmatch("[!-~]*", token):
            raise TiadError(
                "TIAD_RDF_TOKEN holds a blank or a character outside ASCII. Set it to the bare token."
            )
        basic = base64.b64encode(os.fsencode(f"{self._user}:{self._password}")).decode() if self._user else ""
        self._authorization = f"Bearer {token}" if token else f"Basic {basic}" if basic else ""
        keys = (value for _, value in parse_qsl(parts.query) if len(value) >= 8)
        self._secrets = [secret for secret in (token, basic, self._password, *keys) if secret]

    def send(self, method: str, body: bytes | None, headers: Mapping[str, str], query: str = "") -> Reply:
        """Return a successful reply, or raise TiadError. `query` is added to the URL's own.

        A request is sent again if the server is busy or the reply breaks off, so it must be safe to repeat.
        """
        url = f"{self.url}{'&' if '?' in self.url else '?'}{query}" if query else self.url
        for attempt in range(1, ATTEMPTS + 1):
            wait = 0.25 * 2**attempt
            try:
                reply = self._follow(method, url, body, headers)
            except (ConnectionResetError, BrokenPipeError, IncompleteRead):
                fault = "the connection broke off before the reply was complete"
            except TimeoutError:
                raise self.error(
                    f"timed out after {self._timeout:g} s. Try later, or with a longer timeout."
                ) from None
            except (OSError, HTTPException, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                raise self.error(
                    f"cannot be reached ({cause}). Check the URL, and that the server is running."
                ) from None
            else:
                if reply.status < 300:
                    return reply
                if reply.status not in _BUSY:
                    raise self._refusal(reply)
                fault = f"the server is busy (HTTP {reply.status})"
                wait = max(wait, _retry_after(reply.headers))
                if wait > MAX_WAIT:
                    raise self.error(f"{fault}, and its Retry-After asks for {wait:,.0f} s. Try again then.")
            if attempt < ATTEMPTS:
                _log.info("%s: %s. Trying again in %g s.", self.label, fault, math.ceil(wait * 10) / 10)
                time.sleep(wait)
        raise self.error(f"{fault}, {ATTEMPTS} times in a row. Try again later.")

    def error(self, message: str) -> TiadError:
        """Return an error that names this server."""
        return TiadError(f"{self.label}: {message}")

    def excerpt(self, text: str) -> str:
        """Return the start of what the server said, on one line, without any secret that it repeats."""
        for secret in self._secrets:
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        words = re.sub(r"<[^<>]*>", " ", text[:4000]) if text.lstrip().startswith("<") else text[:4000]
        return "".join(filter(str.isprintable, " ".join(words.split())))[:200]

    def _follow(self, method: str, url: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        """Repeat the whole request at each redirect. urllib would drop its body, and keep its credentials."""
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._exchange(method, url, body, headers)
            if reply.status not in _REDIRECTS or not reply.headers["Location"]:
                return reply
            here, there = urlsplit(url), urlsplit(urljoin(url, reply.headers["Location"]))
            is_upgrade = (there.scheme, there.hostname, there.port) == ("https", here.hostname, None)
            if there[:2] != here[:2] and not (is_upgrade and here.port is None):
                place = self.excerpt(
                    there._replace(netloc=there.netloc.rpartition("@")[2], query="").geturl()
                )
                raise self.error(f"redirects to another server, {place}. If you trust it, give that address.")
            url = there._replace(query=there.query or here.query).geturl()
        raise self.error(f"redirects more than {MAX_REDIRECTS} times. Check the URL.")

    def _exchange(self, method: str, url: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        request = urllib.request.Request(url, body, dict(headers), method=method)
        request.add_header("User-Agent", f"tiad-rdf/{__version__}")
        if self._authorization and not self._takes_digest:
            request.add_header("Authorization", self._authorization)
        reply = self._open(request)
        if reply.status == 401 and self._user and "WWW-Authenticate" not in reply.headers:
            # Virtuoso takes only Digest authentication, and says so only to a request with no credentials.
            request.remove_header("Authorization")
            reply = self._open(request)
        challenges = reply.headers.get_all("WWW-Authenticate", [])
        digest = next((text for text in challenges if text.lower().startswith("digest ")), None)
        if reply.status != 401 or not digest or not self._user:
            return reply
        self._takes_digest = True
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        passwords.add_password(None, url, self._user, self._password)
        challenge = urllib.request.parse_keqv_list(
            [*filter(None, urllib.request.parse_http_list(digest[7:]))]
        )
        answer = urllib.request.HTTPDigestAuthHandler(passwords).get_authorization(request, challenge)
        request.add_header("Authorization", f"Digest {answer}")
        return self._open(request)

    def _open(self, request: urllib.request.Request) -> Reply:
        # With no handler for errors or redirects, every reply comes back as it is.
        opener = urllib.request.OpenerDirector()
        for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
            opener.add_handler(handler())
        deadline = time.monotonic() + self._timeout
        try:
            with opener.open(request, timeout=self._timeout) as response:
                return Reply(response.status, response.headers, self._body(response, deadline))
        except URLError as error:
            raise error.reason if isinstance(error.reason, OSError) else OSError(error.reason) from None

    def _body(self, response: HTTPResponse, deadline: float) -> bytes:
        body = bytearray()
        while block := response.read1(1 << 20):
            body += block
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) + (response.length or 0) > MAX_REPLY:
                raise self.error(f"the reply is over {MAX_REPLY >> 20} MB, the limit. Check the URL.")
        if response.length:
            raise IncompleteRead(b"")
        return bytes(body)

    def _refusal(self, reply: Reply) -> TiadError:
        if reply.status in (401, 403):
            cause = "the credentials were refused" if self._authorization else "authentication is needed"
            return self.error(f"{cause} (HTTP {reply.status}). {_CREDENTIALS}")
        said = self.excerpt(reply.body[:65536].decode(errors="replace"))
        remedy = (
            "Try later, or see the server's log and its limits on queries."
            if reply.status >= 500
            else "Check that this is the address of a SPARQL 1.1 service."
        )
        return self.error(f"the server answered HTTP {reply.status}{f' ({said})' if said else ''}. {remedy}")


def _retry_after(headers: Message) -> float:
    """Return the seconds to wait, which RFC 9110 lets a server give as a number or as a date."""
    text = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return float(text)
    date = parsedate_tz(text)
    return mktime_tz(date) - time.time() if date else 0.0
