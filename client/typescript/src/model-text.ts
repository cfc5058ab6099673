// The outcome of a run, in words for a model and within a size limit.

import type { SandglassError } from "./errors.js";
import type { LogLine, RunResult } from "./results.js";
import { outcomeName } from "./snapshot.js";

const SEPARATOR = "\n\n";

/** At most `limit` long, with a mark where the end was cut off. */
export function cutTo(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const mark = (count: number): string => `\n[cut: ${count} more characters]`;
  const kept = text.slice(0, Math.max(limit - mark(text.length).length, 0));
  const whole = kept.replace(/\p{Surrogate}$/u, "");
  return whole + mark(text.length - whole.length);
}

/** Short sections stay whole, and the long ones share what is left. */
function fitted(sections: string[], limit: number): string {
  const present = sections.filter(Boolean);
  let room = limit - SEPARATOR.length * (present.length - 1);
  let share = room;
  const lengths = present.map((section) => section.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(room / (lengths.length - index));
    if (length > share) break;
    room -= length;
  }
  return present.map((section) => cutTo(section, share)).join(SEPARATOR);
}

function listed(title: string, lines: string[]): string {
  return lines.length > 0 ? `${title}:\n${lines.join("\n")}` : "";
}

function logSection(logs: LogLine[]): string {
  const lines = logs.map(({ level, text }) => (level === "log" ? text : `[${level}] ${text}`));
  return listed("Logs", lines);
}

function callSection(error: SandglassError): string {
  const lines = error.callPreviews.map(({ name, argsPreview, outcome, replyPreview }) => {
    const ending = outcomeName(outcome).replace("unanswered", "may have taken effect");
    return `${name} ${argsPreview} ${ending} ${replyPreview}`.trimEnd();
  });
  return listed("Calls made", lines);
}

export function resultText({ json, logs }: RunResult, limit: number): string {
  return fitted([json || "undefined", logSection(logs)], limit);
}

export function errorText(
  error: SandglassError,
  rerunId: string | undefined,
  limit: number,
): string {
  const { sourceLine, stack } = error.failure;
  const callers = stack
    .filter((entry) => entry.function && entry.location)
    .map((entry) => `  in ${entry.function}, line ${entry.location?.line}`);
  const fault = [`Error: ${error.message}`, sourceLine && `  ${sourceLine.trim()}`, ...callers];
  const advice =
    rerunId &&
    `Send the corrected code with rerun: "${rerunId}", so that completed calls are not made again.`;
  const sections = [fault.filter(Boolean).join("\n"), callSection(error), logSection(error.logs)];
  if (!advice) return fitted(sections, limit);
  return fitted(sections, limit - SEPARATOR.length - advice.length) + SEPARATOR + advice;
}
