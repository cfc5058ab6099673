from sandglass.v1 import execution_pb2 as _execution_pb2
from sandglass.v1 import journal_pb2 as _journal_pb2
from sandglass.v1 import program_pb2 as _program_pb2
from sandglass.v1 import session_pb2 as _session_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
RENDERING_DOCS: Rendering
RENDERING_DOT: Rendering
RENDERING_MERMAID: Rendering
RENDERING_PYTHON: Rendering
RENDERING_TYPESCRIPT: Rendering
RENDERING_UNSPECIFIED: Rendering

class ClientFrame(_message.Message):
    __slots__ = ["cancel", "command", "execution_id", "more_fuel", "reply", "resume", "start"]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_ID_FIELD_NUMBER: _ClassVar[int]
    MORE_FUEL_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    cancel: _session_pb2.NoArguments
    command: _session_pb2.Command
    execution_id: int
    more_fuel: int
    reply: _execution_pb2.Reply
    resume: _journal_pb2.Snapshot
    start: _execution_pb2.Start
    def __init__(self, execution_id: _Optional[int] = ..., start: _Optional[_Union[_execution_pb2.Start, _Mapping]] = ..., reply: _Optional[_Union[_execution_pb2.Reply, _Mapping]] = ..., more_fuel: _Optional[int] = ..., cancel: _Optional[_Union[_session_pb2.NoArguments, _Mapping]] = ..., command: _Optional[_Union[_session_pb2.Command, _Mapping]] = ..., resume: _Optional[_Union[_journal_pb2.Snapshot, _Mapping]] = ...) -> None: ...

class CompileRequest(_message.Message):
    __slots__ = ["all_functions", "function", "host_functions", "policy", "program", "renderings"]
    ALL_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    HOST_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    RENDERINGS_FIELD_NUMBER: _ClassVar[int]
    all_functions: bool
    function: str
    host_functions: _containers.RepeatedCompositeFieldContainer[_program_pb2.HostFunction]
    policy: _program_pb2.Policy
    program: _program_pb2.Program
    renderings: _containers.RepeatedScalarFieldContainer[Rendering]
    def __init__(self, program: _Optional[_Union[_program_pb2.Program, _Mapping]] = ..., function: _Optional[str] = ..., host_functions: _Optional[_Iterable[_Union[_program_pb2.HostFunction, _Mapping]]] = ..., policy: _Optional[_Union[_program_pb2.Policy, _Mapping]] = ..., renderings: _Optional[_Iterable[_Union[Rendering, str]]] = ..., all_functions: bool = ...) -> None: ...

class CompileResponse(_message.Message):
    __slots__ = ["cached", "failure", "functions", "normalized_hash", "policy_refusal", "program_id", "renderings", "safescript", "sandscript"]
    CACHED_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    NORMALIZED_HASH_FIELD_NUMBER: _ClassVar[int]
    POLICY_REFUSAL_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_ID_FIELD_NUMBER: _ClassVar[int]
    RENDERINGS_FIELD_NUMBER: _ClassVar[int]
    SAFESCRIPT_FIELD_NUMBER: _ClassVar[int]
    SANDSCRIPT_FIELD_NUMBER: _ClassVar[int]
    cached: bool
    failure: _program_pb2.Failure
    functions: _containers.RepeatedCompositeFieldContainer[_program_pb2.SafescriptSignature]
    normalized_hash: str
    policy_refusal: _program_pb2.Failure
    program_id: str
    renderings: _containers.RepeatedScalarFieldContainer[str]
    safescript: _program_pb2.SafescriptSignature
    sandscript: _program_pb2.SandscriptSignature
    def __init__(self, failure: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., program_id: _Optional[str] = ..., normalized_hash: _Optional[str] = ..., safescript: _Optional[_Union[_program_pb2.SafescriptSignature, _Mapping]] = ..., sandscript: _Optional[_Union[_program_pb2.SandscriptSignature, _Mapping]] = ..., policy_refusal: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., renderings: _Optional[_Iterable[str]] = ..., functions: _Optional[_Iterable[_Union[_program_pb2.SafescriptSignature, _Mapping]]] = ..., cached: bool = ...) -> None: ...

class Draining(_message.Message):
    __slots__ = ["grace_ms", "highest_execution_id"]
    GRACE_MS_FIELD_NUMBER: _ClassVar[int]
    HIGHEST_EXECUTION_ID_FIELD_NUMBER: _ClassVar[int]
    grace_ms: int
    highest_execution_id: int
    def __init__(self, grace_ms: _Optional[int] = ..., highest_execution_id: _Optional[int] = ...) -> None: ...

class ExecuteRequest(_message.Message):
    __slots__ = ["frames"]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    frames: _containers.RepeatedCompositeFieldContainer[ClientFrame]
    def __init__(self, frames: _Optional[_Iterable[_Union[ClientFrame, _Mapping]]] = ...) -> None: ...

class ExecuteResponse(_message.Message):
    __slots__ = ["frames"]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    frames: _containers.RepeatedCompositeFieldContainer[ServerFrame]
    def __init__(self, frames: _Optional[_Iterable[_Union[ServerFrame, _Mapping]]] = ...) -> None: ...

class Paused(_message.Message):
    __slots__ = ["usage"]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    usage: _execution_pb2.Usage
    def __init__(self, usage: _Optional[_Union[_execution_pb2.Usage, _Mapping]] = ...) -> None: ...

class RunRequest(_message.Message):
    __slots__ = ["args_json", "function", "policy", "program", "quotas", "refuse_warnings"]
    ARGS_JSON_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    QUOTAS_FIELD_NUMBER: _ClassVar[int]
    REFUSE_WARNINGS_FIELD_NUMBER: _ClassVar[int]
    args_json: str
    function: str
    policy: _program_pb2.Policy
    program: _program_pb2.Program
    quotas: _execution_pb2.Quotas
    refuse_warnings: bool
    def __init__(self, program: _Optional[_Union[_program_pb2.Program, _Mapping]] = ..., function: _Optional[str] = ..., args_json: _Optional[str] = ..., quotas: _Optional[_Union[_execution_pb2.Quotas, _Mapping]] = ..., policy: _Optional[_Union[_program_pb2.Policy, _Mapping]] = ..., refuse_warnings: bool = ...) -> None: ...

class RunResponse(_message.Message):
    __slots__ = ["calls", "failure", "logs", "program_id", "result_json", "usage"]
    CALLS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    LOGS_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_ID_FIELD_NUMBER: _ClassVar[int]
    RESULT_JSON_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    calls: _containers.RepeatedCompositeFieldContainer[_execution_pb2.CallRecord]
    failure: _program_pb2.Failure
    logs: _containers.RepeatedCompositeFieldContainer[_execution_pb2.Log]
    program_id: str
    result_json: str
    usage: _execution_pb2.Usage
    def __init__(self, result_json: _Optional[str] = ..., failure: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., logs: _Optional[_Iterable[_Union[_execution_pb2.Log, _Mapping]]] = ..., usage: _Optional[_Union[_execution_pb2.Usage, _Mapping]] = ..., program_id: _Optional[str] = ..., calls: _Optional[_Iterable[_Union[_execution_pb2.CallRecord, _Mapping]]] = ...) -> None: ...

class ServerFrame(_message.Message):
    __slots__ = ["call", "command_result", "done", "draining", "execution_id", "failed", "journal", "log", "paused"]
    CALL_FIELD_NUMBER: _ClassVar[int]
    COMMAND_RESULT_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    DRAINING_FIELD_NUMBER: _ClassVar[int]
    EXECUTION_ID_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    call: _execution_pb2.Call
    command_result: _session_pb2.CommandResult
    done: _execution_pb2.Done
    draining: Draining
    execution_id: int
    failed: _execution_pb2.Failed
    journal: _journal_pb2.Journal
    log: _execution_pb2.Log
    paused: Paused
    def __init__(self, execution_id: _Optional[int] = ..., call: _Optional[_Union[_execution_pb2.Call, _Mapping]] = ..., log: _Optional[_Union[_execution_pb2.Log, _Mapping]] = ..., journal: _Optional[_Union[_journal_pb2.Journal, _Mapping]] = ..., paused: _Optional[_Union[Paused, _Mapping]] = ..., done: _Optional[_Union[_execution_pb2.Done, _Mapping]] = ..., failed: _Optional[_Union[_execution_pb2.Failed, _Mapping]] = ..., draining: _Optional[_Union[Draining, _Mapping]] = ..., command_result: _Optional[_Union[_session_pb2.CommandResult, _Mapping]] = ...) -> None: ...

class Rendering(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
