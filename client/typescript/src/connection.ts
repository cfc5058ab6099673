// Connections to the service: addresses, credentials, and what gRPC's statuses mean.

import { createPrivateKey, X509Certificate } from "node:crypto";
import { isIP, isIPv4 } from "node:net";
import { checkServerIdentity } from "node:tls";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";
import { errorOf, failureOf } from "./errors.js";
import * as executor from "./generated/sandglass/v1/executor_pb.js";
import type { Failure } from "./generated/sandglass/v1/program_pb.js";
import { PrivateServer } from "./private-server.js";

/** The server ends a stream that carries a message over 32 MiB, with all the runs on it. */
export const MAX_FRAME_BYTES = 31 << 20;
export const TOO_LARGE = failureOf("limit", "a request, reply or snapshot is over 31 MiB");
export const CLOSED = failureOf("cancelled", "the client was closed");

const SERVICE = `/${executor.Executor.typeName}`;
const COMPILE_TIMEOUT_MS = 60_000;
const STATUS_MEANINGS: Partial<Record<grpc.status, [code: string, words: string]>> = {
  [grpc.status.OK]: ["unavailable", "closed the stream"],
  [grpc.status.UNAUTHENTICATED]: ["policy", "refused these credentials"],
  [grpc.status.PERMISSION_DENIED]: ["policy", "refused these credentials"],
  [grpc.status.INVALID_ARGUMENT]: ["argument", "refused the request"],
  [grpc.status.UNIMPLEMENTED]: ["argument", "refused the request"],
  [grpc.status.RESOURCE_EXHAUSTED]: ["limit", "reached a limit"],
  [grpc.status.DEADLINE_EXCEEDED]: ["unavailable", "did not answer in time"],
};

/** PEM texts. */
export interface Tls {
  /** The certificates to trust; the default is Node's. */
  ca?: string | Buffer;
  /** This client's identity, for mutual TLS. */
  certificate?: string | Buffer;
  privateKey?: string | Buffer;
}

export interface ConnectOptions {
  tls?: boolean | Tls;
  /** Without TLS it is sent only to a loopback address, unless `allowPlainKey` is set. */
  apiKey?: string;
  allowPlainKey?: boolean;
  /** The default is 10,000. */
  connectTimeoutMs?: number;
}

export type ExecuteStream = grpc.ClientDuplexStream<Buffer, executor.ExecuteResponse>;

export function isLoopback(host: string): boolean {
  return isIPv4(host) ? host.startsWith("127.") : ["localhost", "[::1]"].includes(host);
}

function isLocal(address: string): boolean {
  return address.startsWith("unix:") || isLoopback(hostOf(address));
}

function hostOf(address: string): string {
  return address.replace(/:\d+$/, "");
}

function clientOf(address: string, tls: ConnectOptions["tls"]): grpc.Client {
  const settings: grpc.ChannelOptions = {
    "grpc.enable_channelz": 0,
    "grpc.enable_http_proxy": isLocal(address) ? 0 : 1,
    "grpc.enable_retries": 0,
    "grpc.keepalive_time_ms": 20_000,
    "grpc.max_receive_message_length": -1,
    "grpc.use_local_subchannel_pool": 1,
    // Unlike gRPC's other clients, this one would keep HTTP/2's window of 64 KB a round trip.
    "grpc-node.flow_control_window": 4 << 20,
  };
  if (!tls) return new grpc.Client(address, grpc.credentials.createInsecure(), settings);

  const verification: grpc.VerifyOptions = {};
  const host = hostOf(address).replace(/^\[|\]$/g, "");
  if (isIP(host)) {
    // grpc-js would send the IP address as TLS's server name, which current Node.js refuses.
    settings["grpc.ssl_target_name_override"] = "unnamed.invalid";
    settings["grpc.default_authority"] = address;
    verification.checkServerIdentity = (_name, peer) => checkServerIdentity(host, peer);
  }
  const { ca, privateKey, certificate }: Tls = tls === true ? {} : tls;
  const pems = [ca, privateKey, certificate].map((pem) => (pem ? Buffer.from(pem) : null));
  const credentials = grpc.credentials.createSsl(pems[0], pems[1], pems[2], verification);
  return new grpc.Client(address, credentials, settings);
}

/** gRPC takes any text as the certificates to trust, and then fails each handshake. */
function faultInTls({ ca, certificate, privateKey }: Tls): string | undefined {
  if ((certificate === undefined) !== (privateKey === undefined)) {
    return "mutual TLS needs both a certificate and its key";
  }
  let suspect = "the certificates to trust are not PEM";
  try {
    if (ca !== undefined) new X509Certificate(ca.toString());
    if (certificate === undefined || privateKey === undefined) return undefined;
    suspect = "the client's certificate is not PEM";
    const identity = new X509Certificate(certificate.toString());
    suspect = "the client's key is not the unencrypted PEM key of its certificate";
    return identity.checkPrivateKey(createPrivateKey(privateKey)) ? undefined : suspect;
  } catch {
    return suspect;
  }
}

const unchanged = (bytes: Buffer): Buffer => bytes;

export class Connection {
  readonly #client: grpc.Client;

  constructor(
    readonly address: string,
    private readonly options: ConnectOptions,
  ) {
    this.#client = clientOf(address, options.tls);
  }

  /** Throws unless something answers, so that what was never sent is known to have had no effect. */
  async reach(): Promise<void> {
    const state = this.#client.getChannel().getConnectivityState(false);
    if (state === grpc.connectivityState.READY) return;
    const timeoutMs = this.options.connectTimeoutMs ?? 10_000;
    const { status } = await this.#call("/grpc.health.v1.Health/Check", Buffer.alloc(0), timeoutMs);
    const failure = status && this.failureOf(status);
    if (failure?.code === "unavailable") throw errorOf(failure);
  }

  async compile(request: executor.CompileRequest): Promise<executor.CompileResponse> {
    const bytes = Buffer.from(toBinary(executor.CompileRequestSchema, request));
    if (bytes.length > MAX_FRAME_BYTES) throw errorOf(TOO_LARGE);
    await this.reach();
    const { status, response } = await this.#call(`${SERVICE}/Compile`, bytes, COMPILE_TIMEOUT_MS);
    if (status) throw errorOf(this.failureOf(status));
    return fromBinary(executor.CompileResponseSchema, response as Buffer);
  }

  execute(): ExecuteStream {
    const read = (bytes: Buffer): executor.ExecuteResponse =>
      fromBinary(executor.ExecuteResponseSchema, bytes);
    return this.#client.makeBidiStreamRequest(
      `${SERVICE}/Execute`,
      unchanged,
      read,
      this.#metadata(),
    );
  }

  failureOf(status: grpc.StatusObject): Failure {
    const [code, words] = STATUS_MEANINGS[status.code] ?? ["unavailable", "is unavailable"];
    const failure = failureOf(code, `the server at ${this.address} ${words}: ${status.details}`);
    // A server ends a stream well only after the last frame of every run that it began.
    failure.retryable = status.code === grpc.status.OK;
    return failure;
  }

  close(): void {
    this.#client.close();
  }

  #metadata(): grpc.Metadata {
    const metadata = new grpc.Metadata();
    if (this.options.apiKey) metadata.set("authorization", `Bearer ${this.options.apiKey}`);
    return metadata;
  }

  #call(
    method: string,
    request: Buffer,
    timeoutMs: number,
  ): Promise<{ status: grpc.StatusObject | null; response?: Buffer }> {
    return new Promise((resolve) => {
      this.#client.makeUnaryRequest(
        method,
        unchanged,
        unchanged,
        request,
        this.#metadata(),
        { deadline: Date.now() + timeoutMs },
        (status, response) => resolve({ status, response }),
      );
    });
  }
}

/** Makes connections to each address in turn, or to a private server if there is none. */
export class Connector {
  readonly #addresses: string[];
  #privateServer: PrivateServer | undefined;
  #connectionsMade = 0;
  #closed = false;

  constructor(
    address: string | undefined,
    private readonly options: ConnectOptions,
  ) {
    this.#addresses = address?.split(",").map((one) => one.trim()) ?? [];
    const message = this.#faultInOptions();
    if (message) throw errorOf({ code: "argument", message });
  }

  get addressCount(): number {
    return this.#addresses.length || 1;
  }

  async connect(): Promise<Connection> {
    if (this.#closed) throw errorOf(CLOSED);
    const address =
      this.#addresses[this.#connectionsMade++ % this.addressCount] ??
      (await this.#livePrivateServer().address);
    return new Connection(address, this.options);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#privateServer?.close();
  }

  #livePrivateServer(): PrivateServer {
    if (this.#privateServer && !this.#privateServer.hasEnded) return this.#privateServer;
    void this.#privateServer?.close();
    this.#privateServer = new PrivateServer();
    return this.#privateServer;
  }

  #faultInOptions(): string | undefined {
    const { apiKey, tls, allowPlainKey } = this.options;
    if (this.#addresses.some((address) => !address || /^https?:\/\//.test(address))) {
      return "an address is HOST:PORT or unix:PATH";
    }
    if (apiKey !== undefined && !/^[!-~]+$/.test(apiKey)) {
      return "an API key is one word of ASCII characters";
    }
    if (apiKey && !tls && !allowPlainKey && !this.#addresses.every(isLocal)) {
      return "the API key would cross the network unencrypted: turn TLS on";
    }
    return typeof tls === "object" ? faultInTls(tls) : undefined;
  }
}
