import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DOCUMENTED } from '../../src/providers/documented.ts';
import { factsOf } from '../../src/providers/kinds.ts';
import { namingOf } from '../../src/providers/naming.ts';
import { consequencesOf } from '../../src/providers/update.ts';

const judge = (facts, was, now) =>
  consequencesOf(facts, {
    before: { spec: { forProvider: was } },
    after: { spec: { forProvider: now } },
    siblings: () => [[], []],
  });

/** Every kind of a cloud, as a check loads it. */
async function kindsOf(cloud) {
  const kinds = [];
  for (const file of readdirSync(`src/providers/tables/${cloud}`).filter((name) => name.endsWith('.json'))) {
    const { default: table } = await import(`../../src/providers/tables/${cloud}/${file.slice(0, -5)}.json`);
    const group = file === `${cloud}.json` ? cloud : `${file.slice(0, -5)}.${cloud}`;
    for (const kind of Object.keys(table))
      kinds.push([`${kind}.${group}`, await factsOf({ apiVersion: `${group}.m.upbound.io/v1`, kind })]);
  }
  return kinds;
}

/** Parameters with a value in every field, and with each block as `wrap` writes it. */
const filled = (fields, value, wrap) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, facts]) => [
      name,
      facts.fields ? wrap(filled(facts.fields, value, wrap)) : value,
    ]),
  );

describe.each(['aws', 'gcp', 'azure'])('every kind of %s', (cloud) => {
  it('loads, sees no edit in a block that becomes an object, and sees each edit that always forces', async () => {
    for (const [name, facts] of await kindsOf(cloud)) {
      const [asList, asObject] = [(block) => [block], (block) => block].map((wrap) => filled(facts.fields, 'a', wrap));
      expect(judge(facts, asList, asObject), name).toEqual([]);

      const replacing = judge(
        facts,
        asObject,
        filled(facts.fields, 'b', (block) => block),
      ).filter(({ consequence }) => consequence === 'replaces');
      const always = Object.entries(facts.fields).filter(
        ([, field]) => field.forces === 'always' && !(field.fields ?? field.sensitive ?? field.condition),
      );
      expect(
        replacing.map(({ path }) => path[2]),
        name,
      ).toEqual(expect.arrayContaining(always.map(([field]) => field)));
    }
  }, 60_000);
});

it('documents only fields that force a replacement in the tables', async () => {
  for (const [group, kinds] of Object.entries(DOCUMENTED)) {
    for (const [kind, fields] of Object.entries(kinds)) {
      const facts = await factsOf({ apiVersion: `${group}.upbound.io/v1`, kind });
      for (const path of Object.keys(fields))
        expect(path.split('.').reduce((at, name) => at.fields[name], facts).forces, `${kind} ${path}`).toBe('always');
    }
  }
});

it.each([
  ['s3.aws.upbound.io', 'Bucket', ['region']],
  ['container.gcp.m.upbound.io', 'NodePool', ['cluster', 'location']],
  ['azure.m.upbound.io', 'ResourceGroup', []],
  ['ec2.aws.upbound.io', 'VPC', false],
  ['ec2.aws.upbound.io', 'Future', undefined],
  ['db.example.org', 'Bucket', undefined],
])('knows how %s names a %s', (group, kind, naming) => {
  expect(namingOf({ apiVersion: `${group}/v1`, kind })).toEqual(naming);
});
