import { expect, it } from 'vitest';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { KeptOutcomes } from '../../src/jobs/kept-outcomes.ts';
import { runCasesTask } from '../../src/tasks/checks/check-tasks.ts';
import { kclStep } from '../diagnostics/support.ts';
import { bundleOf, composition, xr } from '../support/manifests.ts';
import { newProject, platform, textsOf, withReplica } from '../support/projects.ts';
import { embeddedService } from '../support/service.ts';

const outcome = (key, json = '{"name":"é😀"}') => ({ json, stamp: { key, files: [], folders: [], digest: 'd' } });
const ofProject = { projectId: 'one', fromFork: false };

it("a project's outcomes are its own, and a fork's are not kept", () => {
  const kept = new KeptOutcomes();
  const fork = kept.memoryFor({ ...ofProject, fromFork: true });
  kept.memoryFor(ofProject).add('name', outcome('a', '"replaced"'));
  kept.memoryFor(ofProject).add('name', outcome('a'));
  fork.add('name', outcome('b'));
  expect(fork.read('name').map(({ json, stamp }) => ({ json, stamp }))).toEqual([outcome('a')]);
  expect(kept.memoryFor(ofProject).read('other')).toEqual([]);
  expect(kept.memoryFor({ ...ofProject, projectId: 'two' }).read('name')).toEqual([]);
});

it.each([
  ['items = []', 1],
  ['oci://registry.example.org/module:latest', 0],
])('of a case whose source is %s, %i are kept', async (source, count) => {
  const memory = new KeptOutcomes().memoryFor(ofProject);
  const head = bundleOf({ 'xr.yaml': xr(), 'composition.yaml': composition([kclStep(source)]) });
  const sent = [];
  await runCasesTask(
    { id: source, input: { head, settings: defaultFunctionSettings }, indexes: [0], wantsStamps: true },
    { download: async () => bundleOf({ 'main.k': 'items = []' }), report: async (each) => void sent.push(each) },
  );
  expect(sent).toMatchObject([{ stamp: expect.anything() }]);
  memory.add('name', sent[0]);
  expect(memory.read('name')).toHaveLength(count);
});

it("the service runs only the XRs that a push touches, and only in the earlier push's project", async () => {
  const service = await embeddedService().start();
  const fileOf = (index, spec) => [`xrs/${index}.yaml`, xr(spec, { name: `shop-${index}` })];
  const fleet = textsOf(Object.fromEntries(Array.from({ length: 120 }, (_, index) => fileOf(index))));
  const baseFiles = { ...withReplica, ...fleet };
  const first = { ...baseFiles, ...platform({ db: 20 }) };
  const second = { ...first, ...textsOf(Object.fromEntries([fileOf(7, { size: 1 }), fileOf(120)])) };
  const calls = async () =>
    Number(/calls_total\{function="function-go-templating"\} (\d+)/.exec((await service.api.get('/metrics')).text)[1]);
  const run = async (project, files) => {
    const before = await calls();
    const { id } = await project.check({ files, baseFiles });
    return { calls: (await calls()) - before, report: (await service.api.get(`/v1/checks/${id}/report`)).text };
  };
  const [project, other] = [await newProject(service), await newProject(service)];
  await project.check({ files: first, baseFiles });
  const [reusing, afresh] = [await run(project, second), await run(other, second)];
  expect(reusing.report).toBe(afresh.report);
  expect(reusing.calls).toBeLessThan(afresh.calls / 4);
});
