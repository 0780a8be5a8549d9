import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { whyUnready } from '../jobs/readiness.ts';
import type { Services } from '../jobs/services.ts';
import { startWorker } from '../jobs/worker.ts';
import { SetupError } from '../store/errors.ts';
import { runUntilStopped } from './serve-lifecycle.ts';
import { openServices } from './serve-services.ts';
import { readSettings, type Settings } from './settings.ts';

export function worker(): Promise<void> {
  return runUntilStopped(async (onStop) => {
    const settings = readSettings(process.env);
    if (settings.databaseUrl === undefined) {
      throw new SetupError(
        'A worker needs DATABASE_URL. With the embedded database, "crosscheck serve" is its own worker.',
      );
    }
    const services = await openServices(settings, onStop);
    const server = await serveStatus(services, settings);
    onStop(() => server?.close());
    onStop(startWorker(services, settings.concurrency));
    const metricsPort = (server?.address() as AddressInfo | undefined)?.port;
    services.log.info({ concurrency: settings.concurrency, metricsPort }, 'Worker started');
  });
}

/** The routes for operators that the API has too. */
async function serveStatus(services: Services, { host, metricsPort }: Settings): Promise<Server | undefined> {
  if (metricsPort === undefined) return undefined;
  const { metrics } = services;
  const answer = async ({ url = '' }: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const [route] = url.split('?');
    if (route !== '/healthz' && route !== '/readyz')
      return response.setHeader('content-type', metrics.contentType).end(await metrics.text());
    const problem = route === '/readyz' ? await whyUnready(services) : undefined;
    return response.writeHead(problem ? 503 : 200, { 'content-type': 'text/plain' }).end(`${problem ?? 'ok'}\n`);
  };
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(metricsPort, host), 'listening');
  return server;
}
