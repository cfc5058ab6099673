// The two tools that sandglass-mcp offers.

import { type CallToolResult, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type CodeMode, INSTRUCTIONS } from "../code-mode.js";
import { declarationsOf, type DeclaredTool } from "../declarations.js";
import { cutTo } from "../model-text.js";
import { IMPLEMENTATION } from "./link.js";
import type { Upstream } from "./upstream.js";

const MAX_INDEX_LENGTH = 4000;
const SearchInput = z.object({
  query: z.string().describe("Words to look for in the tools' names and descriptions."),
  limit: z.number().int().positive().default(10).describe("The most tools to declare."),
});

function relevance({ path, tool, signature }: DeclaredTool, words: string[]): number {
  const places: [text: string, weight: number][] = [
    [`${path} ${tool.name}`.toLowerCase(), 10],
    [tool.description?.toLowerCase() ?? "", 2],
    [signature.toLowerCase(), 1],
  ];
  return places.reduce(
    (sum, [text, weight]) => sum + weight * words.filter((word) => text.includes(word)).length,
    0,
  );
}

function textResult(text: string, isError = false): CallToolResult {
  return { content: [{ type: "text", text }], isError };
}

export class Gateway {
  readonly #index: string;
  readonly #executeInput: ReturnType<typeof fromJsonSchema>;

  constructor(
    private readonly codeMode: CodeMode,
    private readonly upstreams: Upstream[],
  ) {
    const paths = codeMode.declaredTools.map((tool) => tool.path).join(", ");
    this.#index = [...upstreams.flatMap((upstream) => upstream.problems), `Tools: ${paths}`].join(
      "\n",
    );
    this.#executeInput = fromJsonSchema(codeMode.definition.inputSchema);
  }

  /** The SDK wants a server of its own for each connection or request. */
  newServer(): McpServer {
    const server = new McpServer(IMPLEMENTATION);
    server.registerTool(
      "search",
      {
        description:
          "Finds tools that `execute` can call, and gives their TypeScript declarations.",
        inputSchema: SearchInput,
        annotations: { readOnlyHint: true },
      },
      ({ query, limit }) =>
        textResult(cutTo(this.#search(query, limit), this.codeMode.maxOutputLength)),
    );
    server.registerTool(
      "execute",
      {
        description: `${INSTRUCTIONS}\nGet a tool's declaration from \`search\` before you call it.\n\n${cutTo(this.#index, MAX_INDEX_LENGTH)}`,
        inputSchema: this.#executeInput,
      },
      (input, { mcpReq }) => this.#execute(input, mcpReq.signal),
    );
    return server;
  }

  async #execute(input: unknown, signal: AbortSignal): Promise<CallToolResult> {
    const { text, isError, error } = await this.codeMode.execute(input, { signal });
    // A program that names a dead server learns only that the name is not defined.
    const dead = this.upstreams.filter(
      ({ connected, namespace }) => !connected && error?.message.includes(namespace),
    );
    const explained = [text, ...dead.flatMap((upstream) => upstream.problems)].join("\n\n");
    return textResult(explained.length > this.codeMode.maxOutputLength ? text : explained, isError);
  }

  #search(query: string, limit: number): string {
    const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const found = this.codeMode.declaredTools
      .map((tool) => ({ tool, score: relevance(tool, words) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ tool }) => tool);
    if (found.length === 0) return `No tool matches.\n${this.#index}`;
    const rest = found.slice(limit).map((tool) => tool.path);
    const declarations = declarationsOf(found.slice(0, limit));
    return rest.length > 0
      ? `${declarations}\n// These match too: ${rest.join(", ")}`
      : declarations;
  }
}
