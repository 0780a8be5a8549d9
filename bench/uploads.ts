import { rmSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { adminToken, scratchFolder, startServer } from '../test/support/service.ts';
import { bin, runWatched } from './measure.ts';

export interface UploadFigures {
  readonly seconds: number;
  readonly kilobytesSent: number;
}

/** Runs a check locally, and then twice on a new embedded service, through a relay that counts what is sent. */
export async function measureUploads(
  check: readonly string[],
): Promise<{ localSeconds: number; runs: UploadFigures[] }> {
  const local = await runWatched([bin, ...check]);
  const folder = scratchFolder();
  const server = await startServer({ CROSSCHECK_DATA_DIR: folder, CROSSCHECK_LOG_LEVEL: 'warn' });
  let bytes = 0;
  const relay = createServer((client) => {
    pipeline(client, connect(Number(new URL(server.url).port), '127.0.0.1'), client, () => {});
    client.on('data', ({ length }) => (bytes += length));
  });
  try {
    await new Promise<void>((resolve) => relay.listen(0, '127.0.0.1', resolve));
    await server.api.post('/v1/projects', { name: 'bench' });
    process.env.CROSSCHECK_TOKEN = adminToken;
    const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
    const runs: UploadFigures[] = [];
    while (runs.length < 2) {
      bytes = 0;
      const { seconds, stdout } = await runWatched([bin, ...check, '--server', url, '--project', 'bench']);
      if (!isDeepStrictEqual(JSON.parse(stdout), JSON.parse(local.stdout))) throw new Error('the reports differ');
      runs.push({ seconds, kilobytesSent: bytes / 1000 });
    }
    return { localSeconds: local.seconds, runs };
  } finally {
    relay.close();
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
