/** Of the function's own kinds. It stands apart so that diagnostics can know it without loading KCL. */
export const META_API_VERSION = 'meta.krm.kcl.dev/v1alpha1';
