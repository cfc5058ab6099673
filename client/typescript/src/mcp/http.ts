// Serves MCP over streamable HTTP.

import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { hostHeaderValidation, originValidation, toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  localhostAllowedHostnames,
  type McpServerFactory,
} from "@modelcontextprotocol/server";
import { isLoopback } from "../connection.js";
import { MAX_MESSAGE_BYTES } from "./link.js";

export interface HttpSettings {
  host: string;
  port: number;
  token?: string;
  /** What the Host and Origin headers may name. */
  allowedHosts: string[];
}

/** `address` is `PORT` or `HOST:PORT`. */
export function httpSettingsOf(
  address: string,
  token: string | undefined,
  hosts: string[],
): HttpSettings {
  const [, host = "127.0.0.1", port] = /^(?:(.+):)?(\d{1,5})$/.exec(address) ?? [];
  if (port === undefined) throw new Error("--http takes PORT or HOST:PORT");
  if (!token && !isLoopback(host)) {
    throw new Error(`to listen on ${host}, which is not loopback, set SANDGLASS_MCP_TOKEN`);
  }
  const own = ["0.0.0.0", "[::]"].includes(host) ? [] : [host];
  const allowedHosts = [...localhostAllowedHostnames(), ...own, ...hosts];
  return { host, port: Number(port), token, allowedHosts };
}

function hasToken(request: IncomingMessage, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const given = /^Bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
  return timingSafeEqual(digest(given), digest(token));
}

/** Returns the URL that it serves. */
export async function serveHttp(
  factory: McpServerFactory,
  settings: HttpSettings,
): Promise<string> {
  const { host, port, token, allowedHosts } = settings;
  const guards = [hostHeaderValidation(allowedHosts), originValidation(allowedHosts)];
  const limit = { maxRequestBodySize: MAX_MESSAGE_BYTES };
  const handle = toNodeHandler(createMcpHandler(factory, limit), limit);
  const server = createServer((request, response) => {
    if (!guards.every((guard) => guard(request, response))) return;
    if (token && !hasToken(request, token)) {
      response
        .writeHead(401, { "WWW-Authenticate": "Bearer" })
        .end("The token is missing or wrong.\n");
    } else if (request.url?.split("?")[0] !== "/mcp") {
      response.writeHead(404).end("MCP is served at /mcp.\n");
    } else {
      void handle(request, response);
    }
  });
  await once(server.listen(port, host.replace(/^\[|\]$/g, "")), "listening");
  return `http://${host}:${(server.address() as AddressInfo).port}/mcp`;
}
