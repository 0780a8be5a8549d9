import { type Command, InvalidArgumentError } from 'commander';
import { callingService } from '../service-command.ts';
import type * as Connection from './connection.ts';
import type * as Projects from './projects.ts';

const projects = (): Promise<typeof Projects> => import('./projects.ts');
const connection = (): Promise<typeof Connection> => import('./connection.ts');

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description("Create, connect and manage the service's projects");
  const about = (name: string, description: string): Command =>
    project.command(name).description(description).argument('<name>', "the project's name");

  callingService(
    withSettings(about('create', 'Create a project')),
    async (client, name: string, flags: Projects.SettingFlags) => (await projects()).create(client, name, flags),
  );
  callingService(project.command('list').description('List the projects'), async (client) =>
    (await projects()).list(client),
  );
  callingService(about('show', "Show a project's settings"), async (client, name: string) =>
    (await projects()).show(client, name),
  );
  callingService(
    withSettings(about('edit', "Change a project's settings")),
    async (client, name: string, flags: Projects.SettingFlags) => (await projects()).edit(client, name, flags),
  );
  callingService(
    about('delete', 'Delete a project with all its history').option('--confirm <name>', "the project's name again"),
    async (client, name: string, flags: { confirm?: string }) => (await projects()).remove(client, name, flags.confirm),
  );
  callingService(
    about('snapshots', "List a project's newest snapshots, and who sent them"),
    async (client, name: string) => (await projects()).snapshots(client, name),
  );

  callingService(
    withRepository(about('connect', 'Connect a repository, register its webhook and test the connection')),
    async (client, name: string, address: string | undefined, flags: Connection.ConnectFlags) =>
      (await connection()).connect(client, name, address, flags),
  );
  callingService(
    about('test', 'Test the connection to the repository; it exits with 1 if that fails'),
    async (client, name: string) => (await connection()).test(client, name),
  );
  callingService(
    about('disconnect', 'Forget the repository and its secrets, and keep the history'),
    async (client, name: string) => (await connection()).disconnect(client, name),
  );
}

function withSettings(command: Command): Command {
  return command
    .option('--default-branch <name>', 'for uploaded checks, if not main or master')
    .option('--no-default-branch', 'go back to main or master')
    .option('--retention-days <days>', 'delete history that is older', wholeNumber)
    .option('--no-retention-days', 'keep all history')
    .option('--forbid-self-approval', 'let nobody approve their own change')
    .option('--no-forbid-self-approval', 'allow that again');
}

function withRepository(command: Command): Command {
  return command
    .argument('[address]', "the repository's address, if it has none yet or is to get another")
    .option('--forge <kind>', 'github, gitlab or gitea, if the address does not tell')
    .option('--token-file <file>', "holds the forge's token, if not CROSSCHECK_FORGE_TOKEN; - for standard input")
    .option('--app-id <id>', 'act as this GitHub App, in place of a token')
    .option('--app-key-file <file>', "holds the App's private key; - for standard input")
    .option('--folder <path>', 'the folder to check, if not the whole repository')
    .option('--status-name <name>', 'the name of the commit status, if not crosscheck')
    .option('--slug <path>', "the repository's path in the API, if the address does not tell")
    .option('--api-url <url>', 'the root of the API, if the address does not tell')
    .option('--webhook-secret-file <file>', "holds the webhook's secret, if it is not to be generated")
    .option('--no-webhook', 'leave the webhook as it is');
}

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}
