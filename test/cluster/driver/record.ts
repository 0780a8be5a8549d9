import { isDeepStrictEqual } from 'node:util';
import { warningsAbout } from './events.ts';
import { conditionOf, isMap, machineryOf, ownerOf } from './objects.ts';
import { poll } from './wait.ts';

/** What Crossplane itself writes to a nested XR. */
const BOOKKEEPING = /^spec\.(crossplane\.)?(resourceRefs|compositionRevisionRef)/;

/** An XR's living family at one moment, with the messages of those in it that are not Synced. */
export async function snapshot({ api, cast, tracker }, root, sinceVersion?) {
  const family = tracker.livingFamilyOf(root);
  const failures = {};
  for (const { object, key } of family.filter(({ object }) => cast.isXr(object))) {
    const synced = conditionOf(object, 'Synced');
    if (synced?.status !== 'False' || synced.reason === 'ReconcilePaused') continue;
    failures[key || '.'] = synced.message;
    if (!synced.message.startsWith('Unsynced resources')) continue;
    for (const [refused, message] of await refusalsOf(api, object, synced.message, sinceVersion))
      failures[key ? `${key}/${refused}` : refused] = message;
  }
  return { family, failures, known: new Set(tracker.familyOf(root).map(({ object }) => object.metadata.uid)) };
}

/** The condition names the first few resources that were not applied. Why is told by events, which may come late. */
async function refusalsOf(api, xr, message, sinceVersion) {
  const keys = message.replace(/^.*?: |,? and \d+ more$/g, '').split(/, (?:and )?| and /);
  const explained = async () => {
    const warnings = await warningsAbout(api, xr, sinceVersion);
    const reasons = keys.map((key) => [key, warnings.find((warning) => warning.includes(`"${key}"`))]);
    return reasons.every(([, reason]) => reason) && reasons;
  };
  return (await poll(explained, { everyMs: 1000 })) ?? [];
}

/** What happened to one XR between two snapshots, in the shape of `XrRecording`. */
export function recordXr({ tracker }, root, before, after, ending) {
  const everything = tracker.familyOf(root);
  const xr = after.family.findLast(({ key }) => key === '')?.object;
  const isRestless = ending === 'restless';
  const events = isRestless
    ? []
    : everything.filter(({ key }) => key).flatMap((member) => eventsOf(member, before, after));
  const keysOf = (action) =>
    [...new Set<string>(events.filter((event) => event.action === action).map(({ key }) => key))].sort();
  const updates = events.filter(({ action }) => action === 'update').map(({ key, paths }) => [key, paths]);
  const outcome = xr ? ending : everything.length > 0 ? 'deleted' : 'absent';
  return {
    outcome: outcome === 'settled' ? settledAs(xr, after.failures) : outcome,
    created: keysOf('create'),
    updated: Object.fromEntries(updates),
    deleted: keysOf('delete'),
    abandoned: keysOf('abandon'),
    failures: after.failures,
    failuresInBase: before.failures,
    connection: connectionOf(before, after),
  };
}

function settledAs(xr, failures) {
  if (Object.keys(failures).length > 0) return 'failed';
  return conditionOf(xr, 'Synced')?.reason === 'ReconcilePaused' ? 'paused' : 'synced';
}

function eventsOf({ object, key: lastKey }, before, after) {
  const { uid } = object.metadata;
  // An object that is being deleted may still be written to under a new key, if that has the same name.
  const key = before.family.find((member) => member.object.metadata.uid === uid)?.key ?? lastKey;
  const [old, current] = [before, after].map(({ family }) => memberOf(family, uid));
  if (!old && before.known.has(uid)) return [];
  const created = old ? [] : [{ action: 'create', key }];
  if (!current) return [...created, { action: 'delete', key }];
  if (!old) return created;
  if (isReferenced(old, before) && !isReferenced(current, after)) return [{ action: 'abandon', key }];
  const paths = changedPaths('', contentOf(old), contentOf(current)).filter((path) => !BOOKKEEPING.test(path));
  return paths.length > 0 ? [{ action: 'update', key, paths }] : [];
}

const memberOf = (family, uid) => family.find(({ object }) => object.metadata.uid === uid)?.object;

function isReferenced(resource, { family }) {
  const group = (apiVersion) => apiVersion.replace(/\/?v\w+$/, '');
  return machineryOf(memberOf(family, ownerOf(resource).uid) ?? {}).resourceRefs?.some(
    ({ apiVersion, kind, name }) =>
      kind === resource.kind && name === resource.metadata.name && group(apiVersion) === group(resource.apiVersion),
  );
}

function contentOf({ apiVersion, status, metadata: { labels, annotations }, ...content }) {
  return { ...content, metadata: { labels, annotations } };
}

/** A list counts as one field. */
export function changedPaths(path, before, after) {
  if (isDeepStrictEqual(before, after)) return [];
  const fields = [...new Set(Object.keys({ ...before, ...after }))].sort();
  if (![before, after].every((value) => value === undefined || isMap(value)) || fields.length === 0) return [path];
  const below = (field) => (field.includes('.') ? `${path}[${field}]` : path ? `${path}.${field}` : field);
  return fields.flatMap((field) => changedPaths(below(field), before?.[field], after?.[field]));
}

function connectionOf(before, after) {
  const [old, current] = [before, after].map(({ family }) => {
    const xr = family.findLast(({ key }) => key === '')?.object;
    const secret = family.find(({ object, key }) => key === undefined && ownerOf(object).uid === xr?.metadata.uid);
    return secret?.object.data ?? {};
  });
  const keys = Object.keys(current).sort();
  return { keys, written: keys.filter((key) => current[key] !== old[key]) };
}
