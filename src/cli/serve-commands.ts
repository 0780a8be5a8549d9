import type { Command } from 'commander';

const SETTINGS_HELP = `
Settings come from the environment: HOST, PORT, DATABASE_URL, REDIS_URL, CROSSCHECK_DATA_DIR,
CROSSCHECK_ADMIN_TOKEN and others. None is needed. See docs/deployment.md.`;

/** The server's code is loaded only when one of these runs. */
export function addServiceCommands(program: Command): void {
  program
    .command('serve')
    .description('Run the API and a worker')
    .option('--no-worker', 'leave the jobs to "crosscheck worker" processes')
    .addHelpText('after', SETTINGS_HELP)
    .action(async (options: { worker: boolean }) => (await import('./serve.ts')).serve(options));

  program
    .command('worker')
    .description('Run a worker alone, on the database at DATABASE_URL')
    .action(async () => (await import('./worker.ts')).worker());

  program
    .command('backup')
    .description("Write the service's data to a new folder (stop an embedded service first)")
    .argument('<folder>')
    .action(async (folder: string) => (await import('./store-commands.ts')).backup(folder));

  program
    .command('restore')
    .description('Fill a new data folder, or the new database at DATABASE_URL, from a backup')
    .argument('<folder>')
    .action(async (folder: string) => (await import('./store-commands.ts')).restore(folder));

  program
    .command('move-to-postgres')
    .description('Copy the embedded database, whole, to the new database at DATABASE_URL')
    .action(async () => (await import('./store-commands.ts')).moveToPostgres());

  program
    .command('rotate-key')
    .description('Encrypt all data with CROSSCHECK_NEW_ENCRYPTION_KEY or a generated key (stop the service first)')
    .action(async () => (await import('./store-commands.ts')).rotateEncryptionKey());
}
