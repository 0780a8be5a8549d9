import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, vi } from 'vitest';

export const openapi = JSON.parse(readFileSync('openapi/openapi.json', 'utf8'));
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(openapi, 'openapi');

/** Calls the API, and checks every reply against the OpenAPI document. In place of a token, it takes a session's headers. */
export function clientOf(url, token) {
  async function request(method, route, { body, headers = {} } = {}) {
    const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + route, {
      method,
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(typeof token === 'object' ? token : { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': isRaw ? 'application/yaml' : 'application/json' }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type').includes('json');
    const reply = { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
    expectDocumented(method, route, reply);
    return reply;
  }
  const get = (route, headers) => request('GET', route, { headers });
  const post = (route, body, headers) => request('POST', route, { body, headers });
  return {
    request,
    get,
    post,
    /** Posts a YAML stream or a request, and gives the render once it has ended. */
    async render(body) {
      const reply = await post('/v1/renders', body, { prefer: 'wait=60' });
      expect(reply.status, reply.text).toBe(200);
      return reply.body;
    },
    reaches: (id, status) =>
      vi.waitFor(
        async () => {
          const { body } = await get(`/v1/renders/${id}`);
          expect(body.status).toBe(status);
          return body;
        },
        { timeout: 60_000, interval: 50 },
      ),
  };
}

function expectDocumented(method, route, { status, headers, body }) {
  const [pathname] = route.split('?');
  const template = Object.keys(openapi.paths).find((candidate) =>
    new RegExp(`^${candidate.replaceAll(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
  );
  if (template === undefined) return;
  const [type] = headers.get('content-type').split(';');
  const steps = [
    'paths',
    template,
    method.toLowerCase(),
    'responses',
    status < 400 ? status : 'default',
    'content',
    type,
  ];
  const pointer = steps.map((step) => encodeURIComponent(String(step).replaceAll('/', '~1'))).join('/');
  const validate = ajv.getSchema(`openapi#/${pointer}/schema`);
  expect(validate?.(body), `${method} ${route} ${status}: ${JSON.stringify(validate?.errors)}`).toBe(true);
}
