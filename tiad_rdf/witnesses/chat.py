"""Asking a server with OpenAI's chat protocol for suggestions, in batches whose answers are cached."""

import json
import logging
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tiad_rdf.errors import TiadError
from tiad_rdf.files.cache import short_hash, user_cache
from tiad_rdf.files.credentials import server_of
from tiad_rdf.files.outputs import write_whole
from tiad_rdf.model.languages import language_name
from tiad_rdf.model.normal import normal_form
from tiad_rdf.model.words import Sense
from tiad_rdf.runtime import progress
from tiad_rdf.runtime.wording import counted
from tiad_rdf.sources.tables.rows import Row
from tiad_rdf.witnesses.suggestions import MAX_LENGTH, Witness, text_key

_log = logging.getLogger(__name__)

BATCH = 20
"""Glosses in one request."""
TIMEOUT = 600
"""Seconds for one reply, which a model on a laptop may need."""
MAX_REPLY = 100_000
"""Characters of a reply that are read."""

_INSTRUCTIONS = (
    "You translate the glosses of a dictionary from {language} into {target}. Each key of the user's JSON "
    "object is a gloss, perhaps with notes in round brackets and a part of speech in square ones. Reply with "
    "the same JSON object, its keys unchanged. As each value give the one {target} word or short phrase that "
    "a dictionary would print for that sense, with no article and no note, or an empty string if unsure."
)
_STRING = r'"(?>[^"\\\n]|\\.){0,1000}+"'
_KEY_AND_VALUE = re.compile(rf"({_STRING})\s*:\s*({_STRING})")
_GO_ON = "The answers so far are kept, so the same command goes on from here."


@dataclass(frozen=True)
class LanguageModel:
    """A model on a server that speaks OpenAI's chat protocol."""

    url: str
    name: str

    @classmethod
    def given(cls, url: str | None, name: str | None) -> "LanguageModel | None":
        """Check the arguments `llm` and `llm_model`."""
        if url is None and name is None:
            return None
        if not url or not name:
            raise TiadError(
                "A language model needs both its server and its name: --llm URL --llm-model NAME."
            )
        parts = urlsplit(url.strip()) if server_of(url) else None
        if parts is None:
            raise TiadError("--llm takes a server's address, such as http://localhost:11434/v1.")
        if parts.username or parts.query:
            raise TiadError("Give --llm an address with no login and no query. A key goes in OPENAI_API_KEY.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(f"{parts.scheme}://{parts.netloc}{path}", normal_form(name))

    def witness(self, senses: Sequence[Sense], target: str) -> Witness:
        """Return the model's suggestions for the senses' glosses, in the language that most of them have."""
        from tiad_rdf.witnesses.questions import prompts_for

        languages = Counter(gloss.language for sense in senses for gloss in sense.glosses)
        del languages[target]
        if not languages:
            raise TiadError(
                "A language model is sent only glosses, and no source has glosses for these headwords. "
                "Leave out --llm, or give its suggestions as --evidence."
            )
        language, _ = languages.most_common(1)[0]
        unglossed = [sense for sense in senses if all(gloss.language != target for gloss in sense.glosses)]
        wanted = {(gloss.text, sense.headword.pos) for sense in unglossed for gloss in sense.glosses}
        prompts = [asked for asked in prompts_for(senses, language) if (asked.gloss, asked.pos) in wanted]
        instructions = _INSTRUCTIONS.format(language=language_name(language), target=language_name(target))
        # Sorted lines do not give away the order of the headwords.
        answers = self._answers(instructions, sorted({asked.line for asked in prompts}))
        rows = (Row(asked.gloss, answers[asked.line], asked.pos) for asked in prompts)
        return Witness.of(self.name, language, target, dict.fromkeys(rows))

    def _answers(self, instructions: str, lines: list[str]) -> dict[str, str]:
        """Return the answer to each line, or "" where the model gave none."""
        folder = user_cache() / "answers" / short_hash([self.url, self.name, instructions])
        known = _cached_answers(folder)
        unasked = [line for line in lines if short_hash(line) not in known]
        batches = [unasked[start : start + BATCH] for start in range(0, len(unasked), BATCH)]
        if batches:
            server = _Server(self)
            _log.info(
                "Sending %s, with no headwords, in %s to %s at %s.",
                *(counted(len(unasked), "gloss", "glosses"), counted(len(batches), "request")),
                *(self.name, self.url),
            )
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with progress.step(f"Asking {self.name}", len(batches)) as advance:
                for batch in batches:
                    answered = answers_in(server.reply(instructions, batch), batch)
                    new = {short_hash(line): answered.get(line, "") for line in batch}
                    with write_whole(folder / f"{short_hash(batch)}.json") as file:
                        file.write(json.dumps(new).encode())
                    known |= new
                    advance(1)
        answers = {line: known[short_hash(line)] for line in lines}
        unanswered = sum(not answer for answer in answers.values())
        if unanswered:
            _log.warning(
                "%s gave no usable answer for %s of %s. To ask again, delete %s.",
                *(self.name, f"{unanswered:,}", counted(len(lines), "gloss", "glosses"), folder),
            )
        return answers


def answers_in(reply: str, lines: Sequence[str]) -> dict[str, str]:
    """Return what a reply says of each line. An answer counts only beside a copy of its own line.

    So neither its place in the reply nor any prose around it matters, and a cut one is not read.
    """
    given: dict[str, set[str]] = {}
    for quoted in _KEY_AND_VALUE.findall(reply[:MAX_REPLY].rpartition("</think>")[2]):
        with suppress(ValueError):
            line, answer = map(json.loads, quoted)
            if answer.isprintable() and len(answer) <= MAX_LENGTH:
                given.setdefault(line, set()).add(answer)
    answers = {}
    for line in lines:
        candidates = given.get(line, set())
        if len(candidates) == 1 and (line.isalpha() or text_key(line) not in map(text_key, candidates)):
            answers[line] = candidates.pop()
    return answers


def _cached_answers(folder: Path) -> dict[str, str]:
    """Return earlier answers by the hash of their lines. A damaged file's lines are asked again."""
    known: dict[str, str] = {}
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, ValueError, TypeError):
            known |= json.loads(path.read_bytes())
    return known


class _Server:
    """Sends requests, and keeps the key out of all that comes back."""

    def __init__(self, model: LanguageModel) -> None:
        try:
            import openai
        except ImportError as error:
            raise TiadError('--llm needs the extra `llm`. In a clone, run: pip install ".[llm]"') from error
        self._model = model
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise TiadError(
                "OPENAI_API_KEY holds a blank or a character outside ASCII. Set it to the bare key."
            )
        # The client insists on a key, and local servers ignore it.
        self._client = openai.OpenAI(base_url=model.url, api_key=self._key or "none", timeout=TIMEOUT)

    def reply(self, instructions: str, lines: Sequence[str]) -> str:
        import openai

        place = f"The server at {self._model.url}"
        question = json.dumps(dict.fromkeys(lines, ""), ensure_ascii=False, indent=0)
        # No error is chained, since a server's own words may hold the key.
        try:
            completion = self._client.chat.completions.create(
                model=self._model.name,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": question}],
            )
            # An answer with an unprintable character is never taken, so none that held the key is.
            return self._without_key(completion.choices[0].message.content or "", "\ufffe")
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            problem = f"{place} refused the key. Set OPENAI_API_KEY to one that it accepts."
        except openai.RateLimitError:
            problem = f"{place} says that its rate limit or your quota is reached. Try again later."
        except openai.NotFoundError:
            problem = f"{place} has no model {self._model.name}, or no chat at that address. Check both."
        except openai.APIStatusError as error:
            cause = self._without_key(error.message, "[key]")[:200]
            problem = f"{place} failed with status {error.status_code}: {cause}."
        except openai.APIConnectionError:
            problem = f"{place} does not answer. Check the address, and that the server is running."
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            problem = f"{place} does not speak OpenAI's chat protocol. Its address mostly ends in /v1."
        raise TiadError(f"{problem} {_GO_ON}")

    def _without_key(self, text: str, stand_in: str) -> str:
        """Replace the key in a text, unless it is a short dummy, which real words may contain."""
        return text.replace(self._key, stand_in) if len(self._key) >= 8 else text
