const LISTED = `
absent-observed-path already-controlled ambiguous-base ambiguous-input assertion-failed assumed-version
builtin-differs bundle-too-large case-failed case-unchecked cluster-scoped-resource composition-kept
condition-not-supported connection-detail-not-encoded connection-details-ignored connection-key-filtered
connection-key-missing content-unavailable could-not-run deleted-when-unready deletion-armed deletion-blocked
depends-on-secret does-not-settle dotted-key dropped-field duplicate-key empty-external-name empty-file
empty-usage-labels export-too-large fails-on-first-reconcile fatal-result folder-renamed function-crashed
function-crashes function-too-old function-version-changed function-warning garbled-format git-failed git-missing
git-too-old ignored-input immutable-field inline-secret internal-error invalid-annotation invalid-composition
invalid-config invalid-definition invalid-export invalid-field-path invalid-function-flag invalid-input invalid-name
invalid-observed-resource invalid-quantity invalid-ready-annotation invalid-repository invalid-resource
invalid-setting invalid-snapshot invalid-status invalid-step-condition invalid-template-output invalid-test
invalid-usage invalid-xr invalid-yaml kind-not-activated list-replaced-on-apply may-force-replacement
may-move-resource memory-limit metadata-lost misplaced-field missing-credential missing-input missing-mock
missing-schemas missing-source misspelt-kind mock-refused namespace-overridden never-created never-ready no-cases
no-composition no-isolator no-merge-base no-value no-xr not-a-folder not-a-repository not-an-operation-function
not-merged observed-ignored observed-without-key older-function operation-changes operation-fails output-limit
package-not-rendered patch-discards patch-source-missing read-beside-object ready-too-early reference-in-list
removed-field-stays rename-ignored required-resource-not-found requirements-unstable resource-shifted revision-kept
revision-unknown rival-copy shared-external-name shared-object stored-version-dropped test-not-run time-limit
unattached-resource undecided-rule undeclared-function undeclared-status unexercised-change unknown-base
unknown-definition-field unknown-field unknown-function unknown-resource-name unknown-revision
unknown-silenced-code unknown-xr-version
unmatched-selector unreadable-export unreadable-file unstable-key unstable-order unstable-value unsupported
unsupported-policies wrong-composition wrong-crossplane wrong-kind wrong-xrd xr-field-ignored
`;

/** The code of every diagnostic. A test holds this against the source and the docs. */
export const CODES: readonly string[] = LISTED.trim().split(/\s/);
