from sandglass.v1 import execution_pb2 as _execution_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CallerRecord(_message.Message):
    __slots__ = ["calls", "run_id"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    calls: _containers.RepeatedCompositeFieldContainer[RecordedCall]
    run_id: str
    def __init__(self, run_id: _Optional[str] = ..., calls: _Optional[_Iterable[_Union[RecordedCall, _Mapping]]] = ...) -> None: ...

class RecordedCall(_message.Message):
    __slots__ = ["args_json", "call_id", "error", "idempotency_key", "name", "outcome", "value_json"]
    ARGS_JSON_FIELD_NUMBER: _ClassVar[int]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    VALUE_JSON_FIELD_NUMBER: _ClassVar[int]
    args_json: str
    call_id: int
    error: str
    idempotency_key: str
    name: str
    outcome: _execution_pb2.CallOutcome
    value_json: str
    def __init__(self, call_id: _Optional[int] = ..., name: _Optional[str] = ..., args_json: _Optional[str] = ..., idempotency_key: _Optional[str] = ..., outcome: _Optional[_Union[_execution_pb2.CallOutcome, str]] = ..., value_json: _Optional[str] = ..., error: _Optional[str] = ...) -> None: ...
