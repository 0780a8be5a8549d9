/** The pairs on which a check and the recording differ, by cause. */
export const KNOWN_TO_DISAGREE = [
  // Server-side apply refuses a field that a definition's schema lacks.
  'xrd-unknown-field',
  'step-unknown-field',
  // Crossplane 2 takes only a package with a registry, and a tag or digest.
  'function-without-registry',
  'function-without-tag',
  // No revision is on the channel.
  'channel-empty',
  // The base absorbs what is observed.
  'observed-stray',
  'observed-stray-legacy',
  'observed-stray-adopted',
  'observed-drifted',
  // An XR begins to write a connection Secret.
  'detail-secret-asked-for',
  // A kind of the wrong scope, or one that is not served, stops the reconcile before anything is applied.
  'cluster-kind-in-namespace',
  'activation-missing',
  // Functions see more of the XR in a cluster.
  'sees-finalizer',
  'sees-chosen-revision',
  'sees-update-policy',
  // A resource is rewritten on every reconcile.
  'random-password',
  'random-order-of-keys',
  'random-order-of-values',
  // In Resources mode, a patch that fails leaves the XR unsynced.
  'v1-patch-fails',
  'v1-patch-fails-beside-deletion',
  'v1-required-missing-in-new',
  'v1-required-missing-in-old',
  // A key changes its kind in one reconcile, and is deleted in the next.
  'seed-33',

  // The cluster cannot judge these: it has no provider to refuse the policies, and no past in which the resource was valid.
  'policies-without-observe',
  'refused-then-dropped',
];
