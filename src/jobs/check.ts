import { MirrorError } from '../fetch/mirror/command.ts';
import { TaskError } from '../sandbox/errors.ts';
import { abandonedCheck, concludedCheck } from '../store/checks/check-results.ts';
import { getCheck, type StoredCheck } from '../store/checks/checks.ts';
import {
  addSlices,
  CASES_PER_SLICE,
  dropSlices,
  findSlice,
  readSliceOutcomes,
  saveSlice,
  sliceJobsOf,
} from '../store/checks/slices.ts';
import { addToTimeline } from '../store/checks/timeline.ts';
import { hasEnded, type Lease, type Outcome } from '../store/queue/jobs.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { limitReport } from '../tasks/output-limits.ts';
import { fetchCheck } from './check-fetch.ts';
import { planOf } from './check-plans.ts';
import type { Services } from './services.ts';

/** The last slice wakes its check. This is in case that is missed, or a slice is given up. */
const AWAIT_SLICES: Outcome = { pauseSeconds: 5 };
const FETCH_ATTEMPTS = 5;

/** A small check runs here. A large one is cut into slices for all workers, and is concluded here when they are done. */
export async function runCheck({ id, attempt }: Lease, services: Services): Promise<Outcome> {
  const check = await getCheck(services.store, id);
  try {
    if (check.casesTotal !== null) return await gather(check, services);
    return await begin(check.headBlob === null ? await fetchCheck(check, services) : check, services);
  } catch (error) {
    if (error instanceof MirrorError && error.retryable && attempt < FETCH_ATTEMPTS) {
      services.log.warn({ reason: error.message }, 'Cannot fetch yet');
      return { pauseSeconds: 2 ** attempt };
    }
    return abandonedCheck(check, whyItCannotRun(error, services));
  }
}

export async function giveUpCheck({ id }: Lease, { store }: Services, error: string): Promise<Outcome> {
  return abandonedCheck(await getCheck(store, id), error);
}

async function begin(check: StoredCheck, services: Services): Promise<Outcome> {
  const { store } = services;
  const { sandboxed, cases } = await planOf(check, services);
  if (cases.length > CASES_PER_SLICE) {
    return { ...AWAIT_SLICES, write: (transaction) => addSlices(transaction, check, cases.length) };
  }
  const outcomes = await sandboxed.runCases(0, cases);
  const report = await sandboxed.pack([JSON.stringify(outcomes)]);
  return concludedCheck(store, check, report, (transaction) => addToTimeline(store, transaction, check, 0, outcomes));
}

async function gather(check: StoredCheck, services: Services): Promise<Outcome> {
  const { store } = services;
  const jobs = await sliceJobsOf(store, check.id);
  const failure = jobs.find(({ error }) => error !== null)?.error;
  if (failure) return abandonedCheck(check, failure);
  if (!jobs.every(({ status }) => hasEnded(status))) return AWAIT_SLICES;

  const slices: string[] = [];
  for (const { id } of jobs) {
    const outcomes = await readSliceOutcomes(store, id);
    // The service was upgraded in the middle of this check, and one report must not mix two releases' answers.
    if (outcomes === undefined) return { pauseSeconds: 0, write: (transaction) => dropSlices(transaction, check.id) };
    slices.push(outcomes);
    limitReport(slices.reduce((characters, slice) => characters + slice.length, 0));
  }
  const { sandboxed } = await planOf(check, services);
  return concludedCheck(store, check, await sandboxed.pack(slices));
}

export async function runSlice({ id }: Lease, services: Services): Promise<Outcome> {
  const { store } = services;
  const slice = await findSlice(store, id);
  if (slice === undefined) return {};
  const { first, checkId } = slice;
  const check = await getCheck(store, checkId);
  try {
    const { sandboxed, cases } = await planOf(check, services);
    if (cases.length !== check.casesTotal)
      return { error: 'The workers find different cases. They must all have the same version.' };
    const outcomes = await sandboxed.runCases(first, cases.slice(first, first + CASES_PER_SLICE));
    return {
      async write(transaction) {
        await addToTimeline(store, transaction, check, first, outcomes);
        return saveSlice(store, transaction, {
          id,
          checkId,
          count: outcomes.length,
          outcomes: JSON.stringify(outcomes),
        });
      },
    };
  } catch (error) {
    return { error: whyItCannotRun(error, services) };
  }
}

/** Throws again whatever another attempt might get past. */
function whyItCannotRun(error: unknown, { log }: Services): string {
  if (error instanceof InputError) return (error.location ? `${formatLocation(error.location)}: ` : '') + error.message;
  if (error instanceof TaskError && error.code === 'internal-error') log.error({ err: error.cause }, 'A check threw');
  if (error instanceof TaskError || error instanceof MirrorError) return error.message;
  throw error;
}
