import type { StepRun } from '../../engine/pipeline/trace.ts';
import { fieldAt } from '../../functions/paths.ts';
import { isObject, type JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { causesOfFailure } from '../absent.ts';
import { asideOf } from '../inspect.ts';
import { describeRead } from '../mocks/advice.ts';
import type { Advice } from './advice.ts';

const OF_REQUEST = /^(observed|desired|context|input|meta|credentials|(extra|required)\w+)$/;

/** For code that fails on a value that is not there. `need` ends the sentence, and `guard` how to do without it. */
export function absentValue(run: StepRun, need: string, guard: string): Advice {
  const path = causesOfFailure(run, () => true).supplies[0]?.path ?? [];
  if (path.length > 0 && !OF_REQUEST.test(String(path[0]))) {
    const isVariable = asideOf(run, 'faulty-code')?.text.includes(`$${path[0]} :=`);
    return {
      cause: `This reads .${path[0]}, which a function's request does not have.`,
      fix: isVariable
        ? `Did you mean "$${path[0]}"?`
        : 'The XR is .observed.composite.resource, and the environment is in .context.',
    };
  }
  const slip = slipIn(path, run.request as JsonObject);
  const subject = isDescribable(path) ? describeRead(path) : 'a value';
  return {
    cause: `This reads ${subject}, which is not set, ${need}.`,
    fix: slip === undefined ? guard : `${slip} If it is optional: ${guard.charAt(0).toLowerCase()}${guard.slice(1)}`,
  };
}

function isDescribable([root, section, field, ...rest]: Path): boolean {
  if (root === 'context') return section !== undefined;
  return root === 'observed' && (section === 'resources' || (field === 'resource' && rest.length > 0));
}

/** A key of the path that is nearly one that the request has, or a level too many or too few. */
function slipIn(path: Path, request: JsonObject): string | undefined {
  const depth = path.findIndex((_, index) => fieldAt(request, path.slice(0, index + 1)) === undefined);
  const holder = depth < 0 ? undefined : fieldAt(request, path.slice(0, depth));
  if (!isObject(holder)) return undefined;
  const written = String(path[depth]);
  const meant = nearMiss(written, Object.keys(holder));
  if (meant !== undefined) return `Did you mean "${meant}" for "${written}"?`;
  const isOfXr = fieldAt(request, ['observed', 'composite', 'resource', written]) !== undefined;
  if (isOfXr && depth <= 2) return `The XR's "${written}" is under .observed.composite.resource.`;
  const rest = path.slice(depth + 1);
  if (rest.length > 0 && fieldAt(holder, rest) !== undefined) return `The value is there without "${written}".`;
  const level = Object.keys(holder).find((key) => fieldAt(holder, [key, written, ...rest]) !== undefined);
  return level === undefined || depth < 4 ? undefined : `A "${written}" is under "${level}".`;
}
