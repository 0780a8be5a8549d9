import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { expectAccessible, expectCount, expectText, isFirefox } from '../support/browser.ts';
import { bundleOf, composition, managed, templateStep, xr } from '../support/manifests.ts';
import { exampleFiles } from '../support/platform-history.ts';
import { newProject } from '../support/projects.ts';
import { scratchFolder } from '../support/service.ts';
import { button, link, region, usePages } from './pages-service.ts';

const { service, visit } = usePages('embedded');
const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const editorOf = (page) => page.getByLabel(/^Text of/);
const tabsOf = (page) => page.getByRole('group', { name: 'Files' }).getByRole('button');
const outcomeOf = (page) => page.locator('.outcome');
const textOf = (manifest) => bundleOf({ manifest }).get('manifest');
const pasted = Object.values(exampleFiles('bucket')).join('---\n');

async function render(page, text?) {
  const before = page.url();
  if (text) {
    await editorOf(page).press('Control+a');
    await page.keyboard.insertText(text);
  }
  await editorOf(page).press('Control+Enter');
  await page.waitForURL((url) => url.href !== before);
}

/** Answers the next question, and gives its text. */
function answer(page, reply) {
  return page.waitForEvent('dialog').then(async (dialog) => {
    await (reply === false ? dialog.dismiss() : dialog.accept(reply === true ? undefined : reply));
    return dialog.message();
  });
}

async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (entries) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of entries) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
  );
  await editorOf(page).dispatchEvent('drop', { dataTransfer });
}

async function dropFolder(page, name, files) {
  const dropped = path.join(folder, name);
  mkdirSync(dropped, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(path.join(dropped, file), text);
  const { x, y } = await editorOf(page).locator('..').boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [dropped], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: x + 99, y: y + 99, data });
}

describe('Try it', () => {
  it('renders pasted text, and keeps text and result together on Back', async () => {
    const page = await visit('/try');
    await render(page, pasted.replace('invoices', 'first'));
    await expectText(region(page, 'Pipeline'), 'Adds 2 resources');
    await link(page, /^Conditions/).click();
    await expectAccessible(page);
    await render(page, '# second');
    await expectText(outcomeOf(page), 'No XR was rendered');
    await page.goBack();
    await expectText(outcomeOf(page), 'XBucket/first');
    await expectText(editorOf(page), 'apiVersion');
    expect(await editorOf(page).innerText()).not.toContain('# second');
    expect(await outcomeOf(page).innerText()).not.toContain('Edited');
  });

  it('loses no text without a question', async () => {
    const page = await visit('/try?example=bucket');
    await editorOf(page).press('Control+Home');
    await page.keyboard.type('# mine\n');
    await page.reload();
    await expectText(editorOf(page), '# mine');
    await link(page, 'Renders').click();
    await link(page.getByRole('banner'), 'Try it').click();
    await link(page, 'Return to it').click();

    const removal = answer(page, false);
    await button(page, 'Remove composition.yaml').click();
    expect(await removal).toContain('Remove composition.yaml');
    const replacement = answer(page, false);
    await dropFiles(page, { 'composition.yaml': 'theirs' });
    expect(await replacement).toBe('Replace the text of composition.yaml?');
    await dropFiles(page, { 'wide.yaml': Buffer.from('\ufeffkind: A', 'utf16le') });
    await expectText(page.getByRole('alert'), 'wide.yaml is not UTF-8');
    await expectText(editorOf(page), '# mine');

    await button(page, /^Sign out/).click();
    await page.reload();
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  it('offers every example, and is green for none of the five mistakes', async () => {
    const page = await visit('/try');
    const picker = page.getByLabel('Example', { exact: true });
    await picker.waitFor();
    const [, ...labels] = await picker.getByRole('option').allInnerTexts();
    expect(labels.filter((label) => label.startsWith('Mistake'))).toHaveLength(5);
    for (const label of labels) {
      await picker.selectOption({ label });
      await render(page);
      await region(page, 'Pipeline').getByRole('link').first().waitFor();
      expect(await outcomeOf(page).locator('.tone-good').isVisible(), label).toBe(!label.startsWith('Mistake'));
    }
    await expectAccessible(page);
  });

  // Only Chromium can be made to drop a folder.
  it.skipIf(isFirefox)('keeps the name of a folder of templates, and renames files', async () => {
    const page = await visit('/try');
    const step = templateStep('');
    step.input = { ...step.input, inline: undefined, source: 'FileSystem', fileSystem: { dirPath: '/templates' } };
    await editorOf(page).fill(textOf([xr({}), composition([step])]));
    await dropFolder(page, 'templates', { 'db.txt': managed('db'), id_rsa: 'private' });
    await expectText(page.getByRole('form'), 'Left out: templates/id_rsa.');
    await tabsOf(page).getByText('templates/db.txt').click();
    const question = answer(page, 'templates\\db.yaml');
    await button(page, 'Rename templates/db.txt').click();
    await question;
    await page.getByLabel('Text of templates/db.yaml').waitFor();
    await render(page);
    await expectText(region(page, 'Pipeline'), 'Adds 1 resource');
  });

  it.skipIf(isFirefox)('opens a dropped project in place of the example', async () => {
    const page = await visit('/try?example=database');
    cpSync('examples/mistakes/first-reconcile/broken', path.join(folder, 'project/apis'), { recursive: true });
    await dropFolder(page, 'project', {
      '.env': 'KEY=value',
      'notes.md': '',
      'tsconfig.json': '{\n// a: b\n"c": 1 /* d: e */ }',
    });
    await expectText(page.getByRole('form'), 'Left out: .env, notes.md.');
    expect(await tabsOf(page).allInnerTexts()).toEqual([
      'apis/composition.yaml',
      'apis/observed.yaml',
      'apis/xr.yaml',
      'tsconfig.json',
    ]);
    await render(page);
    await expectText(outcomeOf(page), 'Rendered with 1 error');
    await expectText(region(page, 'Diagnostics').locator('pre'), '{{- with dig');
  });
});

describe("a render's page", () => {
  it('leads from a mistake to its line, far down a long file', async () => {
    const files = { 'all.yaml': '# padding\n'.repeat(5000) + pasted.replace('| quote', '| qoute') };
    const { id } = await service.api.render({ files });
    for (const address of [`/renders/${id}`, `/try?render=${id}`]) {
      const page = await visit(address);
      await link(region(page, 'Diagnostics'), /^all.yaml:50\d\d/).click();
      await expectText(editorOf(page).locator('.cm-activeLine.line-error'), '| qoute');
      await expectAccessible(page);
    }
  });

  it('shows odd keys, masked connection details and the lines that did not run, and loads no editor for them', async () => {
    const details = 'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: CompositeConnectionDetails';
    const template = `${details}\ndata:\n  url: {{ "made-up-value" | b64enc }}\n{{- if false }}\n  never: {{ 1 }}\n{{- end }}`;
    const steps = [templateStep(managed('db', { 'hosts[0]': 'a' }), `---\n${template}`)];
    const { id } = await service.api.render({ files: { 'all.yaml': textOf([xr({}), composition(steps)]) } });
    const page = await visit(`/renders/${id}?resource=db`);
    await button(page, /hosts\[0\]/).click();
    await expectText(region(page, /^What set/).locator('[aria-current]'), 'hosts[0]');
    await link(page, /^Connection details/).click();
    await expectText(region(page, "The XR's connection details"), 'url: [secret]');
    await link(page, 'Lines run').click();
    await expectCount(link(region(page, 'Lines run'), /^line \d+$/), 1);
    await expectAccessible(page);
    const loaded = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .map(({ name }) => name)
          .join(),
      );
    expect(await loaded()).not.toContain('code-mirror');
    await link(region(page, 'Lines run'), /^line \d+$/).click();
    await expectText(editorOf(page).locator('.cm-activeLine.line-missed'), 'never');
    expect(await loaded()).toContain('code-mirror');
  });
});

it("a check's page quotes the changed lines that nothing reached", async () => {
  const baseFiles = exampleFiles('bucket');
  const unreached = '$1{{- if eq (sha256sum "a") "b" }}\n$1never: {{ 1 }}\n$1{{- end }}\n$&';
  const files = { ...baseFiles, 'composition.yaml': baseFiles['composition.yaml'].replace(/^( +)---\n/m, unreached) };
  const page = await visit(`/checks/${(await (await newProject(service)).check({ baseFiles, files })).id}`);
  await expectText(region(page, 'For approval'), 'No XR reaches the changed line');
  await expectText(region(page, 'Causes'), 'never: {{ 1 }}');
});
