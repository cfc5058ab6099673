// The files that sandglass-mcp reads.

import { readFileSync } from "node:fs";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { messageOf } from "../errors.js";
import { type Policy, policyOf } from "../requests.js";

// ${NAME} and ${NAME:-default} take values from the environment.
const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

function hasNoCredentials(url: string): boolean {
  if (!URL.canParse(url)) return true;
  const { username, password } = new URL(url);
  return !username && !password;
}

function isHeaderValue(value: string): boolean {
  try {
    new Headers({ name: value });
    return true;
  } catch {
    return false;
  }
}

const Text = z.string().transform((text, context) =>
  text.replace(VARIABLE, (written, name: string, fallback?: string) => {
    const value = process.env[name] ?? fallback;
    if (value === undefined) context.addIssue(`the environment has no ${name}`);
    return value ?? written;
  }),
);
const FilledText = Text.refine((text) => text !== "", "it is empty");
// `fetch` would refuse these with an error that quotes them, and the model is shown such errors.
const Url = Text.pipe(z.url().refine(hasNoCredentials, "give credentials in headers, not the url"));
const HeaderValue = Text.refine(isHeaderValue, "it has a character that no header can");
const ServerEntry = z
  .object({
    command: FilledText.optional(),
    args: z.array(Text).optional(),
    env: z.record(z.string(), Text).optional(),
    cwd: FilledText.optional(),
    url: Url.optional(),
    type: z.string().optional(),
    headers: z.record(z.string(), HeaderValue).optional(),
  })
  .refine((entry) => !entry.command !== !entry.url, "give either a command or a url");
const Disabled = z.object({ disabled: z.literal(true) });
const ServersFile = z.object({
  mcpServers: z.record(
    z.string(),
    z.preprocess(
      (entry) => (Disabled.safeParse(entry).success ? null : entry),
      ServerEntry.nullable(),
    ),
  ),
});

export type ServerEntry = z.infer<typeof ServerEntry>;

function readWith<Content>(file: string, parse: (text: string) => Content): Content {
  try {
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new Error(`${file}: ${reason}`, { cause });
  }
}

/** The servers that are not disabled, by name. */
export function readServers(file: string): Map<string, ServerEntry> {
  const { mcpServers } = readWith(file, (text) => ServersFile.parse(JSON.parse(text)));
  return new Map(
    Object.entries(mcpServers).flatMap(([name, entry]) => (entry ? [[name, entry] as const] : [])),
  );
}

/** The TOML that `sandglass run --policy` reads, or the same as JSON. */
export function readPolicy(file: string): Policy {
  return readWith(file, (text) => {
    if (!text.trim()) throw new Error("it is blank, and so would allow everything");
    const written = (/\.json$/i.test(file) ? JSON.parse(text) : parseToml(text)) as Policy;
    const { tools, forbiddenFlows } = policyOf(written);
    return {
      tools: tools?.names,
      forbiddenFlows: forbiddenFlows.map(({ source, sink }) => ({ source, sink })),
    };
  });
}

function matches(pattern: string, label: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[^\w]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(label);
}

/** A flow with a misspelt end would forbid nothing. Nothing is known of a dead server's tools. */
export function checkFlows(policy: Policy, toolPaths: string[], deadNamespaces: string[]): void {
  const labels = ["return", ...toolPaths.map((path) => `tool:${path}`)];
  for (const pattern of policy.forbiddenFlows?.flatMap(({ source, sink }) => [source, sink]) ??
    []) {
    if (labels.some((label) => matches(pattern, label))) continue;
    if (deadNamespaces.some((namespace) => pattern.startsWith(`tool:${namespace}.`))) continue;
    const known = new Set(toolPaths.map((path) => `tool:${path.split(".")[0]}.*`));
    throw new Error(`the policy's ${pattern} matches no tool. There are: ${[...known].join(", ")}`);
  }
}
