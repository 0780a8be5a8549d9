import { Script } from 'node:vm';
import { UnsupportedError } from '../../support/errors.ts';

const WORK = Symbol.for('crosscheck.work');
const callWork = new Script(`globalThis[Symbol.for('crosscheck.work')]()`);

/** Stops synchronous work at a deadline, which no timer can do. */
export function guardUntil(deadline: number, limit: string): <Result>(work: () => Result) => Result {
  return <Result>(work: () => Result): Result => {
    Reflect.set(globalThis, WORK, work);
    try {
      return callWork.runInThisContext({
        timeout: Math.max(Math.ceil(deadline - performance.now()), 1),
        displayErrors: false,
      }) as Result;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new UnsupportedError(`the render took longer than --timeout ${limit}`);
    }
  };
}
