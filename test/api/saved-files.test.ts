import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { workspace } from '../support/cli.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { newProject } from '../support/projects.ts';
import { scratchFolder, startServer } from '../support/service.ts';
import { bucketComposition, bucketXr } from './suites/inputs.ts';

const team = 'Бухгалтерия 経理 💶';
const clean = { 'xr.yaml': bucketXr.replace('billing', team), 'composition.yaml': bucketComposition };
const folder = scratchFolder();
let service;
let expected;

const saved = (save) => Object.fromEntries(Object.entries(clean).map(([file, text]) => [file, save(text)]));

async function throughEveryDoor(files) {
  const { crosscheck } = workspace(files);
  const [printed, checked, render, check] = await Promise.all([
    crosscheck('render', 'xr.yaml', 'composition.yaml'),
    crosscheck('check', '--format=json'),
    service.api.render({ files }),
    service.project.check({ files }),
  ]);
  const stored = (await service.api.get(`/v1/checks/${check.id}/report`)).body;
  return {
    printed: parseAllDocuments(printed.stdout).map((document) => document.toJS()),
    rendered: render.result?.resources.bucket,
    checked: JSON.parse(checked.stdout).cases[0].changes,
    stored: stored.cases[0].changes,
  };
}

beforeAll(async () => {
  service = await startServer({ CROSSCHECK_DATA_DIR: withEmptyDatabase(folder) });
  service.project = await newProject(service);
});

afterAll(async () => {
  await service.stop();
  rmSync(folder, { recursive: true });
});

describe('manifests give one result through the command line and the API', () => {
  it('in other scripts', async () => {
    expected = await throughEveryDoor(clean);
    expect(expected.rendered.spec.forProvider.tags).toEqual({ team });
    expect(expected.printed).toContainEqual(expected.rendered);
    expect(expected.checked).toEqual(expected.stored);
  });

  it.each([
    ['with CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    [
      'with comments and empty documents',
      (text) => `# Überblick\n---\n---\n${text.replace(/^kind.*/m, '$& # 種類')}...\n`,
    ],
    ['with trailing spaces and no last newline', (text) => text.replaceAll('\n', '  \n').trimEnd()],
    ['as JSON with tabs', (text) => JSON.stringify(parse(text), null, '\t')],
  ])('%s', async (_, save) => {
    expect(await throughEveryDoor(saved(save))).toEqual(expected);
  });
});

describe('both name the cause', () => {
  it.each([
    ['a tab', (text) => text.replace('\n  name', '\n\tname'), /tab/],
    ['a Markdown fence', (text) => `\`\`\`yaml\n${text}\`\`\`\n`, /Markdown/],
    ['another encoding', (text) => Buffer.from(text.replace('billing', 'büro'), 'latin1'), /UTF-8/],
  ])('of a file with %s', async (_, save, cause) => {
    const { dir, crosscheck } = workspace(clean);
    writeFileSync(path.join(dir, 'xr.yaml'), save(bucketXr));
    expect((await crosscheck('render', 'xr.yaml', 'composition.yaml')).stderr).toMatch(cause);
    const { stdout, stderr } = await crosscheck('check');
    expect(stdout + stderr).toMatch(cause);
    expect((await service.api.post('/v1/renders', save(bucketXr), { prefer: 'wait=60' })).text).toMatch(cause);
  });
});
