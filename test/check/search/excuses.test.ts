import { describe, expect, it } from 'vitest';
import { kclStep } from '../../diagnostics/support.ts';
import { autoReady, composition, environmentStep, managed, templateStep, xr } from '../../support/manifests.ts';
import { checkComposition, flag, heldIn, keyed, text, withDb } from './support.ts';

const inCluster = (...pieces) =>
  composition([
    environmentStep('cluster'),
    templateStep(
      '{{- $env := index .context "apiextensions.crossplane.io/environment" }}',
      '# {{ $env.region }}',
      ...pieces,
    ),
    autoReady,
  ]);
const output = (field) => `(dig "resources" "db" "resource" "status" "atProvider" "${field}" "" .observed)`;
const forHa = (code) => `{{ if $xr.spec.ha }}${code}{{ end }}`;
const summariesOf = ({ groups }) => groups.map(({ summary }) => summary);

describe('a failure beside made-up inputs', () => {
  it.each([
    ['a stand-in', inCluster(), inCluster(forHa('{{ fail $env.region }}')), 'spec.ha: true'],
    [
      'an output',
      withDb(),
      withDb(`{{ if eq ${output('state')} "up" }}# {{ $xr.spec.ha | upper }}{{ end }}`),
      'status.atProvider.state of "db" reported as "up"',
    ],
  ])('is held if it is not due to %s', async (_, before, after, fields) => {
    expect(heldIn(await checkComposition({ ha: flag }, before, after))).toEqual([`An XR with ${fields} would fail.`]);
  });

  it.each([
    ['a stand-in', inCluster(), inCluster(forHa('# {{ index (splitList "-" $env.region) 1 }}'))],
    ['an output', withDb(), withDb(`{{ with ${output('ref')} }}# {{ index (splitList "/" .) 1 }}{{ end }}`)],
    [
      'a field of a stand-in that only this XR reads',
      inCluster(),
      inCluster('{{ if eq $xr.metadata.name "x" }}# {{ range $env.nets }}{{ .id | upper }}{{ end }}{{ end }}'),
    ],
  ])('passes if it is due to %s', async (_, before, after) => {
    expect(heldIn(await checkComposition({ ha: flag }, before, after))).toEqual([]);
  });
});

it('holds a failure that other text only goes around', async () => {
  const faulty =
    '{{ with $xr.spec.team }}{{ if not (contains "/" .) }}\n# {{ $xr.spec.ha | upper }}\n{{ end }}{{ end }}';
  expect(heldIn(await checkComposition({ team: text }, withDb(), withDb(faulty)))).toEqual([
    'An XR with spec.team: "example" would fail.',
  ]);
});

it('holds a failure in a helper that other text only keeps from one caller', async () => {
  const calling = (argument) =>
    withDb(
      '{{ define "loud" }}{{ . | upper }}{{ end }}# {{ include "loud" "a" }}',
      `{{ with $xr.spec.team }}{{ if not (contains "/" .) }}\n${managed('replica')}\n# {{ include "loud" ${argument} }}\n{{ end }}{{ end }}`,
    );
  expect(heldIn(await checkComposition({ team: text }, calling('"b"'), calling('1')))).toEqual([
    'An XR with spec.team: "example" would fail.',
  ]);
});

it('holds an XR that could no longer be created', async () => {
  const reading = withDb(forHa('# {{ (index .observed.resources "db").resource.kind }}'));
  expect(heldIn(await checkComposition({ ha: flag }, withDb(), reading))).toEqual([
    'An XR with spec.ha: true would fail.',
  ]);
});

it.each([
  ['has no dash', '# {{ with $xr.spec.team }}{{ index (splitList "-" .) 1 }}{{ end }}', 'spec.team: "example"'],
  ['is empty', '# {{ first (splitList "" ($xr.spec.team | toString)) | upper }}', 'spec.team: ""'],
  [
    'makes a label too long',
    managed('x', {}, { metadata: { labels: { of: '{{ $xr.metadata.name }}-database-primary' } } }),
    'metadata.name: "examplex',
  ],
])('shows a failure on text that %s, and passes', async (_, code, fields) => {
  const report = await checkComposition({ team: text }, withDb(), withDb(code), { 'xr.yaml': xr({ team: 'a-b' }) });
  const shown = summariesOf(report).filter((summary) => summary.endsWith('would fail, but only on made-up text.'));
  expect([report.verdict, shown]).toEqual(['passed', [expect.stringContaining(fields)]]);
});

describe('a new key that an item of a list can make too', () => {
  const adding = (more, key = 'user') =>
    composition([
      kclStep(`_of = lambda kind, name { {apiVersion = "db.example.org/v1", kind = kind, metadata.name = name} }
items = [_of("User", ${key}) for user in option("params").oxr.spec.users or []] + [${more}]`),
    ]);
  const checkWith = (more) => checkComposition({ users: { type: 'array', items: text } }, adding(''), adding(more));

  it('is held for a resource like theirs', async () => {
    expect(heldIn(await checkWith('_of("User", "admin")'))).toEqual(['An XR with spec.users[0]: "admin" would fail.']);
  });

  it('is only shown for one that no item would be named after', async () => {
    const report = await checkWith('_of("Policy", "policy")');
    expect([report.verdict, summariesOf(report)]).toEqual([
      'passed',
      expect.arrayContaining(['An XR with spec.users[0]: "policy" would fail, but only on made-up text.']),
    ]);
  });

  it.each([
    ['Policy', 'user-policy', []],
    ['User', 'user-admin', ['An XR with spec.users[0]: "admin" would fail.']],
  ])('is held by its kind, and not by a shared word: %s "%s"', async (kind, key, held) => {
    const prefixed = (more) => adding(more, '"user-" + user');
    const users = { type: 'array', items: text };
    expect(heldIn(await checkComposition({ users }, prefixed(''), prefixed(`_of("${kind}", "${key}")`)))).toEqual(held);
  });
});

describe("a stand-in's second", () => {
  const looping = (list, condition) =>
    `{{- range $index, $item := ${list} }}{{ if ${condition} }}\n${keyed('net{{ $index }}', { id: '{{ $item.resource.data.id }}' })}\n{{- end }}{{ end }}`;
  const requiring = `---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements: { net: { apiVersion: v1, kind: ConfigMap, matchLabels: { role: net } } }`;

  it.each([
    [
      'match',
      (piece) => withDb(requiring, piece),
      'getExtraResources . "net"',
      '2 matches for the selector of ConfigMap by role',
    ],
    ['map in a list', inCluster, '$env.nets', '2 items in data.nets of the EnvironmentConfig'],
  ])('%s is missed', async (_, composed, list, fields) => {
    const report = await checkComposition({}, composed(looping(list, 'true')), composed(looping(list, 'not $index')));
    expect(heldIn(report)).toEqual([`An XR with ${fields} would lose Database "net1".`]);
  });

  it('item need not be there', async () => {
    const taking = (index) => inCluster(`# {{ index $env.peers ${index} }}`);
    expect(heldIn(await checkComposition({}, taking(0), taking(1)))).toEqual([
      'An XR with data.peers of the EnvironmentConfig set to ["example"] would fail.',
    ]);
  });
});

it('keeps a fingerprint when an example has another name and other text', async () => {
  const naming = (prefix) =>
    withDb(
      `{{- if and $xr.spec.ha $xr.spec.team }}\n${keyed(`${prefix}-{{ $xr.metadata.name }}-{{ $xr.spec.team }}`)}\n{{- end }}`,
    );
  const fingerprintsOf = async (properties, name, team) => {
    const example = { 'xr.yaml': xr({ team }, { name }) };
    const { groups } = await checkComposition(
      { ...properties, ha: flag, team: text },
      naming('a'),
      naming('b'),
      example,
    );
    return groups.filter(({ reason }) => reason === 'generated').map(({ fingerprint }) => fingerprint);
  };
  const [only] = await fingerprintsOf({}, 'shop', 'red');
  expect(await fingerprintsOf({ note: text }, 'mall', 'blue')).toEqual([only ?? 'none']);
});
