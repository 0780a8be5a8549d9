import type { RunFunctionRequest, RunFunctionResponse } from '../functions/protocol.ts';
import { own } from '../manifests/json.ts';
import type { Connection } from './connection.ts';
import { EndpointError } from './endpoint-error.ts';
import { type EndpointTls, MAX_RESPONSE_BYTES } from './settings.ts';

export interface FunctionClientOptions {
  /** For each call, including the wait for a function that is still starting. */
  readonly timeoutMs?: number;
  /** By endpoint. Any other endpoint is called in plain text. */
  readonly tls?: Readonly<Record<string, EndpointTls>>;
  readonly maxResponseBytes?: number;
}

export interface FunctionClient {
  /** Rejects with an `EndpointError`. */
  readonly call: (endpoint: string, request: RunFunctionRequest) => Promise<RunFunctionResponse>;
  /** Ends every connection, and any call that is still under way. */
  close(): void;
}

const defaultTimeoutMs = 60_000;

/** Calls functions over gRPC, on one connection for each endpoint. It loads nothing until the first call. */
export function createFunctionClient(options: FunctionClientOptions = {}): FunctionClient {
  const { timeoutMs = defaultTimeoutMs, maxResponseBytes = MAX_RESPONSE_BYTES, tls } = options;
  const connections = new Map<string, Connection>();
  let isClosed = false;

  return {
    async call(endpoint, request) {
      const { Connection } = await import('./connection.ts');
      if (isClosed) throw new EndpointError(endpoint, 'was not called, because Crosscheck is shutting down');
      let connection = connections.get(endpoint);
      if (!connection) {
        connection = new Connection({ endpoint, timeoutMs, maxResponseBytes, tls: own(tls, endpoint) });
        connections.set(endpoint, connection);
      }
      return connection.call(request);
    },
    close() {
      isClosed = true;
      for (const connection of connections.values()) connection.close();
      connections.clear();
    },
  };
}
