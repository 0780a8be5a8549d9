import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { MAX_JSON_DEPTH } from './limits.ts';
import { Problem } from './problems.ts';

export const YAML_TYPES = ['application/yaml', 'application/x-yaml', 'text/yaml', 'text/x-yaml'];

/** JSON is parsed here. YAML stays text, to be parsed in the sandbox. */
export function addBodyParsers(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, async (request: FastifyRequest, body: Buffer) =>
    // Clients that always send this type send it with no body too.
    body.length === 0 ? undefined : parseJson(textOf(await unpacked(request, body))),
  );
  app.addContentTypeParser(YAML_TYPES, { parseAs: 'buffer' }, async (request: FastifyRequest, body: Buffer) =>
    textOf(await unpacked(request, body)),
  );
}

/** The limit on a body holds after unpacking too, and unpacking stops there. */
async function unpacked({ headers, is404, routeOptions }: FastifyRequest, body: Buffer): Promise<Buffer> {
  if (!/^(x-)?gzip$/i.test(headers['content-encoding'] ?? '')) return body;
  // No token has been asked for, so no work is done.
  if (is404) return Buffer.from('null');
  try {
    return await promisify(gunzip)(body, { maxOutputLength: routeOptions.bodyLimit, chunkSize: 2 ** 18 });
  } catch (error) {
    throw error instanceof RangeError
      ? new Problem(413, `The body unpacks to more than the limit of ${routeOptions.bodyLimit / 2 ** 20} MB.`)
      : new Problem(400, 'Content-Encoding says gzip, but the body is not gzip, or is cut short.');
  }
}

function textOf(body: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    throw new Problem(400, 'The body is not UTF-8 text. Save the files as UTF-8, and mark gzip with Content-Encoding.');
  }
}

/** Unlike Fastify's parser, it takes `__proto__` as an ordinary key. */
function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The rest of the message quotes the body.
    const place = / at position \d+/.exec(String(error))?.[0] ?? '';
    throw new Problem(400, `The body is not valid JSON${place}. To send manifests as they are, use application/yaml.`);
  }
  if (isDeeperThan(MAX_JSON_DEPTH, value)) {
    throw new Problem(400, `The body is nested deeper than the limit of ${MAX_JSON_DEPTH} levels.`);
  }
  return value;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(levels - 1, member));
}
