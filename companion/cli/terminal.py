"""What the terminal shows. Clients' names reach it as text, never as markup or control codes."""

import logging
import sys
import traceback

from rich.console import Console

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def inert(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class _Line(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%H:%M:%S')}  {inert(record.getMessage().strip())}"
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own text may quote a page or a token, so only its kind and place are shown.
            line += f": {type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
        return line


def log_events(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Line())
    # Libraries log tokens and request bodies, at any level.
    logging.basicConfig(handlers=[logging.NullHandler()], level=logging.CRITICAL)
    for name, threshold in (("companion", level.upper()), ("uvicorn.error", "ERROR")):
        logging.getLogger(name).setLevel(threshold)
        logging.getLogger(name).addHandler(handler)
