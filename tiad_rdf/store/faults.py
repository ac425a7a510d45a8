"""Turning failures of the disk, and damage to a store's files, into messages."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from tiad_rdf.errors import TiadError

DAMAGE = (OSError, EOFError, ValueError, LookupError, TypeError, zlib.error, zipfile.BadZipFile)
"""What reading a file raises when it is missing, cut short or overwritten."""


class DamagedError(TiadError):
    """A file of one part cannot be read. The other parts are not affected."""


@contextmanager
def explaining(action: str) -> Iterator[None]:
    """Turn a failure of the disk, as Python or Oxigraph reports it, into a message."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TiadError(f"Cannot {action}: {cause}. Check the disk's free space and permissions.") from error
