import { setTimeout as sleep } from 'node:timers/promises';

/** The first truthy answer of `probe`, or undefined once the time is up. */
export async function poll(probe, { seconds = 90, everyMs = 250 } = {}) {
  const deadline = Date.now() + seconds * 1000;
  do {
    const answer = await probe();
    if (answer) return answer;
    await sleep(everyMs);
  } while (Date.now() < deadline);
  return undefined;
}

export async function until(what, probe, options?) {
  const answer = await poll(probe, options);
  if (!answer) throw new Error(`Gave up waiting for ${what}.`);
  return answer;
}
