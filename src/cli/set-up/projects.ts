import type { Static } from 'typebox';
import type * as schemas from '../../api/schemas/project.ts';
import { table } from '../answers.ts';
import { projectRoute, type ServerClient } from '../server-client.ts';

/** False is for a flag that starts with `--no-`. */
export interface SettingFlags {
  readonly defaultBranch?: string | false;
  readonly retentionDays?: number | false;
  readonly forbidSelfApproval?: boolean;
}

export type Project = Static<typeof schemas.Project>;

const NEWEST_SNAPSHOTS = 50;

function settingsOf({ defaultBranch, retentionDays, forbidSelfApproval }: SettingFlags): object {
  return {
    defaultBranch: defaultBranch === false ? null : defaultBranch,
    retentionDays: retentionDays === false ? null : retentionDays,
    forbidSelfApproval,
  };
}

export async function create(client: ServerClient, name: string, flags: SettingFlags): Promise<string> {
  await client.post('/projects', { body: { name, ...settingsOf(flags) } });
  return `Created ${client.url}/projects/${name}`;
}

export async function list(client: ServerClient): Promise<string> {
  const projects = await client.list<Project>('/projects');
  return table([['NAME', 'REPOSITORY'], ...projects.map(({ name, repository }) => [name, repository?.cloneUrl ?? ''])]);
}

export async function show(client: ServerClient, name: string): Promise<string> {
  return described(await client.get(await projectRoute(client, name)));
}

export async function edit(client: ServerClient, name: string, flags: SettingFlags): Promise<string> {
  return described(await client.patch(await projectRoute(client, name), { body: settingsOf(flags) }));
}

function described({ name, defaultBranch, retentionDays, forbidSelfApproval, repository }: Project): string {
  return table([
    ['Project', name],
    ['Default branch', defaultBranch ?? 'main or master'],
    ['History', retentionDays ? `kept for ${retentionDays} days` : 'kept for ever'],
    ["Approving one's own change", forbidSelfApproval ? 'forbidden' : 'allowed'],
    ['Repository', repository?.cloneUrl ?? 'none'],
    ...(repository
      ? [
          ['Forge', `${repository.forge}, ${repository.slug} at ${repository.apiUrl}`],
          ['Access', repository.app ? `the GitHub App ${repository.app.id}` : 'a token'],
          ['Folder', repository.folder ?? 'the whole repository'],
          ['Status', repository.statusName ?? 'crosscheck'],
        ]
      : []),
  ]);
}

export async function remove(client: ServerClient, name: string, confirmed: string | undefined): Promise<string> {
  if (confirmed !== name) {
    throw new Error(
      `this deletes every check, approval, snapshot and token of ${name} for good. To do that, add --confirm ${name}`,
    );
  }
  await client.delete(`${await projectRoute(client, name)}?confirm=${encodeURIComponent(name)}`);
  return `Deleted ${name}.`;
}

export async function snapshots(client: ServerClient, name: string): Promise<string> {
  const route = `${await projectRoute(client, name)}/snapshots?limit=${NEWEST_SNAPSHOTS}`;
  const { items } = await client.get<{ items: Static<typeof schemas.Snapshot>[] }>(route);
  return table([
    ['CLUSTER', 'TAKEN', 'OBJECTS', 'SENT BY'],
    ...items.map(({ cluster, takenAt, objects, sender }) => [cluster || '-', takenAt, String(objects), sender ?? '-']),
  ]);
}
