from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
LANGUAGE_SAFESCRIPT: Language
LANGUAGE_SANDSCRIPT: Language
LANGUAGE_UNSPECIFIED: Language

class AllowList(_message.Message):
    __slots__ = ["names"]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...

class CustomOp(_message.Message):
    __slots__ = ["disk_bytes", "fields", "memory_bytes", "name", "runtime_ms", "static_fields"]
    DISK_BYTES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RUNTIME_MS_FIELD_NUMBER: _ClassVar[int]
    STATIC_FIELDS_FIELD_NUMBER: _ClassVar[int]
    disk_bytes: int
    fields: _containers.RepeatedScalarFieldContainer[str]
    memory_bytes: int
    name: str
    runtime_ms: int
    static_fields: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., fields: _Optional[_Iterable[str]] = ..., static_fields: _Optional[_Iterable[str]] = ..., memory_bytes: _Optional[int] = ..., runtime_ms: _Optional[int] = ..., disk_bytes: _Optional[int] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ["code", "location", "message", "retry_after_ms", "retryable", "source_line", "stack"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    RETRYABLE_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_MS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LINE_FIELD_NUMBER: _ClassVar[int]
    STACK_FIELD_NUMBER: _ClassVar[int]
    code: str
    location: SourceLocation
    message: str
    retry_after_ms: int
    retryable: bool
    source_line: str
    stack: _containers.RepeatedCompositeFieldContainer[StackEntry]
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ..., location: _Optional[_Union[SourceLocation, _Mapping]] = ..., source_line: _Optional[str] = ..., stack: _Optional[_Iterable[_Union[StackEntry, _Mapping]]] = ..., retryable: bool = ..., retry_after_ms: _Optional[int] = ...) -> None: ...

class Flow(_message.Message):
    __slots__ = ["sink", "source"]
    SINK_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    sink: str
    source: str
    def __init__(self, source: _Optional[str] = ..., sink: _Optional[str] = ...) -> None: ...

class HostFunction(_message.Message):
    __slots__ = ["name", "returns_promise"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RETURNS_PROMISE_FIELD_NUMBER: _ClassVar[int]
    name: str
    returns_promise: bool
    def __init__(self, name: _Optional[str] = ..., returns_promise: bool = ...) -> None: ...

class Module(_message.Message):
    __slots__ = ["name", "source"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    source: str
    def __init__(self, name: _Optional[str] = ..., source: _Optional[str] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["declared", "default_json", "name", "type_json"]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_JSON_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_JSON_FIELD_NUMBER: _ClassVar[int]
    declared: bool
    default_json: str
    name: str
    type_json: str
    def __init__(self, name: _Optional[str] = ..., type_json: _Optional[str] = ..., default_json: _Optional[str] = ..., declared: bool = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ["forbidden_flows", "hosts", "max_complexity_degree", "secrets", "tools"]
    FORBIDDEN_FLOWS_FIELD_NUMBER: _ClassVar[int]
    HOSTS_FIELD_NUMBER: _ClassVar[int]
    MAX_COMPLEXITY_DEGREE_FIELD_NUMBER: _ClassVar[int]
    SECRETS_FIELD_NUMBER: _ClassVar[int]
    TOOLS_FIELD_NUMBER: _ClassVar[int]
    forbidden_flows: _containers.RepeatedCompositeFieldContainer[Flow]
    hosts: AllowList
    max_complexity_degree: int
    secrets: _containers.RepeatedCompositeFieldContainer[Secret]
    tools: AllowList
    def __init__(self, hosts: _Optional[_Union[AllowList, _Mapping]] = ..., tools: _Optional[_Union[AllowList, _Mapping]] = ..., secrets: _Optional[_Iterable[_Union[Secret, _Mapping]]] = ..., forbidden_flows: _Optional[_Iterable[_Union[Flow, _Mapping]]] = ..., max_complexity_degree: _Optional[int] = ...) -> None: ...

class Program(_message.Message):
    __slots__ = ["custom_ops", "id", "language", "modules", "source", "typescript"]
    CUSTOM_OPS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    MODULES_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TYPESCRIPT_FIELD_NUMBER: _ClassVar[int]
    custom_ops: _containers.RepeatedCompositeFieldContainer[CustomOp]
    id: str
    language: Language
    modules: _containers.RepeatedCompositeFieldContainer[Module]
    source: str
    typescript: bool
    def __init__(self, language: _Optional[_Union[Language, str]] = ..., source: _Optional[str] = ..., id: _Optional[str] = ..., modules: _Optional[_Iterable[_Union[Module, _Mapping]]] = ..., custom_ops: _Optional[_Iterable[_Union[CustomOp, _Mapping]]] = ..., typescript: bool = ...) -> None: ...

class SafescriptSignature(_message.Message):
    __slots__ = ["complexity", "data_flow", "disk_bytes", "env_reads", "hosts", "hosts_with_subdomains", "json", "max_host_calls", "memory_bytes", "name", "params", "return_type_json", "runtime_ms", "tools"]
    COMPLEXITY_FIELD_NUMBER: _ClassVar[int]
    DATA_FLOW_FIELD_NUMBER: _ClassVar[int]
    DISK_BYTES_FIELD_NUMBER: _ClassVar[int]
    ENV_READS_FIELD_NUMBER: _ClassVar[int]
    HOSTS_FIELD_NUMBER: _ClassVar[int]
    HOSTS_WITH_SUBDOMAINS_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    MAX_HOST_CALLS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    RETURN_TYPE_JSON_FIELD_NUMBER: _ClassVar[int]
    RUNTIME_MS_FIELD_NUMBER: _ClassVar[int]
    TOOLS_FIELD_NUMBER: _ClassVar[int]
    complexity: str
    data_flow: _containers.RepeatedCompositeFieldContainer[SinkSources]
    disk_bytes: float
    env_reads: _containers.RepeatedScalarFieldContainer[str]
    hosts: _containers.RepeatedScalarFieldContainer[str]
    hosts_with_subdomains: _containers.RepeatedScalarFieldContainer[str]
    json: str
    max_host_calls: str
    memory_bytes: float
    name: str
    params: _containers.RepeatedCompositeFieldContainer[Parameter]
    return_type_json: str
    runtime_ms: float
    tools: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., params: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., return_type_json: _Optional[str] = ..., hosts: _Optional[_Iterable[str]] = ..., env_reads: _Optional[_Iterable[str]] = ..., tools: _Optional[_Iterable[str]] = ..., data_flow: _Optional[_Iterable[_Union[SinkSources, _Mapping]]] = ..., memory_bytes: _Optional[float] = ..., runtime_ms: _Optional[float] = ..., disk_bytes: _Optional[float] = ..., complexity: _Optional[str] = ..., max_host_calls: _Optional[str] = ..., json: _Optional[str] = ..., hosts_with_subdomains: _Optional[_Iterable[str]] = ...) -> None: ...

class SandscriptSignature(_message.Message):
    __slots__ = ["draws_randomness", "host_functions", "reads_clock", "warnings"]
    DRAWS_RANDOMNESS_FIELD_NUMBER: _ClassVar[int]
    HOST_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    READS_CLOCK_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    draws_randomness: bool
    host_functions: _containers.RepeatedScalarFieldContainer[str]
    reads_clock: bool
    warnings: _containers.RepeatedCompositeFieldContainer[Failure]
    def __init__(self, host_functions: _Optional[_Iterable[str]] = ..., reads_clock: bool = ..., draws_randomness: bool = ..., warnings: _Optional[_Iterable[_Union[Failure, _Mapping]]] = ...) -> None: ...

class Secret(_message.Message):
    __slots__ = ["hosts", "parameter"]
    HOSTS_FIELD_NUMBER: _ClassVar[int]
    PARAMETER_FIELD_NUMBER: _ClassVar[int]
    hosts: _containers.RepeatedScalarFieldContainer[str]
    parameter: str
    def __init__(self, parameter: _Optional[str] = ..., hosts: _Optional[_Iterable[str]] = ...) -> None: ...

class SinkSources(_message.Message):
    __slots__ = ["sink", "sources"]
    SINK_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    sink: str
    sources: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sink: _Optional[str] = ..., sources: _Optional[_Iterable[str]] = ...) -> None: ...

class SourceLocation(_message.Message):
    __slots__ = ["column", "file", "line"]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    column: int
    file: str
    line: int
    def __init__(self, file: _Optional[str] = ..., line: _Optional[int] = ..., column: _Optional[int] = ...) -> None: ...

class StackEntry(_message.Message):
    __slots__ = ["function", "location"]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    function: str
    location: SourceLocation
    def __init__(self, function: _Optional[str] = ..., location: _Optional[_Union[SourceLocation, _Mapping]] = ...) -> None: ...

class Language(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
