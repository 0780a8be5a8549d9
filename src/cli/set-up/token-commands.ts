import type { Command } from 'commander';
import { callingService } from '../service-command.ts';
import type * as Tokens from './tokens.ts';

const tokens = (): Promise<typeof Tokens> => import('./tokens.ts');

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description("Create, list and revoke a project's tokens");
  const inProject = (name: string, description: string): Command =>
    token.command(name).description(description).option('--project <name>', "the project, if not the token's own");

  callingService(
    inProject('create', 'Create a token, and print nothing but it')
      .argument('<name>', 'whose it is, or what it is for')
      .requiredOption('--role <role>', 'read, submit, snapshot, approve or admin'),
    async (client, name: string, flags: Tokens.TokenFlags & { role: string }) =>
      (await tokens()).create(client, name, flags),
  );
  callingService(
    inProject('list', 'List the tokens, without their secrets'),
    async (client, flags: Tokens.TokenFlags) => (await tokens()).list(client, flags),
  );
  callingService(
    inProject('revoke', 'Revoke a token').argument('<name>', 'its name or id'),
    async (client, name: string, flags: Tokens.TokenFlags) => (await tokens()).revoke(client, name, flags),
  );
}
