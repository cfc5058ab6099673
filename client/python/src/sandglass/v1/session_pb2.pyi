from sandglass.v1 import execution_pb2 as _execution_pb2
from sandglass.v1 import program_pb2 as _program_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
PAUSE_REASON_BREAKPOINT: PauseReason
PAUSE_REASON_FUEL: PauseReason
PAUSE_REASON_STEP: PauseReason
PAUSE_REASON_TIMER: PauseReason
PAUSE_REASON_UNSPECIFIED: PauseReason
SESSION_STATUS_DONE: SessionStatus
SESSION_STATUS_ERROR: SessionStatus
SESSION_STATUS_FFI: SessionStatus
SESSION_STATUS_RUNNING: SessionStatus
SESSION_STATUS_UNSPECIFIED: SessionStatus
STEP_MODE_INTO: StepMode
STEP_MODE_OUT: StepMode
STEP_MODE_OVER: StepMode
STEP_MODE_UNSPECIFIED: StepMode

class Breakpoint(_message.Message):
    __slots__ = ["chunk", "line"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    chunk: int
    line: int
    def __init__(self, chunk: _Optional[int] = ..., line: _Optional[int] = ...) -> None: ...

class Breakpoints(_message.Message):
    __slots__ = ["breakpoints"]
    BREAKPOINTS_FIELD_NUMBER: _ClassVar[int]
    breakpoints: _containers.RepeatedCompositeFieldContainer[Breakpoint]
    def __init__(self, breakpoints: _Optional[_Iterable[_Union[Breakpoint, _Mapping]]] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ["answer", "bind", "command_id", "gc", "get", "instructions", "instructions_for_range", "parse", "reset", "reset_code", "run", "set_breakpoints", "set_instruction", "state"]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    BIND_FIELD_NUMBER: _ClassVar[int]
    COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    GC_FIELD_NUMBER: _ClassVar[int]
    GET_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FOR_RANGE_FIELD_NUMBER: _ClassVar[int]
    PARSE_FIELD_NUMBER: _ClassVar[int]
    RESET_CODE_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    SET_BREAKPOINTS_FIELD_NUMBER: _ClassVar[int]
    SET_INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    answer: _execution_pb2.Reply
    bind: _program_pb2.HostFunction
    command_id: int
    gc: NoArguments
    get: str
    instructions: InstructionRange
    instructions_for_range: SourceRange
    parse: str
    reset: NoArguments
    reset_code: NoArguments
    run: RunCommand
    set_breakpoints: Breakpoints
    set_instruction: int
    state: NoArguments
    def __init__(self, command_id: _Optional[int] = ..., parse: _Optional[str] = ..., run: _Optional[_Union[RunCommand, _Mapping]] = ..., get: _Optional[str] = ..., state: _Optional[_Union[NoArguments, _Mapping]] = ..., reset: _Optional[_Union[NoArguments, _Mapping]] = ..., reset_code: _Optional[_Union[NoArguments, _Mapping]] = ..., gc: _Optional[_Union[NoArguments, _Mapping]] = ..., bind: _Optional[_Union[_program_pb2.HostFunction, _Mapping]] = ..., answer: _Optional[_Union[_execution_pb2.Reply, _Mapping]] = ..., instructions: _Optional[_Union[InstructionRange, _Mapping]] = ..., instructions_for_range: _Optional[_Union[SourceRange, _Mapping]] = ..., set_instruction: _Optional[int] = ..., set_breakpoints: _Optional[_Union[Breakpoints, _Mapping]] = ...) -> None: ...

class CommandResult(_message.Message):
    __slots__ = ["command_id", "failure", "gc", "instructions", "parse", "run", "state", "value"]
    COMMAND_ID_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    GC_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    PARSE_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    command_id: int
    failure: _program_pb2.Failure
    gc: GcStats
    instructions: Instructions
    parse: ParseResult
    run: RunResult
    state: SessionState
    value: InspectedValue
    def __init__(self, command_id: _Optional[int] = ..., failure: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., parse: _Optional[_Union[ParseResult, _Mapping]] = ..., run: _Optional[_Union[RunResult, _Mapping]] = ..., value: _Optional[_Union[InspectedValue, _Mapping]] = ..., state: _Optional[_Union[SessionState, _Mapping]] = ..., gc: _Optional[_Union[GcStats, _Mapping]] = ..., instructions: _Optional[_Union[Instructions, _Mapping]] = ...) -> None: ...

class DebugFrame(_message.Message):
    __slots__ = ["chunk", "function", "instruction", "locals", "location"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    LOCALS_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    chunk: int
    function: str
    instruction: int
    locals: _containers.RepeatedCompositeFieldContainer[Variable]
    location: _program_pb2.SourceLocation
    def __init__(self, function: _Optional[str] = ..., instruction: _Optional[int] = ..., chunk: _Optional[int] = ..., location: _Optional[_Union[_program_pb2.SourceLocation, _Mapping]] = ..., locals: _Optional[_Iterable[_Union[Variable, _Mapping]]] = ...) -> None: ...

class GcStats(_message.Message):
    __slots__ = ["bytes_after", "bytes_before"]
    BYTES_AFTER_FIELD_NUMBER: _ClassVar[int]
    BYTES_BEFORE_FIELD_NUMBER: _ClassVar[int]
    bytes_after: int
    bytes_before: int
    def __init__(self, bytes_before: _Optional[int] = ..., bytes_after: _Optional[int] = ...) -> None: ...

class InspectedValue(_message.Message):
    __slots__ = ["json", "text", "type"]
    JSON_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    json: str
    text: str
    type: str
    def __init__(self, type: _Optional[str] = ..., json: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Instruction(_message.Message):
    __slots__ = ["function", "index", "is_jump_target", "line", "opcode", "operands", "source", "text"]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    IS_JUMP_TARGET_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    OPCODE_FIELD_NUMBER: _ClassVar[int]
    OPERANDS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    function: str
    index: int
    is_jump_target: bool
    line: int
    opcode: str
    operands: _containers.RepeatedScalarFieldContainer[str]
    source: SourceRange
    text: str
    def __init__(self, index: _Optional[int] = ..., opcode: _Optional[str] = ..., operands: _Optional[_Iterable[str]] = ..., text: _Optional[str] = ..., function: _Optional[str] = ..., source: _Optional[_Union[SourceRange, _Mapping]] = ..., line: _Optional[int] = ..., is_jump_target: bool = ...) -> None: ...

class InstructionRange(_message.Message):
    __slots__ = ["count", "start"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    count: int
    start: int
    def __init__(self, start: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...

class Instructions(_message.Message):
    __slots__ = ["instructions"]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    instructions: _containers.RepeatedCompositeFieldContainer[Instruction]
    def __init__(self, instructions: _Optional[_Iterable[_Union[Instruction, _Mapping]]] = ...) -> None: ...

class NoArguments(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ParseResult(_message.Message):
    __slots__ = ["chunk", "instructions", "start_index"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    START_INDEX_FIELD_NUMBER: _ClassVar[int]
    chunk: int
    instructions: int
    start_index: int
    def __init__(self, chunk: _Optional[int] = ..., start_index: _Optional[int] = ..., instructions: _Optional[int] = ...) -> None: ...

class RunCommand(_message.Message):
    __slots__ = ["fuel", "step"]
    FUEL_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    fuel: int
    step: StepMode
    def __init__(self, fuel: _Optional[int] = ..., step: _Optional[_Union[StepMode, str]] = ...) -> None: ...

class RunResult(_message.Message):
    __slots__ = ["error", "fuel_remaining", "instruction", "pause", "request", "status", "value_text", "wake_after_ms"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FUEL_REMAINING_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    PAUSE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    VALUE_TEXT_FIELD_NUMBER: _ClassVar[int]
    WAKE_AFTER_MS_FIELD_NUMBER: _ClassVar[int]
    error: _program_pb2.Failure
    fuel_remaining: int
    instruction: int
    pause: PauseReason
    request: _execution_pb2.Call
    status: SessionStatus
    value_text: str
    wake_after_ms: int
    def __init__(self, status: _Optional[_Union[SessionStatus, str]] = ..., pause: _Optional[_Union[PauseReason, str]] = ..., instruction: _Optional[int] = ..., fuel_remaining: _Optional[int] = ..., request: _Optional[_Union[_execution_pb2.Call, _Mapping]] = ..., error: _Optional[_Union[_program_pb2.Failure, _Mapping]] = ..., wake_after_ms: _Optional[int] = ..., value_text: _Optional[str] = ...) -> None: ...

class SessionState(_message.Message):
    __slots__ = ["call_stack_depth", "frames", "instruction", "instruction_count", "memory_bytes", "pending", "requests", "scope", "status", "usage"]
    CALL_STACK_DEPTH_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_COUNT_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    call_stack_depth: int
    frames: _containers.RepeatedCompositeFieldContainer[DebugFrame]
    instruction: int
    instruction_count: int
    memory_bytes: int
    pending: _containers.RepeatedCompositeFieldContainer[InspectedValue]
    requests: _containers.RepeatedCompositeFieldContainer[_execution_pb2.Call]
    scope: _containers.RepeatedCompositeFieldContainer[Variable]
    status: SessionStatus
    usage: _execution_pb2.Usage
    def __init__(self, status: _Optional[_Union[SessionStatus, str]] = ..., instruction: _Optional[int] = ..., instruction_count: _Optional[int] = ..., scope: _Optional[_Iterable[_Union[Variable, _Mapping]]] = ..., pending: _Optional[_Iterable[_Union[InspectedValue, _Mapping]]] = ..., call_stack_depth: _Optional[int] = ..., frames: _Optional[_Iterable[_Union[DebugFrame, _Mapping]]] = ..., requests: _Optional[_Iterable[_Union[_execution_pb2.Call, _Mapping]]] = ..., usage: _Optional[_Union[_execution_pb2.Usage, _Mapping]] = ..., memory_bytes: _Optional[int] = ...) -> None: ...

class SourceRange(_message.Message):
    __slots__ = ["chunk", "end", "start"]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    chunk: int
    end: int
    start: int
    def __init__(self, chunk: _Optional[int] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class Variable(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: InspectedValue
    def __init__(self, name: _Optional[str] = ..., value: _Optional[_Union[InspectedValue, _Mapping]] = ...) -> None: ...

class StepMode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class SessionStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class PauseReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
