import type { History } from './history.ts';

// biome-ignore format: one row for each change
export const goTemplating = {
  releases: ['v0.2.2', 'v0.3.0', 'v0.4.1', 'v0.5.0', 'v0.6.0', 'v0.7.0', 'v0.8.0', 'v0.9.2', 'v0.10.1', 'v0.11.9', 'v0.12.2'],
  changes: {
    firstHelpers: { since: 'v0.3.0', what: 'toYaml, fromYaml, getResourceCondition and setResourceNameAnnotation', names: ['toYaml', 'fromYaml', 'getResourceCondition', 'setResourceNameAnnotation'] },
    include: { since: 'v0.4.0', what: 'include and delims', names: ['include'], fields: ['GoTemplate.delims'] },
    hiddenFolders: { since: 'v0.4.1', what: 'the skipping of hidden folders of templates', unfollowed: 'any' },
    strictInput: { since: 'v0.5.0', what: 'the refusal of unknown input fields' },
    getters: { since: 'v0.5.0', what: 'getCompositeResource and getComposedResource', names: ['getCompositeResource', 'getComposedResource'] },
    noEnv: { since: 'v0.5.0', what: 'the removal of env and expandenv', unfollowed: 'affected' },
    extraResources: { since: 'v0.6.0', what: 'the kind ExtraResources, and sha512sum', names: ['ExtraResources', 'sha512sum'] },
    context: { since: 'v0.7.0', what: 'the kind Context', names: ['Context'] },
    ownKind: { since: 'v0.8.0', what: "composed resources of the XR's own kind" },
    claimConditions: { since: 'v0.9.0', what: 'the kind ClaimConditions', names: ['ClaimConditions'] },
    credentials: { since: 'v0.9.0', what: '.credentials' },
    dottedKey: { since: 'v0.9.0', what: 'getComposedResource for a key with a dot' },
    elseWith: { since: 'v0.9.0', what: '"else with"', unfollowed: 'affected' },
    environmentSource: { since: 'v0.11.0', what: 'source: Environment', fields: ['GoTemplate.environment'] },
    moreGetters: { since: 'v0.11.0', what: 'getExtraResources and getCredentialData', names: ['getExtraResources', 'getCredentialData'] },
    bareCondition: { since: 'v0.11.0', what: 'getResourceCondition for a resource by itself, as getComposedResource gives it' },
    rangeOverInteger: { since: 'v0.11.1', what: '"range" over an integer' },
    options: { since: 'v0.12.0', what: 'options and inline.templates', fields: ['GoTemplate.options', 'TemplateSourceInline.templates'] },
    defaultSource: { since: 'v0.12.0', what: 'a default source' },
    compositeReady: { since: 'v0.12.0', what: 'the ready annotation on the XR itself' },
    namespaces: { since: 'v0.12.0', what: 'the namespace of an ExtraResources requirement' },
    requiredResources: { since: 'v0.12.0', what: '.requiredResources and .requiredSchemas' },
    resourcesInContext: { since: 'v0.12.0', what: 'extra resources in the context', names: ['getExtraResourcesFromContext'] },
    ttl: { since: '>v0.12.2', what: 'ttl', fields: ['GoTemplate.ttl'] },
    connectionDetails: { since: '>v0.12.2', what: 'getComposedConnectionDetails', names: ['getComposedConnectionDetails'] },
    defaultOptions: { since: '>v0.12.2', what: 'default options' },
  },
} as const satisfies History;
