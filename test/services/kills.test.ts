import { it } from 'vitest';
import { expectNothingLost } from '../support/ordeal.ts';
import { embeddedService } from '../support/service.ts';

it('the embedded service ends every accepted job once, through three kills', { timeout: 600_000 }, async ({
  signal,
}) => {
  const { start } = embeddedService();
  const servers = [await start()];
  const kill = async () => {
    await servers.at(-1).stop('SIGKILL');
    servers.push(await start());
  };
  await expectNothingLost({
    signal,
    current: () => servers.at(-1),
    faults: [kill, kill, kill],
    logs: () => servers.map((server) => server.output()).join('\n'),
  });
});
