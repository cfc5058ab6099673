"""The outcome of a run, in words for a model and within a size limit."""

from sandglass.errors import SandglassError
from sandglass.results import LogLine, RunResult, enum_word
from sandglass.v1.execution_pb2 import CallOutcome

_SEPARATOR = "\n\n"


def _cut_to(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    mark = "\n[cut: {} more characters]".format
    kept = max(limit - len(mark(len(text))), 0)
    return text[:kept] + mark(len(text) - kept)


def _fitted(sections: list[str], limit: int) -> str:
    """Short sections stay whole, and the long ones share what is left."""
    present = [section for section in sections if section]
    room = share = limit - len(_SEPARATOR) * (len(present) - 1)
    for index, length in enumerate(sorted(map(len, present))):
        share = room // (len(present) - index)
        if length > share:
            break
        room -= length
    return _SEPARATOR.join(_cut_to(section, share) for section in present)


def _listed(title: str, lines: list[str]) -> str:
    return "\n".join([f"{title}:", *lines]) if lines else ""


def _log_section(logs: list[LogLine]) -> str:
    lines = [line.text if line.level == "log" else f"[{line.level}] {line.text}" for line in logs]
    return _listed("Logs", lines)


def _call_section(error: SandglassError) -> str:
    lines = []
    for call in error.call_previews:
        ending = enum_word(CallOutcome, call.outcome).replace("unanswered", "may have taken effect")
        lines.append(f"{call.name} {call.args_preview} {ending} {call.reply_preview}".rstrip())
    return _listed("Calls made", lines)


def result_text(result: RunResult, limit: int) -> str:
    return _fitted([result.json or "undefined", _log_section(result.logs)], limit)


def error_text(error: SandglassError, rerun_id: str | None, limit: int) -> str:
    fault = [f"Error: {error}"]
    if error.failure.source_line:
        fault.append(f"  {error.failure.source_line.strip()}")
    for entry in error.failure.stack:
        if entry.function and entry.HasField("location"):
            fault.append(f"  in {entry.function}, line {entry.location.line}")
    sections = ["\n".join(fault), _call_section(error), _log_section(error.logs)]
    if rerun_id is None:
        return _fitted(sections, limit)
    advice = (
        f'{_SEPARATOR}Send the corrected code with rerun: "{rerun_id}", '
        "so that completed calls are not made again."
    )
    return _fitted(sections, limit - len(advice)) + advice
