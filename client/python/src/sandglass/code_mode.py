"""Many tools behind one, which takes a program."""

import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from sandglass.blocking import Sandglass, Wrapper, blocking
from sandglass.call_history import CallRecord
from sandglass.client import AsyncSandglass
from sandglass.code_tool import CodeTool
from sandglass.declarations import Declarations
from sandglass.errors import ApprovalRequired, SandglassError, new_error
from sandglass.model_text import error_text, result_text
from sandglass.requests import Policy, Quotas, check_keywords
from sandglass.results import RunResult

_MIN_OUTPUT_LENGTH = 500
_MAX_KEPT_RUNS = 1000
_MAX_KEPT_LENGTH = 64 << 20
_INSTRUCTIONS = (
    "Runs a JavaScript program in a sandbox, and gives its result and logs.\n"
    "The program is the body of an async function: use await and return at the top level. It "
    "reaches the outside only by calling tools, which return promises and throw an Error if they "
    "fail. There is no import, fetch or file system.\n"
    "Do a whole task in one program, start independent calls together with Promise.all, and return "
    "only what you need, as JSON data. No variable outlasts the program."
)

CodeTools = Iterable[CodeTool | Callable[..., Any]]


class CodeModeOptions(TypedDict, total=False):
    name: str
    """The default is `execute`."""
    max_output_length: int
    """The most characters in a result's text. The default is 20,000."""
    args: Any
    policy: Policy
    quotas: Quotas


@dataclass(frozen=True)
class CodeModeResult:
    text: str
    """For the model."""
    is_error: bool
    result: RunResult | None = None
    error: SandglassError | None = None


class AsyncCodeMode:
    """Give a model `definition`, and pass what it sends to `execute`."""

    def __init__(
        self, client: AsyncSandglass, tools: CodeTools, **options: Unpack[CodeModeOptions]
    ) -> None:
        check_keywords(options, CodeModeOptions)
        self._client = client
        self._options = options
        self._max_output_length = options.get("max_output_length", 20_000)
        if self._max_output_length < _MIN_OUTPUT_LENGTH:
            raise new_error("argument", f"max_output_length is under {_MIN_OUTPUT_LENGTH}")
        declared = Declarations(
            tool if isinstance(tool, CodeTool) else CodeTool.from_function(tool) for tool in tools
        )
        self._tools = {path: tool.as_tool() for path, tool in declared.tools.items()}
        self._failed_runs: dict[str, tuple[list[CallRecord], int]] = {}
        self._kept_length = 0
        self.declarations = declared.text
        properties = {
            "code": {"type": "string", "description": "The program."},
            "rerun": {
                "type": "string",
                "description": "When correcting a program: the id in its error.",
            },
        }
        self.definition: dict[str, Any] = {
            "name": options.get("name", "execute"),
            "description": f"{_INSTRUCTIONS}\n\n{self.declarations}",
            "input_schema": {"type": "object", "properties": properties, "required": ["code"]},
        }

    async def execute(self, tool_input: object) -> CodeModeResult:
        """A failure is a result too. Only ApprovalRequired and a cancellation are raised."""
        return await self._report(self._run(tool_input if isinstance(tool_input, Mapping) else {}))

    async def resume(self, snapshot: bytes, *, decisions: Mapping[str, bool]) -> CodeModeResult:
        """Continues from the snapshot of an ApprovalRequired."""
        run = self._client.resume(snapshot, tools=self._tools, decisions=decisions)
        return await self._report(run)

    async def _run(self, tool_input: Mapping[str, object]) -> RunResult:
        code, rerun = tool_input.get("code"), tool_input.get("rerun")
        if not isinstance(code, str):
            raise new_error("argument", "give the program as a string in `code`")
        return await self._client.run(
            code,
            args=self._options.get("args", {}),
            policy=self._options.get("policy", {}),
            quotas={"reply_wait_ms": 60_000, **self._options.get("quotas", {})},
            reuse=self._calls_of(str(rerun)) if rerun else [],
            tools=self._tools,
            typescript=True,
        )

    async def _report(self, run: Awaitable[RunResult]) -> CodeModeResult:
        try:
            result = await run
        except SandglassError as error:
            if isinstance(error, ApprovalRequired) or error.code == "cancelled":
                raise
            text = error_text(error, self._keep(error.calls), self._max_output_length)
            return CodeModeResult(text, is_error=True, error=error)
        text = result_text(result, self._max_output_length)
        return CodeModeResult(text, is_error=False, result=result)

    def _calls_of(self, rerun_id: str) -> list[CallRecord]:
        if rerun_id in self._failed_runs:
            return self._failed_runs[rerun_id][0]
        message = "that `rerun` id is unknown, so nothing ran. Leave it out, and the calls that are"
        raise new_error("argument", f"{message} done too")

    def _keep(self, calls: list[CallRecord]) -> str | None:
        """Returns the id under which the calls are kept, if there are any to reuse."""
        if all(call.outcome == "threw" for call in calls):
            return None
        length = sum(len(call.args_json) + len(call.value_json or "") for call in calls)
        self._kept_length += length
        runs = self._failed_runs
        while runs and (len(runs) >= _MAX_KEPT_RUNS or self._kept_length > _MAX_KEPT_LENGTH):
            self._kept_length -= runs.pop(next(iter(runs)))[1]
        rerun_id = secrets.token_hex(8)
        runs[rerun_id] = calls, length
        return rerun_id


class CodeMode(Wrapper[AsyncCodeMode]):
    """Give a model `definition`, and pass what it sends to `execute`."""

    def __init__(
        self, client: Sandglass, tools: CodeTools, **options: Unpack[CodeModeOptions]
    ) -> None:
        super().__init__(AsyncCodeMode(client._inner, tools, **options), client._loop)
        self.definition = self._inner.definition
        self.declarations = self._inner.declarations

    execute = blocking(AsyncCodeMode.execute)
    resume = blocking(AsyncCodeMode.resume)
