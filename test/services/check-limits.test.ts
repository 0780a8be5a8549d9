import { describe, expect, it } from 'vitest';
import { codesOf } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { composition, managed, templateStep, xr } from '../support/manifests.ts';
import { endlessLoops, filesRunning, memoryBombs } from '../support/runaways.ts';

const littleTime = { CROSSCHECK_RENDER_SECONDS: '4' };
const littleMemory = { CROSSCHECK_RENDER_MEGABYTES: '96', CROSSCHECK_RENDER_SECONDS: '100' };
const sound = [templateStep(managed('db'))];
const bystander = { 'other.yaml': [xr({}, {}, 'XOther'), composition(sound, { kind: 'XOther' })] };

async function check(env, head, base?) {
  const flags = base ? ['--base', workspace(base).dir] : [];
  const { stdout } = await workspace(head).run(['check', '--format=json', ...flags], env);
  return JSON.parse(stdout);
}

describe('the local check', () => {
  it.each([
    ...Object.entries(endlessLoops).map(([language, pipeline]) => [language, 'time-limit', pipeline, littleTime]),
    ...Object.entries(memoryBombs).map(([language, pipeline]) => [language, 'memory-limit', pipeline, littleMemory]),
  ])('stops a runaway %s at the %s, and checks the other cases', async (_, code, pipeline, env) => {
    const { verdict, cases } = await check(env, filesRunning(pipeline, bystander));
    expect([verdict, codesOf(cases[0]), cases[1].status]).toEqual(['failed', [code], 'added']);
  });

  const bomb = memoryBombs.template;
  const fleet = { 'more.yaml': ['a', 'b'].map((name) => xr({}, { name })) };

  it('fails a change that makes a case run away', async () => {
    const { verdict, cases } = await check(littleMemory, filesRunning(bomb, fleet), filesRunning(sound, fleet));
    expect(verdict).toBe('failed');
    expect(cases.map(({ diagnostics }) => diagnostics[0].message.startsWith('Not run'))).toEqual([false, false, true]);
  });

  it('gives a sound case its own result, after others of its Composition have run away', async () => {
    const [step] = bomb;
    const guarded = [templateStep('{{ if ne $xr.metadata.name "shop" }}', step.input.inline.template, '{{ end }}')];
    const { cases } = await check(littleMemory, filesRunning(guarded, fleet));
    expect(cases.map(({ status }) => status)).toEqual(['failed', 'failed', 'added']);
  });

  it('does not hold a runaway that the base has too against a change elsewhere', async () => {
    const base = filesRunning(bomb, fleet);
    const { verdict, cases } = await check(littleMemory, { ...base, ...bystander }, base);
    expect(verdict).toBe('passed');
    expect(cases.slice(0, 3)).toMatchObject(Array.from({ length: 3 }, () => ({ status: 'failed', preexisting: true })));
  });

  it.each([
    ['mends it', sound, 'changed'],
    ['edits it in vain', [...bomb, { ...sound[0], step: 'more' }], 'failed'],
  ])('cannot tell the effect of a change that %s, and asks for approval', async (_, pipeline, status) => {
    expect(await check(littleMemory, filesRunning(pipeline), filesRunning(bomb))).toMatchObject({
      verdict: 'needs-approval',
      cases: [{ status }],
      groups: expect.arrayContaining([expect.objectContaining({ reason: 'unknown-effect' })]),
    });
  });
});
