import type { Headers } from '../fetch/http.ts';

const SECOND_MS = 1000;
/** What GitHub asks for when a limit names no time. */
const UNSTATED_WAIT_MS = 60 * SECOND_MS;
/** No forge's window is longer, so a later time is a faulty header. */
const MAX_WAIT_MS = 3600 * SECOND_MS;
/** 409 is GitLab's answer while another update of a commit's status is under way. */
const PASSING_STATUSES = [408, 409];

export interface RetryAdvice {
  readonly retryable: boolean;
  readonly retryAfterMs?: number;
}

export function retryAdviceOf(status: number, headers: Headers, text: string): RetryAdvice {
  // GitHub's headers start with `x-`, and GitLab's do not.
  const quota = (name: string): string | null => headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`);
  const spent = quota('remaining') === '0';
  const asked = headers.get('retry-after');
  const limited =
    status === 429 ||
    (status === 403 && (spent || asked !== null || /rate limit/i.test(text))) ||
    (status === 422 && text.includes('submitted too quickly'));
  if (!limited && status < 500 && !PASSING_STATUSES.includes(status)) return { retryable: false };

  // Times are measured on the forge's own clock, which may differ from ours.
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const waits = [
    asked !== null && /^\d+$/.test(asked) ? Number(asked) * SECOND_MS : Date.parse(asked ?? '') - now,
    spent ? Number.parseInt(quota('reset') ?? '', 10) * SECOND_MS - now : Number.NaN,
  ].filter(Number.isFinite);
  if (waits.length === 0) return { retryable: true, retryAfterMs: limited ? UNSTATED_WAIT_MS : undefined };
  return { retryable: true, retryAfterMs: Math.min(Math.max(...waits, SECOND_MS), MAX_WAIT_MS) };
}
