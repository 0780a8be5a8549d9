import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ChannelCredentials,
  Client,
  type ClientUnaryCall,
  credentials,
  type ServiceError,
  status,
} from '@grpc/grpc-js';
import type { RunFunctionRequest, RunFunctionResponse } from '../functions/protocol.ts';
import { messageOf } from '../support/errors.ts';
import { explain, isInterrupted, isStillStarting } from './call-failure.ts';
import { EndpointError } from './endpoint-error.ts';
import type { ConnectionSettings, EndpointTls } from './settings.ts';
import { decodeResponse, encodeRequest } from './wire.ts';

type Version = 'v1' | 'v1beta1';
type Reply = { readonly bytes: Buffer; readonly error?: undefined } | { readonly error: ServiceError };

const retryDelayMs = 50;
const unchanged = (bytes: Buffer): Buffer => bytes;

/** The connection to one function, which is made on the first call and made again whenever it breaks. */
export class Connection {
  readonly #settings: ConnectionSettings;
  readonly #client: Client;
  readonly #underWay = new Set<ClientUnaryCall>();
  #version: Version = 'v1';
  #hasAnswered = false;
  #isClosed = false;

  constructor(settings: ConnectionSettings) {
    this.#settings = settings;
    try {
      this.#client = createClient(settings);
    } catch (error) {
      throw new EndpointError(settings.endpoint, `is not set up correctly: ${messageOf(error)}`);
    }
  }

  async call(request: RunFunctionRequest): Promise<RunFunctionResponse> {
    const { endpoint, timeoutMs } = this.#settings;
    const reply = await this.#sendDespiteRestart(encodeRequest(request), Date.now() + timeoutMs);
    if (reply.error && this.#isClosed) throw new EndpointError(endpoint, 'had not answered when Crosscheck shut down');
    if (reply.error) throw new EndpointError(endpoint, explain(reply.error, this.#settings), { cause: reply.error });
    try {
      return decodeResponse(reply.bytes);
    } catch (error) {
      throw new EndpointError(endpoint, `sent a response that cannot be read: ${messageOf(error)}`);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const call of this.#underWay) call.cancel();
    this.#client.close();
  }

  /** A kept connection may have died unnoticed. Functions have no side effects, so a second try is safe. */
  async #sendDespiteRestart(request: Buffer, deadline: number): Promise<Reply> {
    const wasInUse = this.#hasAnswered;
    let reply = await this.#sendInEitherVersion(request, deadline);
    if (reply.error && isInterrupted(reply.error) && wasInUse && !this.#isClosed) {
      const again = await this.#sendInEitherVersion(request, deadline);
      if (!again.error) reply = again;
    }
    this.#hasAnswered = !reply.error;
    return reply;
  }

  /** Starts with the version that last worked. The other stays in reserve, since a function may be replaced. */
  async #sendInEitherVersion(request: Buffer, deadline: number): Promise<Reply> {
    const version = this.#version;
    const reply = await this.#sendWhenUp(version, request, deadline);
    if (reply.error?.code !== status.UNIMPLEMENTED || this.#isClosed) return reply;
    const other = version === 'v1' ? 'v1beta1' : 'v1';
    const fallback = await this.#sendWhenUp(other, request, deadline);
    if (!fallback.error) this.#version = other;
    return fallback;
  }

  /** gRPC's own `waitForReady` would wait out a bad certificate too, and then not say why it could not connect. */
  async #sendWhenUp(version: Version, request: Buffer, deadline: number): Promise<Reply> {
    for (;;) {
      const reply = await this.#send(version, request, deadline);
      if (!reply.error || !isStillStarting(reply.error)) return reply;
      await sleep(retryDelayMs);
      if (this.#isClosed || Date.now() + retryDelayMs >= deadline) return reply;
    }
  }

  #send(version: Version, request: Buffer, deadline: number): Promise<Reply> {
    const method = `/apiextensions.fn.proto.${version}.FunctionRunnerService/RunFunction`;
    return new Promise((resolve) => {
      const call = this.#client.makeUnaryRequest(
        method,
        unchanged,
        unchanged,
        request,
        { deadline },
        (error, bytes) => {
          this.#underWay.delete(call);
          resolve(error ? { error } : { bytes: bytes ?? Buffer.alloc(0) });
        },
      );
      this.#underWay.add(call);
    });
  }
}

function createClient({ endpoint, tls, maxResponseBytes }: ConnectionSettings): Client {
  if (!/^(?:unix:.+|(?:dns:(?:\/\/[^/]*\/)?)?(?:[\w.-]+|\[[\da-f:.]+])(?::\d+)?)$/i.test(endpoint)) {
    throw new Error('write an endpoint as HOST:PORT, such as localhost:9443, or as unix:PATH');
  }
  return new Client(endpoint, credentialsFor(tls), {
    'grpc.max_receive_message_length': maxResponseBytes,
    // Requests hold secrets, so they go to the address given, whatever proxy variables or DNS service records say.
    'grpc.enable_http_proxy': 0,
    'grpc.service_config_disable_resolution': 1,
    // Notice soon when a function comes up, and stop trying one that nobody calls.
    'grpc.initial_reconnect_backoff_ms': 100,
    'grpc.max_reconnect_backoff_ms': 1000,
    'grpc.dns_min_time_between_resolutions_ms': 1000,
    'grpc.client_idle_timeout_ms': 300_000,
    // A shared pool would keep sockets open after `close`.
    'grpc.use_local_subchannel_pool': 1,
    ...(tls?.serverName && { 'grpc.ssl_target_name_override': tls.serverName }),
  });
}

function credentialsFor(tls: EndpointTls | undefined): ChannelCredentials {
  if (!tls) return credentials.createInsecure();
  const [ca, key, certificate] = [tls.ca, tls.key, tls.certificate].map((pem) => (pem ? Buffer.from(pem) : null));
  if (!key !== !certificate) throw new Error('mutual TLS needs both a certificate and its key');
  return credentials.createSsl(ca, key, certificate);
}
