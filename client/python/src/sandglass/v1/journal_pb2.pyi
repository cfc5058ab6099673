from sandglass.v1 import execution_pb2 as _execution_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
JOURNAL_KIND_BIND: JournalKind
JOURNAL_KIND_CALL: JournalKind
JOURNAL_KIND_CLOCK: JournalKind
JOURNAL_KIND_LOG: JournalKind
JOURNAL_KIND_PARSE: JournalKind
JOURNAL_KIND_REPLY: JournalKind
JOURNAL_KIND_RESET: JournalKind
JOURNAL_KIND_RESET_CODE: JournalKind
JOURNAL_KIND_SEED: JournalKind
JOURNAL_KIND_SET_INSTRUCTION: JournalKind
JOURNAL_KIND_STOP: JournalKind
JOURNAL_KIND_TIMER: JournalKind
JOURNAL_KIND_UNSPECIFIED: JournalKind

class Journal(_message.Message):
    __slots__ = ["entries", "replies"]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[JournalEntry]
    replies: _containers.RepeatedCompositeFieldContainer[_execution_pb2.Reply]
    def __init__(self, entries: _Optional[_Iterable[_Union[JournalEntry, _Mapping]]] = ..., replies: _Optional[_Iterable[_Union[_execution_pb2.Reply, _Mapping]]] = ...) -> None: ...

class JournalEntry(_message.Message):
    __slots__ = ["kind", "subject", "text", "value"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    kind: JournalKind
    subject: int
    text: str
    value: int
    def __init__(self, kind: _Optional[_Union[JournalKind, str]] = ..., subject: _Optional[int] = ..., value: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class SealedSnapshot(_message.Message):
    __slots__ = ["sha256", "snapshot"]
    SHA256_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    sha256: bytes
    snapshot: bytes
    def __init__(self, snapshot: _Optional[bytes] = ..., sha256: _Optional[bytes] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ["journal", "replies", "start", "version"]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    REPLIES_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    journal: _containers.RepeatedCompositeFieldContainer[JournalEntry]
    replies: _containers.RepeatedCompositeFieldContainer[_execution_pb2.Reply]
    start: _execution_pb2.Start
    version: int
    def __init__(self, version: _Optional[int] = ..., start: _Optional[_Union[_execution_pb2.Start, _Mapping]] = ..., journal: _Optional[_Iterable[_Union[JournalEntry, _Mapping]]] = ..., replies: _Optional[_Iterable[_Union[_execution_pb2.Reply, _Mapping]]] = ...) -> None: ...

class JournalKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
