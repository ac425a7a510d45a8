"""Which login goes to which server."""

import base64
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urlsplit

from requests import PreparedRequest
from requests.auth import HTTPDigestAuth

from tiad_rdf.errors import TiadError

_PORTS = {"http": 80, "https": 443}
_SET_THEM = "Set TIAD_RDF_USER and TIAD_RDF_PASSWORD, or TIAD_RDF_TOKEN, to an account that may do this."
_SAY_WHICH = (
    "The login in the environment was not sent, since it may be meant for another server. "
    "To send it here, set TIAD_RDF_SERVER to this address."
)


def server_of(url: str) -> tuple[str, str, int] | None:
    """Return a URL's scheme, host and port, or None if it is not a web address."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in _PORTS and parts.hostname and parts.port != 0:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def _is_login_meant_for(url: str, beside: Iterable[str]) -> bool:
    """Tell whether the login in the environment may be sent to a URL's server."""
    named = os.environ.get("TIAD_RDF_SERVER", "").split()
    if named:
        return server_of(url) in map(server_of, named)
    without_login = (other for other in beside if server_of(other) and not urlsplit(other.strip()).username)
    return all(server_of(other) == server_of(url) for other in without_login)


@dataclass(repr=False)
class Credentials:
    """A login for one server, or none. A password is tried as Basic, and then as Digest."""

    user: str = ""
    password: str = ""
    token: str = ""
    remedy: str = _SET_THEM
    _digest: HTTPDigestAuth | None = None

    @classmethod
    def for_endpoint(cls, url: str, beside: Iterable[str]) -> Self:
        """Return the URL's own login or else, if it is for this server, the environment's.

        That is for the servers in TIAD_RDF_SERVER or, without it, for the only one that needs a login.
        """
        parts = urlsplit(url.strip())
        if parts.username:
            remedy = "Check the user and password in the URL."
            return cls(unquote(parts.username), unquote(parts.password or ""), remedy=remedy)
        user = os.environ.get("TIAD_RDF_USER", "")
        password = os.environ.get("TIAD_RDF_PASSWORD", "")
        token = os.environ.get("TIAD_RDF_TOKEN", "").strip()
        if not re.fullmatch("[!-~]*", token):
            raise TiadError(
                "TIAD_RDF_TOKEN holds a blank or a character outside ASCII. Set it to the bare token."
            )
        if _is_login_meant_for(url, beside):
            return cls(user, password, token)
        return cls(remedy=_SAY_WHICH if user or token else _SET_THEM)

    @property
    def secrets(self) -> list[str]:
        """What must be kept out of messages."""
        return [secret for secret in (self.token, self._basic, self.password) if secret]

    @property
    def auth(self) -> Callable[[PreparedRequest], PreparedRequest]:
        """What requests takes as `auth`."""
        return self._digest or self._sign

    def turn_to_digest(self) -> bool:
        """After a refusal, tell whether Digest is left to try. Virtuoso offers it only to a bare request."""
        if not self.user or self._digest:
            return False
        self._digest = HTTPDigestAuth(self.user, self.password)
        return True

    def advice(self, status: int) -> str:
        cause = "the credentials were refused" if self.user or self.token else "authentication is needed"
        return f"{cause} (HTTP {status}). {self.remedy}"

    @property
    def _basic(self) -> str:
        return base64.b64encode(os.fsencode(f"{self.user}:{self.password}")).decode() if self.user else ""

    def _sign(self, request: PreparedRequest) -> PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        elif self.user:
            request.headers["Authorization"] = f"Basic {self._basic}"
        return request
