import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller, LimitRate } from './auth.ts';
import { Problem } from './problems.ts';

export async function rateLimiter(app: FastifyInstance, perMinute: number): Promise<LimitRate> {
  await app.register(rateLimit, { global: false });
  const count = app.createRateLimit({ max: perMinute, timeWindow: 60_000, keyGenerator: keyOf });
  return async (request) => {
    const usage = await count(request);
    if (usage.isAllowed || !usage.isExceeded) return;
    const detail = `There were more requests than the limit of ${perMinute} a minute, which CROSSCHECK_RATE_LIMIT sets.`;
    throw new Problem(429, detail, usage.ttlInSeconds);
  };
}

/** Behind a proxy all strangers have one address, so a flood of one route must not use up another, such as the webhook. */
function keyOf({ caller, ip, routeOptions }: FastifyRequest): string {
  return (caller as Caller | undefined)?.id ?? `${ip} ${routeOptions.url}`;
}
