"""What every command shows on stderr: progress bars, notices and errors."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import click

from tiad_rdf.errors import TiadError
from tiad_rdf.files.inputs import protect, protecting_inputs
from tiad_rdf.runtime import progress

if TYPE_CHECKING:
    from rich.progress import Progress

# Each module's commands, in the order of --help.
_MODULES = {
    "inference": "infer complete submit explain",
    "dictionaries": "gloss check bidix",
    "evaluation": "evaluate holdout",
    "store": "load remove info query export",
    "corpus": "corpus fit",
    "serve": "serve",
    "publishing": "publish diff validate",
}
COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands.split()}


class Application(click.Group):
    """Runs a command with its notices and progress shown, and a user's mistake as a short message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = resolve_name(f"tiad_rdf.cli.{COMMANDS[cmd_name]}:{cmd_name}")
        for parameter in command.params:
            if isinstance(parameter, click.Argument):
                parameter.callback = _protect_arguments
        return command

    def invoke(self, ctx: click.Context) -> Any:
        quiet = ctx.params["quiet"]
        with ExitStack() as stack:
            stack.enter_context(_notices(logging.WARNING if quiet else logging.INFO))
            stack.enter_context(protecting_inputs())
            if sys.stderr.isatty() and not quiet:
                stack.enter_context(progress.shown_on(_Bars().step))
            try:
                return super().invoke(ctx)
            except TiadError as error:
                raise click.ClickException(str(error)) from error
            except BrokenPipeError:
                raise  # click ends quietly when the reader of stdout has gone.
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{place}{error.strerror or error}.") from error


def _protect_arguments(ctx: click.Context, parameter: click.Parameter, value: Any) -> Any:
    """Arguments name what a command reads, so an output that would replace one is refused before any work."""
    for name in value if isinstance(value, tuple) else (value,):
        if name:
            protect(Path(name))
    return value


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # sys.stderr is looked up now because a live progress bar replaces it.
        sys.stderr.write(f"{prefix}{record.getMessage()}\n")
        sys.stderr.flush()


@contextmanager
def _notices(level: int) -> Iterator[None]:
    logger, handler = logging.getLogger("tiad_rdf"), _Notices()
    earlier = logger.level
    logger.setLevel(level)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(earlier)


class _Bars:
    """One bar for each step under way. Nothing is left on the screen between steps."""

    def __init__(self) -> None:
        self._live: Progress | None = None

    @contextmanager
    def step(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        from rich import progress as bars
        from rich.console import Console

        live = self._live = self._live or bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        live.start()
        task = live.add_task(description, total=total)
        try:
            yield lambda amount: live.advance(task, amount)
        finally:
            live.remove_task(task)
            if not live.tasks:
                live.stop()
                self._live = None
