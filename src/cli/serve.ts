import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buildApp } from '../api/app.ts';
import { authenticator } from '../api/auth.ts';
import { startWorker } from '../jobs/worker.ts';
import { keptSecret, TOKEN_FILE } from '../store/database/data-folder.ts';
import { SetupError } from '../store/errors.ts';
import { messageOf } from '../support/errors.ts';
import { leaveAddress } from './local-service.ts';
import { print } from './output.ts';
import { runUntilStopped } from './serve-lifecycle.ts';
import { openServices } from './serve-services.ts';
import { urlOf, welcome } from './serve-welcome.ts';
import { readSettings } from './settings.ts';

export function serve(options: { readonly worker: boolean }): Promise<void> {
  return runUntilStopped(async (onStop) => {
    const settings = readSettings(process.env);
    const { host, port, adminToken } = settings;
    const services = await openServices(settings, onStop);

    const tokenFile = path.join(settings.dataFolder, TOKEN_FILE);
    const app = await buildApp(
      services,
      authenticator(services.store, adminToken ?? keptSecret(tokenFile)),
      settings.rateLimit,
      settings.signIn,
    );
    onStop(() => app.close());
    await app.listen({ host, port }).catch((error: unknown) => {
      throw new SetupError(`Cannot listen on ${host} port ${port}: ${messageOf(error)}. Change HOST or PORT.`);
    });
    // Stopped before the server, so that requests that wait for the jobs in hand get their results.
    if (options.worker) onStop(startWorker(services, settings.concurrency));

    const address = app.server.address() as AddressInfo;
    if (settings.databaseUrl === undefined) onStop(leaveAddress(settings.dataFolder, urlOf(address)));
    print(welcome(address, adminToken === undefined ? tokenFile : undefined));
  });
}
