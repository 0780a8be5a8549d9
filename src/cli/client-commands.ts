import type { Command } from 'commander';
import type { ApproveFlags } from './client-actions.ts';

const SERVER = ['--server <url>', 'the address of the service; the token is read from CROSSCHECK_TOKEN'] as const;

/** The commands that only call a running service. */
export function addClientCommands(program: Command): void {
  program
    .command('approve')
    .description('Approve a check that the service holds')
    .argument('<check>', "the check's id")
    .argument('[fingerprints...]', 'the groups to approve, if not all')
    .requiredOption(...SERVER)
    .option('--reason <text>', 'why, for the history')
    .action(async (id: string, fingerprints: string[], flags: ApproveFlags) => {
      const { approve, reported } = await import('./client-actions.ts');
      process.exitCode = await reported(approve(id, fingerprints, flags));
    });
}
