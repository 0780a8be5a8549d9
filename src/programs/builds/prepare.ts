import type { Program } from '../../engine/pipeline/program.ts';
import { tracingScripts } from '../tracing/scripts.ts';
import { prepareGo } from './go.ts';
import { prepareImage } from './image.ts';
import { prepareNode } from './node.ts';
import { preparePython } from './python.ts';
import { prepareCommand } from './sources.ts';
import type { Runnable, Workshop } from './workshop.ts';

/** Does only what it takes to know the function's id. The rest waits for a request whose reply is not in the cache. */
export async function prepare(code: Program['code'], workshop: Workshop): Promise<Runnable> {
  const runnable = await prepareByKind(code, workshop);
  return runnable.tracing ? runnable : tracingScripts(runnable, workshop);
}

function prepareByKind(code: Program['code'], workshop: Workshop): Promise<Runnable> {
  if ('image' in code) return prepareImage(code.image, workshop);
  const { build } = code;
  switch (build.language) {
    case 'Python':
      return preparePython(code, build, workshop);
    case 'Node':
      return prepareNode(code, build, workshop);
    case 'Go':
      return prepareGo(code, workshop);
    case 'none':
      return prepareCommand(code, workshop);
  }
}
