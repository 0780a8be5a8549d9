import { readFile } from 'node:fs/promises';
import { text as textOf } from 'node:stream/consumers';
import type { Static } from 'typebox';
import type { ConnectionTest, WebhookRegistration } from '../../api/schemas/connection.ts';
import { indented } from '../../support/text.ts';
import { table } from '../answers.ts';
import { EXIT_CODES } from '../check/flags.ts';
import { projectRoute, type ServerClient } from '../server-client.ts';
import type { Project } from './projects.ts';

export interface ConnectFlags {
  readonly forge?: string;
  readonly tokenFile?: string;
  readonly appId?: string;
  readonly appKeyFile?: string;
  readonly folder?: string;
  readonly statusName?: string;
  readonly slug?: string;
  readonly apiUrl?: string;
  readonly webhookSecretFile?: string;
  readonly webhook: boolean;
}

interface Tested {
  readonly text: string;
  readonly exitCode: number;
}

/** Without an address, it changes what the flags name of the repository that is connected. */
export async function connect(
  client: ServerClient,
  name: string,
  address: string | undefined,
  flags: ConnectFlags,
): Promise<Tested> {
  const route = await projectRoute(client, name);
  const { repository: stored } = await client.get<Project>(route);
  const place = address === undefined ? stored : { cloneUrl: address };
  if (place === undefined)
    throw new Error("give the repository's address, such as https://github.com/acme/compositions");
  const { forge, slug, apiUrl, folder = stored?.folder, statusName = stored?.statusName } = { ...place, ...flags };
  // An empty flag clears its setting.
  const repository = {
    ...place,
    forge,
    slug,
    apiUrl,
    folder: folder || undefined,
    statusName: statusName || undefined,
    webhookSecret: flags.webhookSecretFile && (await secretIn(flags.webhookSecretFile)),
    ...(await credentialsOf(flags, stored)),
  };
  await client.patch(route, { body: { repository } });

  const webhook = flags.webhook ? [await registerWebhook(client, route)] : [];
  const { text, exitCode } = await test(client, name);
  return { text: [...webhook, text].join('\n\n'), exitCode };
}

/** The service keeps what is left out. */
async function credentialsOf(
  { tokenFile, appId, appKeyFile }: ConnectFlags,
  stored: Project['repository'],
): Promise<{ token?: string; app?: { id: string; privateKey?: string } }> {
  if (appId === undefined && appKeyFile === undefined) {
    const token =
      tokenFile === undefined ? process.env.CROSSCHECK_FORGE_TOKEN?.trim() || undefined : await secretIn(tokenFile);
    if (token === undefined && stored === undefined)
      throw new Error(
        "give the forge's token in CROSSCHECK_FORGE_TOKEN or --token-file, or an App in --app-id and --app-key-file",
      );
    return { token, app: undefined };
  }
  const id = appId ?? stored?.app?.id;
  if (id === undefined) throw new Error("give the App's id in --app-id");
  if (tokenFile !== undefined) throw new Error('give --token-file or an App, not both');
  return { app: { id, privateKey: appKeyFile && (await secretIn(appKeyFile)) } };
}

async function secretIn(file: string): Promise<string> {
  return (await (file === '-' ? textOf(process.stdin) : readFile(file, 'utf8'))).trim();
}

async function registerWebhook(client: ServerClient, route: string): Promise<string> {
  const { url, events, problem, secret } = await client.post<Static<typeof WebhookRegistration>>(
    `${route}/webhook-registrations`,
    {
      body: { serviceUrl: client.url },
    },
  );
  if (problem === undefined) return 'The webhook is registered.';
  const settings = table([
    ['Address', url],
    ['Content type', 'application/json'],
    ['Events', events.join(', ')],
    ['Secret', secret ?? 'the one that the project was given'],
  ]);
  return `${problem}\nTo add the webhook by hand, enter:\n${indented(settings, 2)}`;
}

export async function test(client: ServerClient, name: string): Promise<Tested> {
  const route = `${await projectRoute(client, name)}/connection-tests`;
  const { findings } = await client.post<Static<typeof ConnectionTest>>(route, { body: { serviceUrl: client.url } });
  return {
    text: table(findings.map(({ state, detail }) => [state, detail])),
    exitCode: findings.some(({ state }) => state === 'failed') ? EXIT_CODES.failed : EXIT_CODES.passed,
  };
}

export async function disconnect(client: ServerClient, name: string): Promise<string> {
  await client.patch(await projectRoute(client, name), { body: { repository: null } });
  return 'Disconnected. Remove the webhook and the required status on the forge.';
}
