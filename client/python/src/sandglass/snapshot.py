"""Snapshots as they are stored: docs/snapshots.md has the format."""

import hashlib
import re
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from google.protobuf.message import DecodeError

from sandglass.call_history import CallHistory, CallRecord
from sandglass.errors import new_error
from sandglass.results import enum_word
from sandglass.v1.caller_pb2 import CallerRecord, RecordedCall
from sandglass.v1.execution_pb2 import CallOutcome, Start
from sandglass.v1.journal_pb2 import JOURNAL_KIND_CALL, SealedSnapshot, Snapshot

_VERSION = 1
# The header of a file that grows in place: the digest, and then the length as a padded varint.
_GROWING_HEADER = re.compile(rb"\x12\x20.{32}\x0a([\x80-\xff]{4}[\x00-\x7f])", re.DOTALL)


@dataclass
class RunRecord:
    """All that the client keeps of a run."""

    snapshot: Snapshot
    history: CallHistory


def new_record(start: Start, reuse: Sequence[CallRecord] = ()) -> RunRecord:
    history = CallHistory(str(uuid.uuid4()), [], reuse)
    return RunRecord(Snapshot(version=_VERSION, start=start), history)


def seal(record: RunRecord) -> bytes:
    calls = [
        {**asdict(call), "outcome": f"CALL_OUTCOME_{call.outcome.upper()}"}
        for call in record.history.records()
    ]
    caller = CallerRecord(run_id=record.history.run_id, calls=calls)
    contents = record.snapshot.SerializeToString() + caller.SerializeToString()
    sealed = SealedSnapshot(snapshot=contents, sha256=hashlib.sha256(contents).digest())
    return sealed.SerializeToString()


def _call_record_of(call: RecordedCall) -> CallRecord:
    return CallRecord(
        call.call_id,
        call.name,
        call.args_json,
        call.idempotency_key,
        enum_word(CallOutcome, call.outcome),
        call.value_json if call.HasField("value_json") else None,
        call.error if call.HasField("error") else None,
    )


def _history_from_journal(snapshot: Snapshot) -> CallHistory:
    """The C++ client and the command line keep no record of calls, so any that their journal names
    may have reached a tool. The random seed stands in for the run's id."""
    seed = snapshot.journal[0].value if snapshot.journal else uuid.uuid4()
    run_id = hashlib.sha256(str(seed).encode()).hexdigest()[:32]
    answered = {reply.call_id for reply in snapshot.replies}
    calls = [
        CallRecord(entry.subject, "", "[]", f"{run_id}-{entry.subject}")
        for entry in snapshot.journal
        if entry.kind == JOURNAL_KIND_CALL and entry.subject not in answered
    ]
    return CallHistory(run_id, calls, [])


def _committed_part(data: bytes) -> bytes:
    """Drops what follows the stated length: an addition whose writer died before it could count."""
    header = _GROWING_HEADER.match(data)
    if not header:
        return data
    length = sum((byte & 0x7F) << (7 * place) for place, byte in enumerate(header[1]))
    return data[: header.end() + length]


def unseal(data: bytes) -> RunRecord:
    try:
        sealed = SealedSnapshot.FromString(_committed_part(data))
    except DecodeError:
        sealed = SealedSnapshot()
    if hashlib.sha256(sealed.snapshot).digest() != sealed.sha256:
        raise new_error("snapshot", "this is not a snapshot, or it was cut short or changed")
    snapshot = Snapshot.FromString(sealed.snapshot)
    snapshot.DiscardUnknownFields()
    if snapshot.version != _VERSION:
        raise new_error("snapshot", f"this client cannot read version {snapshot.version}")

    caller = CallerRecord.FromString(sealed.snapshot)
    if not caller.run_id:
        return RunRecord(snapshot, _history_from_journal(snapshot))
    own = [_call_record_of(call) for call in caller.calls if call.call_id]
    earlier = [_call_record_of(call) for call in caller.calls if not call.call_id]
    return RunRecord(snapshot, CallHistory(caller.run_id, own, earlier))
