export type { CallRecord } from "./call-history.js";
export { type ClientOptions, createSession, Sandglass } from "./client.js";
export {
  CodeMode,
  type CodeModeOptions,
  type CodeModeResult,
  type CodeTool,
  type ToolDefinition,
} from "./code-mode.js";
export type { Tls } from "./connection.js";
export {
  ApprovalRequired,
  NeedsApproval,
  OutcomeUnknown,
  type PendingCall,
  PolicyError,
  ProgramError,
  QuotaError,
  SandglassError,
  UnavailableError,
} from "./errors.js";
export type {
  Failure,
  SafescriptSignature,
  SandscriptSignature,
} from "./generated/sandglass/v1/program_pb.js";
export { readJson, writeJson } from "./json.js";
export type {
  CompileOptions,
  CustomOp,
  Policy,
  Quotas,
  Rendering,
  ResumeOptions,
  RunOptions,
} from "./requests.js";
export type { CompiledProgram, LogLine, RunResult, Usage } from "./results.js";
export {
  type FfiRequest,
  type Instruction,
  OpaqueValue,
  type ParseResult,
  type SessionRunResult,
  type SessionState,
  type SessionStatus,
} from "./session-results.js";
export { type FfiBinding, Session, type SessionOptions } from "./session.js";
export type { ToolCall, ToolFunction, Tools, ToolWithCall } from "./tool-calls.js";
