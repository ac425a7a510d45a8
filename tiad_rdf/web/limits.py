"""What one request may cost. docs/serving.md and docs/review.md state these limits to users."""

from dataclasses import dataclass

MB = 1 << 20

MAX_QUERY_BYTES = 256 << 10
MAX_REQUEST_BYTES = 4 * MAX_QUERY_BYTES
"""Room for a query whose every byte is percent-encoded."""
MAX_UPLOAD_MB = 32
"""For a spreadsheet of verdicts, or the undoing of one."""
MAX_RUNNING = 8
MAX_WAITING = 64


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    memory_mb: int = 1024
    result_mb: int = 64
