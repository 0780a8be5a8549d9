/** Writes, for one cloud, which kinds take `metadata.name` for their external name. It needs only the upjet provider's source. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../src/support/group-by.ts';
import { CLOUDS } from './offline.ts';
import { kindsIn } from './upjet.ts';

const [name, checkout] = process.argv.slice(2);
const cloud = CLOUDS.find((each) => each === name);
if (!cloud || !checkout) {
  console.error(`Usage: ${CLOUDS.join('|')} UPJET_CHECKOUT`);
  process.exit(2);
}

const controllers = path.join(checkout, 'internal/controller/namespaced');
const namedTypes = new Set(
  readdirSync(controllers, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('zz_controller.go'))
    .map((file) => readFileSync(path.join(controllers, file), 'utf8'))
    .filter((source) => source.includes('NewNameAsExternalName'))
    .map((source) => /Provider\.Resources\["(\w+)"\]/.exec(source)?.[1]),
);

const lines = [...groupBy(kindsIn(checkout), ({ group }) => group)].map(([group, kinds]) => {
  const naming = kinds.map(({ kind, terraformType, identifiers }) => [
    kind,
    namedTypes.has(terraformType) && identifiers,
  ]);
  return `${JSON.stringify(group)}:${JSON.stringify(Object.fromEntries(naming))}`;
});
writeFileSync(`src/providers/tables/names/${cloud}.json`, `{\n${lines.join(',\n')}\n}\n`);
