"""Progress on stderr, as plain lines or as one JSON object a line."""

import json
import logging
import sys
from datetime import UTC, datetime

from osmleads.terminal import printable


class _StderrHandler(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if self.as_json:
            entry = {
                "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "message": message,
            }
            line = json.dumps(entry | getattr(record, "fields", {}), default=str)
        else:
            line = printable(f"Warning: {message}" if record.levelno == logging.WARNING else message)
        print(line, file=sys.stderr, flush=True)


def start_logging(log_format: str, is_verbose: bool = False) -> None:
    logger = logging.getLogger("osmleads")
    logger.handlers = [_StderrHandler(as_json=log_format == "json")]
    logger.setLevel(logging.DEBUG if is_verbose else logging.INFO)
    logger.propagate = False
