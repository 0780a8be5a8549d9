import type { History } from './history.ts';

// biome-ignore format: one row for each change
export const autoReady = {
  releases: ['v0.2.1', 'v0.3.0', 'v0.4.2', 'v0.5.2', 'v0.6.7', 'v0.7.0'],
  changes: {
    healthChecks: { since: 'v0.6.0', what: "readiness for Kubernetes' own kinds, such as Deployment and ConfigMap" },
    input: { since: 'v0.7.0', what: 'an input, with ttl and health checks in CEL' },
  },
} as const satisfies History;

export const celFilter = { releases: ['v0.1.1', 'v0.2.0'], changes: {} } as const satisfies History;

// biome-ignore format: one row for each change
export const cidr = {
  releases: ['v0.4.0', 'v0.5.0', 'v0.6.0', 'v0.7.0'],
  changes: {
    earliest: { since: 'v0.4.0', what: "today's input", unfollowed: 'affected' },
    multiPrefix: { since: 'v0.5.0', what: 'cidrFuncField and multiPrefix', fields: ['Parameters.cidrFuncField', 'Parameters.multiPrefix', 'Parameters.multiPrefixField'] },
    qualifiedPrefix: { since: 'v0.5.0', what: 'a prefixField in the desired state or the context', unfollowed: 'affected' },
  },
} as const satisfies History;

// biome-ignore format: one row for each change
export const environmentConfigs = {
  releases: ['v0.0.7', 'v0.1.0', 'v0.2.0', 'v0.3.0', 'v0.4.0', 'v0.5.0', 'v0.6.0', 'v0.7.1'],
  changes: {
    earliest: { since: 'v0.0.7', what: "today's policy for a missing config", unfollowed: 'any' },
    betaConfigs: { since: 'v0.3.0', what: 'EnvironmentConfigs in v1beta1, the only version that Crossplane 2 serves' },
    emptySelector: { since: 'v0.5.0', what: 'selectors whose optional labels are all missing' },
    toFieldPath: { since: 'v0.7.0', what: 'toFieldPath', fields: ['EnvironmentSource.toFieldPath'] },
    needsCrossplane2: { since: 'v0.7.0', what: 'a way of asking for resources that only Crossplane 2 answers' },
  },
} as const satisfies History;

// biome-ignore format: one row for each change
export const extraResources = {
  releases: ['v0.0.3', 'v0.1.0', 'v0.2.0', 'v0.3.0'],
  changes: {
    earliest: { since: 'v0.0.3', what: "today's policy for a missing resource", unfollowed: 'any' },
    namespaces: { since: 'v0.2.0', what: 'namespace', fields: ['ResourceSource.namespace'] },
    needsCrossplane2: { since: 'v0.3.0', what: 'a way of asking for resources that only Crossplane 2 answers' },
    contextKey: { since: '>v0.3.0', what: 'context.key', fields: ['InputSpec.context'] },
  },
} as const satisfies History;

// biome-ignore format: one row for each change
export const sequencer = {
  releases: ['v0.1.2', 'v0.2.3', 'v0.3.0', 'v0.4.0', 'v0.5.0', 'v0.6.0'],
  changes: {
    patterns: { since: 'v0.2.3', what: 'regular expressions as they work today', unfollowed: 'affected' },
    strictInput: { since: 'v0.4.0', what: 'the refusal of unknown input fields' },
    deletion: { since: 'v0.4.0', what: 'deletion sequencing and resetCompositeReadiness', fields: ['Input.enableDeletionSequencing', 'Input.replayDeletion', 'Input.usageVersion', 'Input.resetCompositeReadiness'] },
    usagesOfPatterns: { since: 'v0.6.0', what: 'the right Usages for a regular expression', unfollowed: 'affected' },
    conditions: { since: 'v0.6.0', what: 'cacheTTL, condition and deleteOnly', fields: ['Input.cacheTTL', 'SequencingRule.condition', 'SequencingRule.deleteOnly'] },
    createOnly: { since: '>v0.6.0', what: 'createOnly', fields: ['SequencingRule.createOnly'] },
  },
} as const satisfies History;

// biome-ignore format: one row for each change
export const statusTransformer = {
  releases: ['v0.1.0', 'v0.2.0', 'v0.3.0', 'v0.4.1', 'v0.5.1'],
  changes: {
    composite: { since: 'v0.4.0', what: 'includeCompositeAsResource', fields: ['Matcher.includeCompositeAsResource'] },
    extraResources: { since: 'v0.5.0', what: 'includeExtraResources', fields: ['Matcher.includeExtraResources'] },
  },
} as const satisfies History;
