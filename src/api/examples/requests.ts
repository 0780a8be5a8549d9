import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Json } from '../../manifests/json.ts';
import { digestOfText } from '../../support/digest.ts';

/** Stand-ins for the ids that the service gives, by the collection that they are from. */
export const EXAMPLE_IDS = {
  renders: '01a2d5eb-258b-7000-9d48-05f83f5e337d',
  comparisons: '01a2d5eb-61c0-7000-8c1e-7b20a4d9f312',
  checks: '01a2d5ec-0f47-7000-b3a9-c65e18d0472b',
  members: '01a2d5ea-e4b7-7000-9f03-52c8d17a6be4',
  tokens: '01a2d5ea-d912-7000-a57c-39e4f1b8602d',
};

/** By the parameter's name. Filters have none, and nor has `confirm`: a form that is filled in must narrow or delete nothing. */
export const EXAMPLE_PARAMETERS: Readonly<Record<string, string>> = {
  'path name': 'platform',
  'path case': 'XBucket/invoices',
  'path purpose': 'files',
  'header prefer': 'wait=30',
};

/** The JSON bodies of each operation, by a title. Text is a YAML stream. They tell one story, about `examples/bucket`. */
export function exampleBodies(): Readonly<Record<string, Readonly<Record<string, Json>>>> {
  const read = (file: string): string =>
    readFileSync(createRequire(import.meta.url).resolve(`#examples/bucket/${file}`), 'utf8');
  const [xr, composition] = [read('xr.yaml'), read('composition.yaml')];
  const files = { 'xr.yaml': xr, 'composition.yaml': composition };
  const address = { 'Behind a proxy': { serviceUrl: 'https://crosscheck.example.org' } };
  return {
    createProject: { 'A name is enough': { name: 'platform' } },
    updateProject: {
      'Keep a year of history': { retentionDays: 365 },
      'Connect a repository': {
        repository: { cloneUrl: 'https://github.com/acme/compositions', token: 'THE_ACCESS_TOKEN' },
      },
    },
    testConnection: address,
    registerWebhook: address,
    createToken: { 'For a CI job': { name: 'ci', role: 'submit' } },
    saveMember: { 'A group that approves': { who: 'group:platform', role: 'approve' } },
    createRender: { 'Files by path': { files }, 'One stream': `${xr}---\n${composition}` },
    createComparison: { 'Two renders': { base: EXAMPLE_IDS.renders, head: EXAMPLE_IDS.renders } },
    createUploads: { 'One text': { texts: [xr] } },
    findMissingUploads: { 'The SHA-256 of a text': { digests: [digestOfText(xr)] } },
    createSnapshot: { 'Files by name': { files: { 'fleet.yaml': xr } }, 'An export': xr },
    createCheck: {
      'A pull request that deletes a resource': {
        files: { ...files, 'xr.yaml': xr.replace('versioned: true', 'versioned: false') },
        baseChanges: { 'xr.yaml': xr },
        commit: '9fceb02d0ae598e95dc970b74767f19372d61af8',
        branch: 'no-versioning',
        pullRequest: 42,
      },
    },
    compareChecks: { 'Against another check': { base: EXAMPLE_IDS.checks } },
    approveCheck: { 'Every group': { reason: 'Old versions are archived elsewhere' } },
    withdrawApprovals: { 'Every approval': { reason: 'The archive is not complete yet' } },
  };
}
