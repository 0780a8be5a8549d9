import type { Command } from 'commander';
import type * as Actions from './client-actions.ts';
import { callingService } from './service-command.ts';
import { addMemberCommands } from './set-up/member-commands.ts';
import { addProjectCommands } from './set-up/project-commands.ts';
import { addTokenCommands } from './set-up/token-commands.ts';

const actions = (): Promise<typeof Actions> => import('./client-actions.ts');

/** The commands that only call a running service. */
export function addClientCommands(program: Command): void {
  for (const [name, description] of [
    ['approve', 'Approve a check that the service holds'],
    ['withdraw', "Withdraw a check's approvals, from every check that they hold for"],
  ] as const) {
    const command = program
      .command(name)
      .description(description)
      .argument('<check>', "the check's id")
      .argument('[fingerprints...]', 'the groups, if not all')
      .option('--reason <text>', 'why, for the history');
    callingService(command, async (client, id: string, fingerprints: string[], flags: Actions.ReviewFlags) =>
      (await actions())[name](client, id, fingerprints, flags),
    );
  }

  const rerun = program
    .command('rerun')
    .description("Run a stored check again, with today's snapshots; it exits as check does")
    .argument('<check>', "the check's id");
  callingService(rerun, async (client, id: string) => (await actions()).rerun(client, id));

  addProjectCommands(program);
  addTokenCommands(program);
  addMemberCommands(program);
}
