import { type Static, Type } from 'typebox';
import { ensureRetention } from '../../store/retention.ts';
import type { Store } from '../../store/store.ts';
import { holdUploads, PURPOSES, type Sender, saveUploads } from '../../store/uploads.ts';
import type { Caller } from '../auth.ts';
import { MAX_UPLOADS } from '../limits.ts';
import { requireProject } from '../project-views.ts';
import { described, exactly, oneOf, problems } from '../schemas/common.ts';
import type { ApiServices, Scope } from '../scope.ts';
import { Digest } from '../uploaded-texts.ts';

const tags = ['Uploads'];
const route = '/projects/:name/uploads/:purpose';
const ROLE_FOR = { files: 'submit', snapshot: 'snapshot' } as const;
const config = { role: Object.values(ROLE_FOR) };
const Params = Type.Object({
  name: Type.String(),
  purpose: described('What will refer to the texts: a check, or a snapshot.', oneOf(...PURPOSES)),
});

export function uploadRoutes(scope: Scope, services: ApiServices): void {
  for (const add of [findMissing, create]) add(scope, services);
}

function findMissing(scope: Scope, { store }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'findMissingUploads',
    summary: 'Ask which texts this token still has to upload',
    description: 'The others are kept for at least an hour. What other tokens have sent counts as missing.',
    params: Params,
    body: exactly({ digests: Type.Array(Digest, { maxItems: MAX_UPLOADS }) }),
    response: { 200: Type.Object({ missing: Type.Array(Digest) }, { description: 'What to upload.' }), ...problems },
  };
  scope.post(`${route}/missing`, { schema, config }, async ({ params, body: { digests }, caller }) => {
    const sender = await senderOf(store, caller, params);
    const held = await holdUploads(store, sender, digests);
    return { missing: [...new Set(digests)].filter((digest) => !held.has(digest)) };
  });
}

function create(scope: Scope, { store, queue }: ApiServices): void {
  const schema = {
    tags,
    operationId: 'createUploads',
    summary: 'Upload texts, to refer to them by their digests',
    description: 'An upload expires within a week of when it was last sent, asked about or referred to.',
    params: Params,
    body: exactly({ texts: Type.Array(Type.String(), { maxItems: MAX_UPLOADS }) }),
    response: { 200: Type.Object({ digests: Type.Array(Digest) }, { description: 'One for each text.' }), ...problems },
  };
  scope.post(route, { schema, config }, async ({ params, body, caller }) => {
    const sender = await senderOf(store, caller, params);
    const digests = await saveUploads(store, sender, body.texts);
    queue.offer(await ensureRetention(store, sender.projectId));
    return { digests };
  });
}

async function senderOf(store: Store, caller: Caller, { name, purpose }: Static<typeof Params>): Promise<Sender> {
  const project = await requireProject(store, { ...caller, needs: [ROLE_FOR[purpose]] }, name);
  return { projectId: project.id, callerId: caller.id, purpose };
}
