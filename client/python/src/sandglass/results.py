"""What a run hands back."""

from dataclasses import dataclass
from typing import Any, Self

from sandglass.v1 import execution_pb2


def enum_word(enum: Any, value: int) -> str:
    """The last word of a protocol enum's value: `warn` for LOG_LEVEL_WARN. Empty if unspecified."""
    known = value in enum.values() and value != 0
    return str(enum.Name(value)).rpartition("_")[2].lower() if known else ""


@dataclass(frozen=True)
class LogLine:
    level: str
    """`log`, `debug`, `info`, `warn` or `error`."""
    text: str

    @classmethod
    def of(cls, log: execution_pb2.Log) -> Self:
        return cls(enum_word(execution_pb2.LogLevel, log.level) or "log", log.text)


@dataclass(frozen=True)
class Usage:
    fuel: int
    memory_bytes: int
    """The most that the run held at once."""
    calls: int
    cpu_us: int

    @classmethod
    def of(cls, usage: execution_pb2.Usage) -> Self:
        return cls(usage.fuel, usage.memory_bytes, usage.calls, usage.cpu_us)


@dataclass(frozen=True)
class RunResult:
    value: Any
    """None for `undefined` as well as `null`."""
    json: str
    """The same as JSON text; empty for `undefined`."""
    logs: list[LogLine]
    usage: Usage
    resumes: int
    """How often the client moved the run to another connection."""
