"""A caller's options, and the protocol's messages for them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Required, TypedDict, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from sandglass.call_history import CallRecord
from sandglass.errors import message_of, new_error
from sandglass.results import LogLine, Usage
from sandglass.tool_calls import Blocking, Tools
from sandglass.v1 import execution_pb2, executor_pb2, program_pb2
from sandglass.values import write_json

AnyMessage = TypeVar("AnyMessage", bound=Message)
Rendering = Literal["docs", "typescript", "python", "mermaid", "dot"]


class Quotas(TypedDict, total=False):
    """Limits on one run. They can only be lower than the tenant's."""

    fuel: int
    memory_bytes: int
    deadline_ms: int
    reply_wait_ms: int
    """The longest wait for one tool."""
    calls: int
    calls_in_flight: int
    source_bytes: int
    reply_bytes: int
    result_bytes: int
    log_bytes: int


class Secret(TypedDict, total=False):
    parameter: Required[str]
    hosts: Sequence[str]


class Flow(TypedDict):
    """Between labels such as `tool:Crm.*`, `host:example.com` and `param:token`."""

    source: str
    sink: str


class Policy(TypedDict, total=False):
    """What a program may do, besides the tenant's rules. `*` stands for any characters."""

    hosts: Sequence[str]
    tools: Sequence[str]
    secrets: Sequence[Secret]
    forbidden_flows: Sequence[Flow]
    max_complexity_degree: int


class CustomOp(TypedDict, total=False):
    """A Safescript op. The tool of the same name implements it, and gets a dict of its fields."""

    name: Required[str]
    fields: Sequence[str]
    static_fields: Sequence[str]
    memory_bytes: int
    runtime_ms: int
    disk_bytes: int


class ProgramOptions(TypedDict, total=False):
    language: Literal["sandscript", "safescript"]
    """The default is `sandscript`."""
    typescript: bool
    """SandScript: accept and ignore TypeScript's types."""
    modules: Mapping[str, str]
    """Safescript: each import's source, by its path from the entry file's folder or its URL."""
    ops: Sequence[CustomOp]
    function: str
    """Safescript: the entry function."""


class Conditions(TypedDict, total=False):
    args: Any
    quotas: Quotas
    policy: Policy
    durable: bool
    """Keep a journal, so that the run survives its server and can wait for an approval. The default
    is true for a SandScript run. Safescript that draws cryptographic randomness cannot have one."""
    traceparent: str
    """A W3C trace context, for the server's logs."""


class Attendance(TypedDict, total=False):
    """How the caller takes part in a run. The two callbacks run on the event loop."""

    tools: Tools
    on_log: Callable[[LogLine], object]
    on_pause: Callable[[Usage], int]
    """Called when `pause_after_fuel` is spent. Returns how much more to grant; 0 cancels."""


class RunOptions(ProgramOptions, Conditions, Attendance, total=False):
    reuse: Sequence[CallRecord]
    """The `calls` of a failed run. A call that is the same as one of them gets its answer."""
    strict: bool
    """SandScript: refuse a program that names an unknown tool or global, before any effect."""
    pause_after_fuel: int


class ResumeOptions(Attendance, total=False):
    decisions: Mapping[str, bool]
    """By idempotency key: true calls the tool with `approved` set, false throws in the program."""


class SessionOptions(Conditions, ResumeOptions, total=False):
    snapshot: bytes
    """Continues the session that gave this. Its quotas and policy stay as they were."""


class CompileOptions(ProgramOptions, total=False):
    tools: Tools
    policy: Policy
    renderings: Sequence[Rendering]
    all_functions: bool


def check_keywords(options: Mapping[str, object], known: type) -> None:
    """Python does not check **options, and a misspelt `policy` would lift its restrictions."""
    for keyword in options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")


def _json_of(option: str, value: object) -> str:
    try:
        return write_json(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise new_error("argument", f"{option}: {message_of(error)}") from None


def _message_from(kind: type[AnyMessage], option: str, value: object) -> AnyMessage:
    try:
        return json_format.Parse(_json_of(option, value), kind())
    except json_format.ParseError as error:
        raise new_error("argument", f"{option}: {message_of(error)}") from None


def checked_source(source: str) -> str:
    try:
        source.encode()
    except UnicodeEncodeError:
        raise new_error("argument", "source: it has a lone surrogate") from None
    return source


def _policy_of(policy: Policy | None) -> program_pb2.Policy | None:
    if policy is None:
        return None
    fields: dict[str, object] = dict(policy)
    for name in ("hosts", "tools"):
        if fields.get(name) is not None:
            fields[name] = {"names": fields[name]}
    return _message_from(program_pb2.Policy, "policy", fields)


def _program_of(source: str, options: ProgramOptions) -> program_pb2.Program:
    modules = options.get("modules") or {}
    return program_pb2.Program(
        language=f"LANGUAGE_{options.get('language', 'sandscript').upper()}",
        source=checked_source(source),
        typescript=options.get("typescript", False),
        modules=[{"name": name, "source": checked_source(text)} for name, text in modules.items()],
        custom_ops=[
            _message_from(program_pb2.CustomOp, "ops", op) for op in options.get("ops", ())
        ],
    )


def _host_functions_of(tools: Tools | None) -> list[program_pb2.HostFunction]:
    return [
        program_pb2.HostFunction(name=name, returns_promise=not isinstance(tool, Blocking))
        for name, tool in (tools or {}).items()
    ]


def _start_with(conditions: Conditions, tools: Tools | None, durable: bool) -> execution_pb2.Start:
    quotas = conditions.get("quotas")
    return execution_pb2.Start(
        args_json=_json_of("args", conditions["args"]) if "args" in conditions else "",
        host_functions=_host_functions_of(tools),
        quotas=_message_from(execution_pb2.Quotas, "quotas", quotas) if quotas else None,
        policy=_policy_of(conditions.get("policy")),
        journal=conditions.get("durable", durable),
        traceparent=conditions.get("traceparent", ""),
    )


def run_start_of(source: str, options: RunOptions) -> execution_pb2.Start:
    start = _start_with(options, options.get("tools"), options.get("language") != "safescript")
    start.program.CopyFrom(_program_of(source, options))
    start.function = options.get("function", "")
    start.refuse_warnings = options.get("strict", False)
    if "pause_after_fuel" in options:
        if "on_pause" not in options:
            raise new_error("argument", "pause_after_fuel: it needs on_pause")
        start.pause_after_fuel = options["pause_after_fuel"]
    return start


def session_start_of(options: SessionOptions) -> execution_pb2.Start:
    start = _start_with(options, options.get("tools"), durable=False)
    start.session = True
    return start


def compile_request_of(source: str, options: CompileOptions) -> executor_pb2.CompileRequest:
    return executor_pb2.CompileRequest(
        program=_program_of(source, options),
        function=options.get("function", ""),
        host_functions=_host_functions_of(options.get("tools")),
        policy=_policy_of(options.get("policy")),
        renderings=[f"RENDERING_{name.upper()}" for name in options.get("renderings", ())],
        all_functions=options.get("all_functions", False),
    )
