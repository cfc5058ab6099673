from sandglass.v1 import program_pb2 as _program_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CALL_OUTCOME_RETURNED: CallOutcome
CALL_OUTCOME_THREW: CallOutcome
CALL_OUTCOME_UNANSWERED: CallOutcome
CALL_OUTCOME_UNSPECIFIED: CallOutcome
DESCRIPTOR: _descriptor.FileDescriptor
LOG_LEVEL_DEBUG: LogLevel
LOG_LEVEL_ERROR: LogLevel
LOG_LEVEL_INFO: LogLevel
LOG_LEVEL_UNSPECIFIED: LogLevel
LOG_LEVEL_WARN: LogLevel

class Call(_message.Message):
    __slots__ = ["args_json", "blocking", "call_id", "name", "repeated"]
    ARGS_JSON_FIELD_NUMBER: _ClassVar[int]
    BLOCKING_FIELD_NUMBER: _ClassVar[int]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPEATED_FIELD_NUMBER: _ClassVar[int]
    args_json: str
    blocking: bool
    call_id: int
    name: str
    repeated: bool
    def __init__(self, call_id: _Optional[int] = ..., name: _Optional[str] = ..., args_json: _Optional[str] = ..., blocking: bool = ..., repeated: bool = ...) -> None: ...

class CallRecord(_message.Message):
    __slots__ = ["args_preview", "call_id", "name", "outcome", "reply_preview"]
    ARGS_PREVIEW_FIELD_NUMBER: _ClassVar[int]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REPLY_PREVIEW_FIELD_NUMBER: _ClassVar[int]
    args_preview: str
    call_id: int
    name: str
    outcome: CallOutcome
    reply_preview: str
    def __init__(self, call_id: _Optional[int] = ..., name: _Optional[str] = ..., args_preview: _Optional[str] = ..., outcome: _Optional[_Union[CallOutcome, str]] = ..., reply_preview: _Optional[str] = ...) -> None: ...

class Done(_message.Message):
    __slots__ = ["program_id", "result_json", "usage"]
    PROGRAM_ID_FIELD_NUMBER: _ClassVar[int]
    RESULT_JSON_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    program_id: str
    result_json: str
    usage: Usage
    def __init__(self, result_json: _Optional[str] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ..., program_id: _Optional[str] = ...) -> None: ...

class Failed(_message.Message):
    __slots__ = ["calls", "failure", "program_id", "usage"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_ID_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    calls: _containers.RepeatedCompositeFieldContainer[CallRecord]
    failure: _program_pb2.Failure
    program_id: str
    usage: Usage
    def __init__(self, failure: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ..., program_id: _Optional[str] = ..., calls: _Optional[_Iterable[_Union[CallRecord, _Mapping]]] = ...) -> None: ...

class Log(_message.Message):
    __slots__ = ["level", "text"]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    level: LogLevel
    text: str
    def __init__(self, text: _Optional[str] = ..., level: _Optional[_Union[LogLevel, str]] = ...) -> None: ...

class Quotas(_message.Message):
    __slots__ = ["calls", "calls_in_flight", "deadline_ms", "fuel", "log_bytes", "memory_bytes", "reply_bytes", "reply_wait_ms", "result_bytes", "source_bytes"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    CALLS_IN_FLIGHT_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_MS_FIELD_NUMBER: _ClassVar[int]
    FUEL_FIELD_NUMBER: _ClassVar[int]
    LOG_BYTES_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    REPLY_BYTES_FIELD_NUMBER: _ClassVar[int]
    REPLY_WAIT_MS_FIELD_NUMBER: _ClassVar[int]
    RESULT_BYTES_FIELD_NUMBER: _ClassVar[int]
    SOURCE_BYTES_FIELD_NUMBER: _ClassVar[int]
    calls: int
    calls_in_flight: int
    deadline_ms: int
    fuel: int
    log_bytes: int
    memory_bytes: int
    reply_bytes: int
    reply_wait_ms: int
    result_bytes: int
    source_bytes: int
    def __init__(self, fuel: _Optional[int] = ..., memory_bytes: _Optional[int] = ..., deadline_ms: _Optional[int] = ..., reply_wait_ms: _Optional[int] = ..., calls: _Optional[int] = ..., calls_in_flight: _Optional[int] = ..., source_bytes: _Optional[int] = ..., reply_bytes: _Optional[int] = ..., result_bytes: _Optional[int] = ..., log_bytes: _Optional[int] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ["call_id", "error", "value_json"]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    VALUE_JSON_FIELD_NUMBER: _ClassVar[int]
    call_id: int
    error: str
    value_json: str
    def __init__(self, call_id: _Optional[int] = ..., value_json: _Optional[str] = ..., error: _Optional[str] = ...) -> None: ...

class Start(_message.Message):
    __slots__ = ["args_json", "function", "host_functions", "journal", "pause_after_fuel", "policy", "program", "quotas", "refuse_warnings", "session", "traceparent"]
    ARGS_JSON_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    HOST_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    PAUSE_AFTER_FUEL_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    QUOTAS_FIELD_NUMBER: _ClassVar[int]
    REFUSE_WARNINGS_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    args_json: str
    function: str
    host_functions: _containers.RepeatedCompositeFieldContainer[_program_pb2.HostFunction]
    journal: bool
    pause_after_fuel: int
    policy: _program_pb2.Policy
    program: _program_pb2.Program
    quotas: Quotas
    refuse_warnings: bool
    session: bool
    traceparent: str
    def __init__(self, program: _Optional[_Union[_program_pb2.Program, _Mapping]] = ..., function: _Optional[str] = ..., args_json: _Optional[str] = ..., host_functions: _Optional[_Iterable[_Union[_program_pb2.HostFunction, _Mapping]]] = ..., quotas: _Optional[_Union[Quotas, _Mapping]] = ..., policy: _Optional[_Union[_program_pb2.Policy, _Mapping]] = ..., journal: bool = ..., refuse_warnings: bool = ..., pause_after_fuel: _Optional[int] = ..., session: bool = ..., traceparent: _Optional[str] = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ["calls", "cpu_us", "fuel", "memory_bytes"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    CPU_US_FIELD_NUMBER: _ClassVar[int]
    FUEL_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    calls: int
    cpu_us: int
    fuel: int
    memory_bytes: int
    def __init__(self, fuel: _Optional[int] = ..., memory_bytes: _Optional[int] = ..., calls: _Optional[int] = ..., cpu_us: _Optional[int] = ...) -> None: ...

class LogLevel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class CallOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
