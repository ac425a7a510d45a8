"""A multilingual encoder, whose vector for each form is computed once and kept in the user's cache folder."""

import logging
import os
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tiad_rdf.errors import TiadError, needs_extra
from tiad_rdf.files.cache import content_digest, short_hash, user_cache
from tiad_rdf.files.inputs import StrPath
from tiad_rdf.model.wordgraph import Floats
from tiad_rdf.runtime import progress

_log = logging.getLogger(__name__)

_BATCH = 128
_SAVED_TOGETHER = 1024
"""How many forms an interruption can lose."""
_MAX_TOKENS = 32
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


class Encoder:
    """A Sentence Transformers model, given by its name on the Hugging Face hub or by its folder."""

    def __init__(self, model: StrPath) -> None:
        self._place = os.fspath(model)
        self._is_folder = Path(model).is_dir()
        is_path = (
            isinstance(model, Path) or Path(model).exists() or Path(self._place.partition("/")[0]).is_dir()
        )
        if not self._is_folder and (is_path or not _HUB_NAME.fullmatch(self._place)):
            raise TiadError(f"The encoder {model} is not a folder. Give a model's folder, or its hub name.")
        self.name = Path(model).resolve().name if self._is_folder else self._place

    @cached_property
    def digest(self) -> str:
        """Names the weights: a hash of the folder's files, or the hub's commit."""
        if self._is_folder:
            return content_digest([Path(self._place)])
        if not self._commit():
            _log.info("Looking for %s on the Hugging Face hub.", self.name)
            self._model  # noqa: B018
        return self._commit() or short_hash([weights.sum().item() for weights in self._model.parameters()])

    def vectors(self, forms: Sequence[str], language: str) -> Floats:
        """Return a row of unit length for each form. The language only labels the progress."""
        path = user_cache() / "encodings" / f"{self.digest}.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=600)) as cache:
                found = self._fill(cache, forms, language)
        except (OSError, sqlite3.Error) as error:
            raise TiadError(
                f"Cannot keep the encoder's vectors in {path}: {error}. "
                "Delete that file, or set XDG_CACHE_HOME to another folder."
            ) from error
        rows = np.frombuffer(b"".join(found[form] for form in forms), "<f2")
        return rows.reshape(len(forms), len(rows) // max(len(forms), 1)).astype(np.float32)

    def _fill(self, cache: sqlite3.Connection, forms: Sequence[str], language: str) -> dict[str, bytes]:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (form TEXT PRIMARY KEY, vector BLOB NOT NULL)")
        query = "SELECT form, vector FROM vectors WHERE form = ?"
        found: dict[str, bytes] = dict(row for form in forms for row in cache.execute(query, (form,)))
        missing = [form for form in dict.fromkeys(forms) if form not in found]
        if not missing:
            return found
        missing.sort(key=len)  # A batch costs as much as if all its forms were as long as its longest.
        with progress.step(f"Encoding {len(missing):,} {language} words", sum(map(len, missing))) as advance:
            for start in range(0, len(missing), _SAVED_TOGETHER):
                batch = missing[start : start + _SAVED_TOGETHER]
                rows = self._model.encode(
                    batch, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
                )
                fresh = {form: row.astype("<f2").tobytes() for form, row in zip(batch, rows, strict=True)}
                with cache:
                    cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                found |= fresh
                advance(sum(map(len, batch)))
        return found

    def _commit(self) -> str | None:
        """Return the commit of the copy that was downloaded before, if there is one."""
        with needs_extra("encoder", "--encoder"):
            from huggingface_hub import try_to_load_from_cache
        # The library looks for a short name among its own models.
        names = [self._place] if "/" in self._place else [f"sentence-transformers/{self._place}", self._place]
        found = (
            try_to_load_from_cache(name, file) for name in names for file in ("modules.json", "config.json")
        )
        return next((Path(path).parent.name for path in found if isinstance(path, str)), None)

    @cached_property
    def _model(self) -> Any:
        """The library picks a GPU where there is one."""
        with needs_extra("encoder", "--encoder"):
            from sentence_transformers import SentenceTransformer
        try:
            model = SentenceTransformer(self._place, revision=None if self._is_folder else self._commit())
        except (OSError, ValueError) as error:
            raise TiadError(
                f"Cannot load the encoder {self._place}: {str(error).splitlines()[0]} Give the hub name of a "
                "Sentence Transformers model, such as sentence-transformers/LaBSE, or its folder."
            ) from error
        with suppress(AttributeError):  # A static-embedding model has no such limit.
            model.max_seq_length = _MAX_TOKENS
        return model
