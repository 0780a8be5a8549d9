import type { Command } from 'commander';
import { callingService } from '../service-command.ts';
import type * as Members from './members.ts';

const members = (): Promise<typeof Members> => import('./members.ts');

const WHO = ['<who>', 'an e-mail address, group:NAME or subject:ID'] as const;

export function addMemberCommands(program: Command): void {
  const member = program.command('member').description('Give roles in a project to people who sign in');
  const inProject = (name: string, description: string): Command =>
    member.command(name).description(description).option('--project <name>', "the project, if not the token's own");

  callingService(
    inProject('add', 'Give a role, in place of any that they had')
      .argument(...WHO)
      .requiredOption('--role <role>', 'read, submit, approve or admin'),
    async (client, who: string, flags: Members.MemberFlags & { role: string }) =>
      (await members()).add(client, who, flags),
  );
  callingService(inProject('list', 'List the members'), async (client, flags: Members.MemberFlags) =>
    (await members()).list(client, flags),
  );
  callingService(
    inProject('remove', 'End a role').argument(...WHO),
    async (client, who: string, flags: Members.MemberFlags) => (await members()).remove(client, who, flags),
  );
}
