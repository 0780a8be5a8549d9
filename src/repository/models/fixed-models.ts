/** Where the models of CRDs find the schema of `metadata`. */
export const META_PACKAGE = 'k8s/apimachinery/pkg/apis/meta/v1';
export const IMPORT_META = `import ${META_PACKAGE.replaceAll('/', '.')}`;

export const META_MODELS = `
schema ObjectMeta:
    annotations?: {str:str}
    clusterName?: str
    creationTimestamp?: str
    deletionGracePeriodSeconds?: int
    deletionTimestamp?: str
    finalizers?: [str]
    generateName?: str
    generation?: int
    labels?: {str:str}
    managedFields?: any
    name?: str
    namespace?: str
    ownerReferences?: [OwnerReference]
    resourceVersion?: str
    selfLink?: str
    uid?: str

schema OwnerReference:
    apiVersion: str
    blockOwnerDeletion?: bool
    controller?: bool
    kind: str
    name: str
    uid: str
`;
