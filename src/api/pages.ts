import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** One document serves them all. src/web/app.tsx tells them apart. */
const PAGES = ['/', '/try', '/projects', '/projects/*', '/checks/*', '/renders', '/renders/*'];

// Pages show text from bundles and hold a token, so nothing inline may run and nothing may go to another host.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

const pagesFolder = (): string => path.join(createRequire(import.meta.url).resolve('#package'), '../dist/pages');

/** Serves the review pages. They hold no data, and so need no token. */
export async function pageRoutes(scope: FastifyInstance): Promise<void> {
  const folder = pagesFolder();
  scope.addHook('onRequest', async (_request, reply) => void reply.headers(HEADERS));
  // An asset's name has its digest in it.
  await scope.register(staticFiles, {
    root: path.join(folder, 'assets'),
    prefix: '/assets',
    immutable: true,
    maxAge: '1y',
  });
  for (const page of PAGES) {
    scope.get(page, { schema: { hide: true } }, (_request, reply) =>
      reply.sendFile('index.html', folder, { immutable: false, maxAge: 0 }),
    );
  }
}

/** Whether a person in a browser is asking, and not a program or a page's script. */
export function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  return method === 'GET' && !url.startsWith('/v1/') && headers.accept?.includes('text/html') === true;
}

/** The pages themselves say that they do not know the address. */
export async function sendMissingPage(reply: FastifyReply): Promise<FastifyReply> {
  const page = await readFile(path.join(pagesFolder(), 'index.html'));
  return reply.code(404).headers(HEADERS).type('text/html; charset=utf-8').send(page);
}
