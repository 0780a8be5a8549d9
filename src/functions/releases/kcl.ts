import type { History } from './history.ts';

// biome-ignore format: one row for each change
export const kcl = {
  releases: ['v0.8.0', 'v0.9.4', 'v0.10.10', 'v0.11.6', 'v0.12.2'],
  changes: {
    earliest: { since: 'v0.8.0', what: "today's targets, parameters and annotations", unfollowed: 'affected' },
    settings: { since: 'v0.9.0', what: 'config, credentials and dependencies', fields: ['RunSpec.config', 'RunSpec.credentials', 'RunSpec.dependencies'] },
    keyForAllTargets: { since: 'v0.9.2', what: 'the name annotation for targets other than Default', unfollowed: 'affected' },
    uniqueKeys: { since: 'v0.9.2', what: 'the refusal of two resources with one name' },
    repeatedKeys: { since: 'v0.9.4', what: 'two resources with one name, of which the last wins' },
    extraResources: { since: 'v0.10.1', what: 'the kind ExtraResources', names: ['ExtraResources'] },
    defaultSource: { since: 'v0.10.10', what: 'a default source' },
    moreKinds: { since: 'v0.11.1', what: 'the kinds Conditions, Events and Context', names: ['Conditions', 'Events', 'Context'] },
    uniqueKeysAgain: { since: 'v0.11.3', what: 'the refusal of two resources with one name' },
    namespaces: { since: 'v0.11.6', what: 'matchNamespace' },
    readyForAllTargets: { since: 'v0.11.6', what: 'the ready annotation for targets other than Default' },
    nullDocuments: { since: 'v0.12.1', what: 'the skipping of null documents', unfollowed: 'affected' },
    requiredResources: { since: 'v0.12.2', what: 'the kind RequiredResources, and params.requiredResources', names: ['RequiredResources'] },
    currentKcl: { since: '>v0.12.2', what: 'KCL 0.12.4' },
    ...languages({
      'v0.9.0': '0.9.0-beta.1', 'v0.9.1': '0.9.1', 'v0.10.0': '0.10.0', 'v0.10.2': '0.10.3', 'v0.10.4': '0.10.6', 'v0.10.8': '0.10.7',
      'v0.10.9': '0.10.8', 'v0.11.0': '0.11.0', 'v0.11.2': '0.11.1', 'v0.11.5': '0.11.2', 'v0.12.0': '0.12.3',
    }),
  },
} as const satisfies History;

/** One evaluator stands for every version of the language. Each is given by the release that brought it. */
function languages(versions: Readonly<Record<string, string>>): History['changes'] {
  return Object.fromEntries(
    Object.entries(versions).map(([since, version]) => [version, { since, what: `KCL ${version}`, unfollowed: 'any' }]),
  );
}
