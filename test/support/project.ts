import { databaseCrd } from './check.ts';
import { composition, xr, xrd } from './manifests.ts';
import { downloadsOf, packageFiles } from './sources.ts';

export const PROVIDER = 'example.org/acme/provider-db:v1.0.0';
export const KCL_MOD = '[dependencies]\nmodels = { path = "./model" }\n';
export const IMPORTS = 'import models.org.example.db.v1 as db\nimport models.org.example.v1 as app\n';

export const sizeXrd = (size = { type: 'integer', default: 1 }, rest = {}) =>
  xrd({ spec: { properties: { size } }, status: { id: { type: 'string' } }, ...rest });

/** KCL that composes one Database through its model. */
export const typedDatabase = (forProvider = 'size = oxr.spec.size', more = '') =>
  `${IMPORTS}oxr = app.XApp {**option("params").oxr}
_db = db.Database {
    metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "db"}
    spec.forProvider = {${forProvider}}
}
items = [_db${more}]
`;

/** An `up` project with one KCL function, one XR and one provider. */
export const project = (code = typedDatabase()) => ({
  'upbound.yaml': {
    apiVersion: 'meta.dev.upbound.io/v2alpha1',
    kind: 'Project',
    spec: {
      repository: 'example.org/acme/shop',
      dependsOn: [{ provider: 'example.org/acme/provider-db', version: 'v1.0.0' }],
    },
  },
  'apis/xrd.yaml': sizeXrd(),
  'apis/c.yaml': composition([{ step: 'db', functionRef: { name: 'acme-shopdb' } }]),
  'examples/xr.yaml': xr(),
  'functions/db/kcl.mod': KCL_MOD,
  'functions/db/main.k': code,
});

export const providerCrd = (more = {}) =>
  databaseCrd(
    { size: { type: 'integer', maximum: 10 }, tier: { type: 'string', default: 'basic' }, ...more },
    { id: { type: 'string' } },
  );

export const withProvider = (crd = providerCrd()) => downloadsOf({ [PROVIDER]: packageFiles([crd]) });
