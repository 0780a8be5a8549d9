export const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;

/** Certificates and keys are PEM text. */
export interface EndpointTls {
  /** Signs the function's certificate. Without it, Node's own authorities are trusted. */
  readonly ca?: string;
  /** With `key`, identifies Crosscheck to a function that demands mutual TLS, as those in a cluster do. */
  readonly certificate?: string;
  readonly key?: string;
  /** The name in the function's certificate, if it is not the endpoint's host. */
  readonly serverName?: string;
}

export interface ConnectionSettings {
  readonly endpoint: string;
  readonly timeoutMs: number;
  readonly maxResponseBytes: number;
  readonly tls: EndpointTls | undefined;
}
