// What the client hands back.

import { errorOf, type SandglassError } from "./errors.js";
import * as execution from "./generated/sandglass/v1/execution_pb.js";
import type { CompileResponse } from "./generated/sandglass/v1/executor_pb.js";
import type {
  SafescriptSignature,
  SandscriptSignature,
} from "./generated/sandglass/v1/program_pb.js";
import type { Rendering } from "./requests.js";

export interface LogLine {
  level: "log" | "debug" | "info" | "warn" | "error";
  text: string;
}

export interface Usage {
  fuel: number;
  /** The most that the run held at once. */
  memoryBytes: number;
  calls: number;
  cpuUs: number;
}

export interface RunResult {
  /** An integer beyond ±2^53 is a `bigint`. */
  value: unknown;
  /** The same as JSON text; empty for `undefined`. */
  json: string;
  logs: LogLine[];
  usage: Usage;
  /** How often the client moved the run to another connection. */
  resumes: number;
}

export interface CompiledProgram {
  programId: string;
  /** Safescript: the hash that imports pin. */
  normalizedHash: string;
  /** The signature of a Safescript program's entry function. */
  safescript?: SafescriptSignature;
  /** The signature of a SandScript program. */
  sandscript?: SandscriptSignature;
  /** With `allFunctions`: the signature of each function in the entry file. */
  functions: SafescriptSignature[];
  /** Why a policy would refuse to run it. */
  policyRefusal?: SandglassError;
  renderings: Partial<Record<Rendering, string>>;
}

export function logLineOf({ level, text }: execution.Log): LogLine {
  const name = level === execution.LogLevel.UNSPECIFIED ? undefined : execution.LogLevel[level];
  return { level: (name?.toLowerCase() ?? "log") as LogLine["level"], text };
}

export function usageOf(usage: execution.Usage | undefined): Usage {
  return {
    fuel: Number(usage?.fuel ?? 0),
    memoryBytes: Number(usage?.memoryBytes ?? 0),
    calls: Number(usage?.calls ?? 0),
    cpuUs: Number(usage?.cpuUs ?? 0),
  };
}

export function compiledProgramOf(response: CompileResponse, asked: Rendering[]): CompiledProgram {
  if (response.failure) throw errorOf(response.failure);
  const { signature, policyRefusal, renderings } = response;
  return {
    programId: response.programId,
    normalizedHash: response.normalizedHash,
    ...(signature.case && { [signature.case]: signature.value }),
    functions: response.functions,
    policyRefusal: policyRefusal && errorOf(policyRefusal),
    renderings: Object.fromEntries(asked.map((name, index) => [name, renderings[index]])),
  };
}
