import { randomBytes } from 'node:crypto';
import type { Static } from 'typebox';
import { connectForge } from '../forges/connect.ts';
import { completeAddresses } from '../forges/set-up/addresses.ts';
import type { ProjectRepository } from '../store/projects.ts';
import { InputError } from '../support/errors.ts';
import { Problem } from './problems.ts';
import type { RepositorySettings } from './schemas/project.ts';

type Given = Static<typeof RepositorySettings>;

/** The settings to store for those of a request. Secrets that it leaves out are kept from `stored`. */
export function settledRepository(given: Given, stored?: ProjectRepository): ProjectRepository {
  if (given.folder?.split('/').includes('..')) throw new Problem(400, 'The repository\'s folder must not hold "..".');
  try {
    const placed = { ...given, app: undefined, ...completeAddresses(given) };
    const kept = stored && isAtSameHosts(placed, stored) ? stored : undefined;
    const repository = { ...placed, ...credentialsOf(given, kept), ...webhookSecretOf(given, kept) };
    connectForge(repository);
    return repository;
  } catch (error) {
    throw error instanceof InputError ? new Problem(400, error.message) : error;
  }
}

/** A stored secret must not be sent to a host that it was not given for. */
function isAtSameHosts(given: Pick<ProjectRepository, 'cloneUrl' | 'apiUrl'>, stored: ProjectRepository): boolean {
  return (['cloneUrl', 'apiUrl'] as const).every(
    (field) => URL.parse(given[field])?.origin === new URL(stored[field]).origin,
  );
}

function credentialsOf(given: Given, kept: ProjectRepository | undefined): Pick<ProjectRepository, 'token' | 'app'> {
  const { token, app } = given.token === undefined && given.app === undefined ? (kept ?? given) : given;
  if (token === undefined && app === undefined)
    throw new Problem(
      400,
      'The repository needs a token, or on GitHub an app. A stored one is kept only for the same host.',
    );
  if (app === undefined) return { token, app };
  const id = String(app.id);
  const privateKey = app.privateKey ?? (kept?.app?.id === id ? kept.app.privateKey : undefined);
  if (privateKey === undefined)
    throw new Problem(400, 'The app needs its privateKey. A stored one is kept only for the same App and host.');
  return { token, app: { id, privateKey } };
}

function webhookSecretOf(
  { webhookSecret }: Given,
  kept: ProjectRepository | undefined,
): Pick<ProjectRepository, 'webhookSecret' | 'isSecretGenerated'> {
  if (webhookSecret !== undefined) return { webhookSecret };
  if (kept) return { webhookSecret: kept.webhookSecret, isSecretGenerated: kept.isSecretGenerated };
  return { webhookSecret: randomBytes(32).toString('hex'), isSecretGenerated: true };
}
