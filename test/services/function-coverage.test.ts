import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { workspace } from '../support/cli.ts';
import { composition, xr, xrd } from '../support/manifests.ts';
import { scratchFolder } from '../support/service.ts';
import { go, inFolder, projectWith, python, typescript } from './functions.ts';

const cache = scratchFolder();
afterAll(() => rmSync(cache, { recursive: true, force: true }));

const properties = { size: { type: 'integer', default: 1, minimum: 1, maximum: 3 }, plan: { type: 'string' } };

/** Checks the replacing of a text in a function's files. */
async function check(code, [from, to], more = {}) {
  const space = workspace({
    ...projectWith(code),
    'apis/xrd.yaml': xrd({ spec: { properties } }),
    'examples/xr.yaml': xr({ size: 1 }),
    ...more,
  });
  space.commit();
  const edited = Object.entries(code).map(([file, text]) => [file, text.replaceAll(from, to)]);
  expect(Object.fromEntries(edited)).not.toEqual(code);
  space.write(inFolder('functions/db', Object.fromEntries(edited)));
  const run = async () => {
    const args = ['check', '--format', 'json', '--base', 'HEAD', '--run-functions'];
    const { verdict, cases, groups } = JSON.parse((await space.run(args, { CROSSCHECK_CACHE_DIR: cache })).stdout);
    const summary = groups.map((group) => group.summary).join('\n');
    return { verdict, summary, found: cases.filter(({ generated }) => generated).map((one) => one.xr.spec) };
  };
  return { ...(await run()), run };
}

const held = (text) => ({ verdict: 'needs-approval', summary: expect.stringContaining(text) });

// Each has a branch that no XR can take, one behind a text, an operand, and code that all XRs run.
const inPython = python(
  'db',
  `spec = req.observed.composite.resource["spec"]
if len(req.observed.resources) > 40:
    values["note"] = "never"
values["name"] = "é" if len(req.observed.resources) < 40 else "rarely"
if "plan" in spec and spec["plan"] == "gold":
    values["class"] = "shiny"
values["twice"] = 2 * values["size"]`,
);
const inTypeScript = typescript(
  'db',
  '1',
  `const spec = request.observed?.composite?.resource?.spec, count = Object.keys(request.observed?.resources ?? {}).length;
  if (count > 40) {
    values.note = "never";
  }
  values.name = count < 40 ? "é" : "rarely";
  switch (spec.plan) {
    case "gold":
      values.class = "shiny";
  }
  values.twice = 2 * spec.size;`,
);
const inGo = go(
  'db',
  `if len(request) > 4000000 {
		key = "never"
	}
	if name := "é"; len(request) > 4000000 { key = name + "rarely" }
	if has(request, "gold") {
		key = "shiny"
	}
	key = key[:2*len(key)/2]`,
);

describe.each([
  ['Python', inPython, 'function/fn.py', 8],
  ['TypeScript', inTypeScript, 'src/main.ts', 8],
  ['Go', inGo, 'fn.go', 5],
])('an edit to a function in %s', { timeout: 600_000 }, (_, code, file, line) => {
  it('is held where no XR reaches it, from cached replies too', async () => {
    const { run, ...first } = await check(code, ['"never"', '"not ever"']);
    expect(first).toMatchObject(held(`No XR reaches the changed line ${line} of functions/db/${file}`));
    expect(await run()).toEqual(first);
  });

  it('is held in a part of a line that has run', async () =>
    expect(await check(code, ['"rarely"', '"seldom"'])).toMatchObject(
      held(`line ${line + (code === inPython ? 1 : 2)} of`),
    ));

  it('is reached with a text that its condition names', async () => {
    const { found, summary } = await check(code, ['"shiny"', '"dull"']);
    expect(JSON.stringify(found)).toContain('gold');
    expect(summary).not.toContain('No XR');
  });

  it('passes if it is reached and changes nothing', async () =>
    expect(await check(code, [/2 ?\* ?/g, '(1 + 1) * '])).toMatchObject({ verdict: 'passed' }));
});

describe('a function that a command starts', () => {
  const settings = {
    'crosscheck.yaml': { functions: [{ package: 'shop_db', command: ['python', '-m', 'function.main'] }] },
  };

  it.each([
    [
      'is held if its change shows no effect',
      ['"never"', '"not ever"'],
      held('No XR shows any effect of the change to functions/db/function/fn.py'),
    ],
    ['passes if only a generated XR shows one', ['"shiny"', '"dull"'], { verdict: 'passed' }],
    ['passes if only a comment changes', ['"never"', "'never'  # so far"], { verdict: 'passed' }],
  ])('%s', async (_, edit, expected) => expect(await check(inPython, edit, settings)).toMatchObject(expected));
});

describe.each([
  ['that is traced itself', {}],
  ['that a command starts', { functions: [{ package: 'shop_db', command: ['python', '-m', 'function.main'] }] }],
])('a script in the input of a function %s', { timeout: 600_000 }, (_, settings) => {
  const host = python('db', 'scope = {}\nexec(req.input["script"], scope)\nscope["compose"](req, values)');
  const script = `import dataclasses

@dataclasses.dataclass
class Limits:
    count: int = 40

def compose(req, values):
    spec = req.observed.composite.resource["spec"]
    values["twice"] = 2 * spec["size"]
    if len(req.observed.resources) > Limits().count:
        values["note"] = "never"
    if "plan" in spec and spec["plan"] == "gold":
        values["class"] = "shiny"
`;
  const scripted = (text, step = 'db') => ({
    'apis/c.yaml': composition([
      {
        step,
        functionRef: { name: 'acme-shopdb' },
        input: { apiVersion: 'python.fn.crossplane.io/v1beta1', kind: 'Script', script: text },
      },
    ]),
  });
  async function checkScript(text, step?) {
    const space = workspace({
      ...projectWith(host),
      'apis/xrd.yaml': xrd({ spec: { properties } }),
      'crosscheck.yaml': settings,
      ...scripted(script),
    });
    space.commit();
    space.write(scripted(text, step));
    const args = ['check', '--format', 'json', '--base', 'HEAD', '--run-functions'];
    const { verdict, cases, groups } = JSON.parse((await space.run(args, { CROSSCHECK_CACHE_DIR: cache })).stdout);
    const lines = readFileSync(path.join(space.dir, 'apis/c.yaml'), 'utf8').split('\n');
    const lineOf = (code) => lines.findIndex((line) => line.includes(code)) + 1;
    return { verdict, summary: groups.map((group) => group.summary).join('\n'), cases, lineOf };
  }

  it('is held for an edit that no XR reaches, though another has an effect', async () => {
    const report = await checkScript(script.replace('2 *', '3 *').replace('"never"', '"not ever"'));
    expect(report).toMatchObject(held(`No XR reaches the changed line ${report.lineOf('not ever')} of apis/c.yaml`));
  });

  it('passes if it is reached and changes nothing, in a step with a new name', async () =>
    expect(await checkScript(script.replaceAll('spec ', 'given ').replaceAll('spec[', 'given['), 'main')).toMatchObject(
      {
        verdict: 'passed',
      },
    ));

  it('fails at the line of an exception', async () => {
    const { cases, lineOf } = await checkScript(script.replace('2 *', 'missing *'));
    expect(cases[0].diagnostics[0]).toMatchObject({ file: 'apis/c.yaml', line: lineOf('missing') });
  });
});
