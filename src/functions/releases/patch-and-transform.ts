import type { History } from './history.ts';

// biome-ignore format: one row for each change
export const patchAndTransform = {
  releases: ['v0.2.1', 'v0.3.0', 'v0.4.0', 'v0.5.0', 'v0.6.0', 'v0.7.0', 'v0.8.2', 'v0.9.3', 'v0.10.8'],
  changes: {
    patchesInOrder: { since: 'v0.3.0', what: 'patches that run in order, and that never drop an existing resource when they fail' },
    strictInput: { since: 'v0.4.0', what: 'the refusal of unknown input fields' },
    mergePolicy: { since: 'v0.4.0', what: 'policy.toFieldPath', fields: ['PatchPolicy.toFieldPath'] },
    nameInBase: { since: 'v0.4.0', what: 'a name or namespace in the base' },
    optionalEnvironment: { since: 'v0.4.0', what: 'optional environment patches' },
    morePolicies: { since: 'v0.5.0', what: 'the policies MergeObjects and ForceMergeObjects, and those that append arrays too' },
    wildcardMerge: { since: 'v0.5.0', what: 'policy.toFieldPath for a path with a wildcard', unfollowed: 'affected' },
    environmentTypes: { since: 'v0.6.0', what: 'ToEnvironmentFieldPath and FromEnvironmentFieldPath among environment.patches' },
    environmentOnly: { since: 'v0.6.0', what: 'an input without resources' },
    emptyEnvironment: { since: 'v0.6.0', what: 'patches to an environment that no earlier step has made' },
    joinAndReplace: { since: 'v0.7.0', what: 'the string transforms Join and Replace', fields: ['StringTransform.join', 'StringTransform.replace'] },
    combineMerge: { since: 'v0.8.0', what: 'policy.toFieldPath for a combine patch', unfollowed: 'affected' },
    unreadyWhileWaiting: { since: 'v0.8.0', what: 'an XR that is not Ready while a required patch holds a resource back' },
    connectionSecret: { since: 'v0.10.0', what: 'a Secret with the connection details of a v2 XR', fields: ['Resources.writeConnectionSecretToRef'] },
  },
} as const satisfies History;
