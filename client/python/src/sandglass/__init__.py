"""Runs model-written programs in Sandglass, with your functions as their tools."""

from sandglass.blocking import Sandglass, Session
from sandglass.call_history import CallRecord
from sandglass.client import AsyncSandglass, CompiledProgram
from sandglass.code_mode import AsyncCodeMode, CodeMode, CodeModeResult
from sandglass.code_tool import CodeTool
from sandglass.connection import Tls
from sandglass.errors import (
    ApprovalRequired,
    NeedsApproval,
    OutcomeUnknown,
    PendingCall,
    PolicyError,
    ProgramError,
    QuotaError,
    SandglassError,
    UnavailableError,
)
from sandglass.requests import CustomOp, Flow, Policy, Quotas, Secret
from sandglass.results import LogLine, RunResult, Usage
from sandglass.session import AsyncSession
from sandglass.session_results import FfiRequest, OpaqueValue, SessionRunResult, SessionState
from sandglass.tool_calls import Blocking, ToolCall, Tools, current_call

__all__ = [
    "ApprovalRequired",
    "AsyncCodeMode",
    "AsyncSandglass",
    "AsyncSession",
    "Blocking",
    "CallRecord",
    "CodeMode",
    "CodeModeResult",
    "CodeTool",
    "CompiledProgram",
    "CustomOp",
    "FfiRequest",
    "Flow",
    "LogLine",
    "NeedsApproval",
    "OpaqueValue",
    "OutcomeUnknown",
    "PendingCall",
    "Policy",
    "PolicyError",
    "ProgramError",
    "QuotaError",
    "Quotas",
    "RunResult",
    "Sandglass",
    "SandglassError",
    "Secret",
    "Session",
    "SessionRunResult",
    "SessionState",
    "Tls",
    "ToolCall",
    "Tools",
    "UnavailableError",
    "Usage",
    "current_call",
]
