import type { Command } from 'commander';
import type { Answer } from './answers.ts';
import { EXIT_CODES } from './check/flags.ts';
import type { ServerClient } from './server-client.ts';

/** Makes a command call the service. `action` gets a client, and then the command's arguments and flags. */
export function callingService<Args extends unknown[]>(
  command: Command,
  action: (client: ServerClient, ...args: Args) => Promise<Answer>,
): void {
  command
    .option(
      '--server <url>',
      'the service, if not the one that runs in this folder; its token is read from CROSSCHECK_TOKEN',
    )
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_CODES['could-not-run']))
    .action(async (...args: Args) => {
      const [{ clientFor }, { reported }] = await Promise.all([import('./local-service.ts'), import('./answers.ts')]);
      process.exitCode = await reported(async () =>
        action(clientFor(command.opts<{ server?: string }>().server), ...args),
      );
    });
}
