import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';

const textOf = (file) => readFileSync(file, 'utf8');
const settings = [
  ...new Set(
    ['settings', 'environment'].flatMap((name) => textOf(`src/cli/${name}.ts`).match(/(?<=')[A-Z][A-Z_\d]{3,}(?=')/g)),
  ),
];
const missingFrom = (names) => settings.filter((name) => !names.includes(name));

it('the search for settings finds those of both files', () => {
  expect(settings).toEqual(expect.arrayContaining(['HOST', 'CROSSCHECK_ENCRYPTION_KEY', 'CROSSCHECK_RENDER_SECONDS']));
});

it.each(['api', 'worker'])('docker-compose.yml passes on every setting to %s', (service) => {
  const { environment } = parse(textOf('docker-compose.yml'), { merge: true }).services[service];
  expect(missingFrom(Object.keys(environment))).toEqual([]);
  const ownedByFile = ['HOST', 'PORT', 'DATABASE_URL', 'REDIS_URL', 'CROSSCHECK_DATA_DIR', 'DOCKER_CONFIG'];
  for (const name of settings.filter((setting) => !ownedByFile.includes(setting)))
    expect(environment[name]).toBe(`\${${name}:-}`);
});

it('the chart has every setting', () => {
  const values = parse(textOf('charts/crosscheck/values.yaml'));
  const ownedByChart = ['HOST', 'PORT', 'CROSSCHECK_METRICS_PORT', 'CROSSCHECK_DATA_DIR'];
  expect(missingFrom([...Object.keys(values.settings), ...Object.keys(values.secrets), ...ownedByChart])).toEqual([]);
  expect(Object.keys(values.settings).filter((name) => /_(SECRET|TOKEN|KEY|PASSWORD)$/.test(name))).toEqual([]);
});
