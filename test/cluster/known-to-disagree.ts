/** The pairs on which a check and the recording differ, by cause. */
export const KNOWN_TO_DISAGREE = [
  // Crossplane 2 takes only a package with a registry, and a tag or digest. A check says so if the settings name it.
  'function-without-registry',
  'function-without-tag',
  // A cluster may have an activation policy that the repository lacks, so this is a warning.
  'activation-missing',
  // Drift that the base would undo is not the change's doing.
  'observed-drifted',
  // The new reference to a connection Secret is shown, but not the keys that it gets.
  'detail-secret-asked-for',

  // The cluster cannot judge these: it has no provider to refuse the policies, and no past in which the resource was valid.
  'policies-without-observe',
  'refused-then-dropped',
];
