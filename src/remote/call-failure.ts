import { type ServiceError, status } from '@grpc/grpc-js';
import type { ConnectionSettings } from './settings.ts';

// grpc-js gives one status for every failure to connect, and tells them apart only in words.
const neverConnected = /^(?:No connection established|Name resolution failed)/;
const tlsFault = /certificate|SSL routines/i;

/** Whether the request was never sent, for a reason that waiting may cure. */
export function isStillStarting({ code, details }: ServiceError): boolean {
  return code === status.UNAVAILABLE && neverConnected.test(details) && !tlsFault.test(details);
}

/** Whether the connection broke while the call was under way. */
export function isInterrupted({ code, details }: ServiceError): boolean {
  return code === status.CANCELLED || (code === status.UNAVAILABLE && !neverConnected.test(details));
}

/** What happened and what to do about it, to follow "the function at ENDPOINT". */
export function explain(error: ServiceError, settings: ConnectionSettings): string {
  switch (error.code) {
    case status.CANCELLED:
    case status.UNAVAILABLE:
      return explainUnavailable(error, settings);
    case status.DEADLINE_EXCEEDED:
      return `did not answer within ${seconds(settings)}. Look at its log, or allow it more time.`;
    case status.UNIMPLEMENTED:
      return "serves neither v1 nor v1beta1 of Crossplane's function protocol. Check that the address is a function's.";
    case status.RESOURCE_EXHAUSTED:
      return explainExhausted(error, settings);
    default:
      return failed(error);
  }
}

function explainUnavailable(error: ServiceError, settings: ConnectionSettings): string {
  const cause = causeOf(error);
  if (settings.tls && tlsFault.test(cause)) {
    const advice = /wrong version number|packet length too long/.test(cause)
      ? 'It does not seem to use TLS: remove the TLS settings of this endpoint.'
      : "Check this endpoint's CA, server name, and client certificate and key.";
    return `could not be reached over TLS (${cause}). ${advice}`;
  }
  if (isInterrupted(error)) return `stopped during the call (${cause}). Look at its log.`;
  const failure = `could not be reached within ${seconds(settings)}${cause && ` (${cause})`}`;
  return `${failure}. ${connectionAdvice(cause, settings)}`;
}

function connectionAdvice(cause: string, { tls }: ConnectionSettings): string {
  if (/ECONNREFUSED|ENOENT|Name resolution/.test(cause)) return 'Start it, or correct the address.';
  return tls
    ? 'Check that it serves TLS and accepts the client certificate.'
    : 'If it expects TLS, start it with --insecure or give this endpoint TLS settings.';
}

function explainExhausted(error: ServiceError, { maxResponseBytes }: ConnectionSettings): string {
  if (!error.details.includes('larger than max')) return failed(error);
  return error.details.includes(` ${maxResponseBytes})`)
    ? `sent a response above the limit of ${maxResponseBytes} bytes.`
    : `refused the request as too large (${error.details}). Start it with a larger --max-recv-message-size.`;
}

function failed({ code, details }: ServiceError): string {
  return `failed with the gRPC status ${status[code]}: ${details}`;
}

/** The innermost reason, without the timestamps and addresses in memory that differ from run to run. */
function causeOf({ details }: ServiceError): string {
  const cause = details.replace(/^.*Last error: (?:Error: |null)?/s, '').replace(/\.? Resolution note:.*/s, '');
  return (/SSL routines:[^:]*:[^:]*/.exec(cause)?.[0] ?? cause).replace(/ \(\d{4}-[^)]*\)/, '').trim();
}

function seconds({ timeoutMs }: ConnectionSettings): string {
  return `${timeoutMs / 1000} s`;
}
