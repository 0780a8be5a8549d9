import { pipelineOf } from './cast.ts';
import { conditionOf, idOf } from './objects.ts';
import { until } from './wait.ts';

/** Runs the pipeline of each Operation once, without waiting for a schedule. Gives the failures, by id. */
export async function runOperations(api, documents) {
  const failures = {};
  for (const document of documents) {
    const operation = await api.apply({
      apiVersion: document.apiVersion,
      kind: 'Operation',
      metadata: { name: `crosscheck-${crypto.randomUUID()}` },
      spec: { mode: 'Pipeline', pipeline: pipelineOf(document) },
    });
    const hasEnded = (live) =>
      conditionOf(live, 'Succeeded')?.status === 'True' || conditionOf(live, 'Synced')?.status === 'False';
    const ended = await until(`${idOf(document)} to run`, async () => [await api.get(operation)].find(hasEnded));
    if (conditionOf(ended, 'Succeeded')?.status !== 'True')
      failures[idOf(document)] = conditionOf(ended, 'Synced').message;
    await api.delete(operation);
    for (const { name, namespace, ...type } of ended.status.appliedResourceRefs ?? []) {
      const applied = await api.get({ ...type, metadata: { name, namespace } });
      // An object that others write to was there before the Operation.
      if (applied?.metadata.managedFields.length === 1) await api.delete(applied);
    }
  }
  return failures;
}
