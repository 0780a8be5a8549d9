import { describe, expect, it } from 'vitest';
import { kclStep } from '../../diagnostics/support.ts';
import { composition, managed } from '../../support/manifests.ts';
import { checkComposition, heldIn, keyed, text, withDb } from './support.ts';

const users = { type: 'array', items: text };
const perUser = (name) => withDb(`{{- range $xr.spec.users }}\n${keyed(`user-{{ ${name} }}`)}\n{{- end }}`);
const loses = (user) => [`An XR with spec.users[0]: "${user}" would lose Database "user-${user}".`];

describe('a change that rewrites only some text', () => {
  it.each([
    ['. | trimPrefix "aws-"', 'aws-example'],
    ['. | trimSuffix ".internal"', 'example.internal'],
    ['. | replace "_" "-"', 'example_example'],
    ['splitList "@" . | first', 'example@example'],
    ['regexReplaceAll "[^a-z0-9-]" . "-"', 'example.example'],
  ])('is found in a key made by %s', async (name, user) => {
    expect(heldIn(await checkComposition({ users }, perUser('.'), perUser(name)))).toEqual(loses(user));
  });

  it('is found in a KCL lambda', async () => {
    const naming = (name) =>
      composition([
        kclStep(`_key = lambda name {
    "user-" + ${name}
}
items = [{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = _key(user)} for user in option("params").oxr.spec.users or []]`),
      ]);
    const report = await checkComposition({ users }, naming('name'), naming('name.removeprefix("aws-")'));
    expect(heldIn(report)).toEqual(loses('aws-example'));
  });

  it("is found in the XR's name", async () => {
    const naming = (name) => withDb(keyed(`of-{{ $xr.metadata.name ${name} }}`));
    const report = await checkComposition({}, naming(''), naming('| trimSuffix "-prod"'));
    expect(heldIn(report)).toEqual([expect.stringMatching(/metadata.name: "\w+-prod" would lose/)]);
  });

  it('leaves the name alone if it rewrites another field', async () => {
    const service = `---
apiVersion: v1
kind: Service
metadata:
  name: {{ $xr.metadata.name }}
  namespace: default
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: service
    site: {{ $xr.spec.site | default "none" | replace "." "-" }}
spec: { ports: [{ port: 80 }] }`;
    expect((await checkComposition({ site: text }, withDb(), withDb(service))).verdict).toBe('passed');
  });

  it('passes in a field that can be updated', async () => {
    const hosting = (host) => withDb(managed('site', { host: `{{ $xr.spec.site | default \`none\` ${host} }}` }));
    const report = await checkComposition({ site: text }, hosting(''), hosting('| trimPrefix `www.`'));
    expect([report.verdict, report.groups.map(({ summary }) => summary)]).toEqual([
      'passed',
      [expect.stringContaining('spec.site: "www.example"')],
    ]);
  });
});
