import { setImmediate as settle } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Lane } from '../../src/jobs/lane.ts';
import { expectFairness, patientSettings } from '../support/fairness.ts';
import { embeddedService } from '../support/service.ts';

/** A lane whose jobs end when they are told to. Projects are letters. */
function laneOf(slots) {
  const [waiting, running, started] = [[], [], []];
  const lane = new Lane(slots, async (project) => {
    if (!waiting.includes(project)) return undefined;
    waiting.splice(waiting.indexOf(project), 1);
    started.push(project);
    return () => new Promise((end) => running.push({ project, end }));
  });
  return {
    waiting,
    started: () => started.join(''),
    running: () => running.map(({ project }) => project).join(''),
    post(project, count = 1) {
      waiting.push(...project.repeat(count));
      return lane.offer(project);
    },
    async end(index = 0) {
      running.splice(index, 1)[0]?.end();
      await settle();
    },
  };
}

it('a project alone gets every slot, and says whether jobs are left for other workers', async () => {
  const lane = laneOf(4);
  expect([await lane.post('a', 3), await lane.post('a', 3)]).toEqual([true, false]);
  expect(lane.running()).toBe('aaaa');
});

it('a project that finds the slots taken is lent its share, which is paid back', async () => {
  const lane = laneOf(4);
  await lane.post('a', 9);
  await lane.post('b', 9);
  expect(lane.running()).toBe('aaaabb');
  for (const expected of ['aaabb', 'aabb', 'abba']) {
    await lane.end();
    expect(lane.running()).toBe(expected);
  }
});

it('more projects than slots take turns, however many jobs each has', async () => {
  const lane = laneOf(1);
  for (const [project, count] of Object.entries({ a: 6, b: 2, c: 2, d: 3 })) await lane.post(project, count);
  while (lane.running()) await lane.end();
  expect(lane.started()).toBe('ababcdacdadaa');
});

it('no slot idles, loans are bounded, and a project waits with nothing running only when they are used up', async () => {
  const post = fc.record({ project: fc.constantFrom(...'abcde'), count: fc.integer({ min: 1, max: 9 }) });
  const steps = fc.array(fc.oneof(post, fc.nat(5)), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 5 }), steps, async (slots, steps) => {
      const lane = laneOf(slots);
      for (const step of steps) {
        await (typeof step === 'number' ? lane.end(step) : lane.post(step.project, step.count));
        const running = lane.running();
        const isStarved = lane.waiting.some((project) => !running.includes(project));
        expect(running.length).toBeGreaterThanOrEqual(isStarved ? 2 * slots : lane.waiting.length > 0 ? slots : 0);
        expect(running.length).toBeLessThanOrEqual(2 * slots);
        for (const project of running) expect(running.split(project).length - 1).toBeLessThanOrEqual(slots);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

it("the embedded service runs a project's render and check beside another's runaways", async () => {
  await expectFairness(await embeddedService({ ...patientSettings, CROSSCHECK_CONCURRENCY: '1' }).start(), 1);
});
