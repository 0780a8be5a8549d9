/** Writes the tables of one cloud into src/providers/tables, from its Terraform provider and its upjet provider. */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { groupBy } from '../../src/support/group-by.ts';
import { CLOUDS, offline } from './offline.ts';
import { Plugin } from './plugin.ts';
import { probe } from './probe.ts';
import { Resource } from './resource.ts';
import { kindsIn } from './upjet.ts';

const [name, binary, checkout, upjetVersion, ...onlyGroups] = process.argv.slice(2);
const cloud = CLOUDS.find((each) => each === name);
if (!cloud || !binary || !checkout || !upjetVersion) {
  console.error(`Usage: ${CLOUDS.join('|')} TERRAFORM_PROVIDER UPJET_CHECKOUT UPJET_VERSION [GROUP...]`);
  process.exit(2);
}

const folder = `src/providers/tables/${cloud}`;
if (onlyGroups.length === 0) rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

const plugin = new Plugin(binary, await offline(cloud));
try {
  await plugin.start();
  for (const [group, kinds] of groupBy(kindsIn(checkout), (kind) => kind.group)) {
    if (onlyGroups.length > 0 && !onlyGroups.includes(group)) continue;
    const lines: string[] = [];
    for (const kind of kinds) {
      const schema = plugin.schemaOf(kind.terraformType);
      const facts = schema && (await probe(new Resource(plugin, kind.terraformType, schema), kind));
      if (facts) lines.push(`${JSON.stringify(kind.kind)}:${JSON.stringify(facts)}`);
      else console.error(`No plan for ${kind.kind}.${group}: ${schema ? plugin.lastError : 'The type is unknown.'}`);
    }
    if (lines.length > 0) writeFileSync(`${folder}/${group}.json`, `{\n${lines.join(',\n')}\n}\n`);
  }
} finally {
  plugin.stop();
}

const loaders = readdirSync(folder)
  .filter((file) => file.endsWith('.json'))
  .sort()
  .map((file) => `  ${path.basename(file, '.json')}: () => import('./${file}', { with: { type: 'json' } }),\n`);
writeFileSync(
  `${folder}/loaders.ts`,
  `// Written by "npm run provider-tables" from ${path.basename(await realpath(binary))} and provider-upjet-${cloud} ${upjetVersion}.
/** By the first part of an API group. */
export const loaders: Readonly<Record<string, () => Promise<{ default: object }>>> = {
${loaders.join('')}};
`,
);
