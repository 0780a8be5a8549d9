import { TaskError } from '../sandbox/errors.ts';
import type { Lease, Outcome } from '../store/queue/jobs.ts';
import { readLeasedInput, renderOutcome } from '../store/renders.ts';
import { type FinishedRender, failedRender } from '../tasks/renders/finished-render.ts';
import type { Services } from './services.ts';

export async function runRender(lease: Lease, services: Services): Promise<Outcome> {
  return renderOutcome(services.store, lease, await renderInSandbox(lease, services));
}

async function renderInSandbox(lease: Lease, { store, sandbox, functions, log }: Services): Promise<FinishedRender> {
  const input = await readLeasedInput(store, lease);
  try {
    return await sandbox.run('render', { ...input, settings: functions });
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    if (error.code === 'internal-error') log.error({ err: error.cause }, 'A render threw');
    return failedRender(error);
  }
}
