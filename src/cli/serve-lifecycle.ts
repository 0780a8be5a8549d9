import { setFlagsFromString } from 'node:v8';
import { SetupError } from '../store/errors.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { printAside } from './output.ts';

/**
 * PGlite and Prisma are large WebAssembly programs. By default V8 optimises much of their code that runs only at the
 * start, which doubles the processor time that starting takes. With this, it optimises only what stays busy.
 */
const PATIENT_OPTIMISER = '--wasm-tiering-budget=200000000';

/** Registers a step of shutting down. The steps run one by one, last first. */
export type OnStop = (stop: () => unknown) => void;

/** Starts a service, and stops it in good order on SIGINT or SIGTERM, or as soon as starting fails. */
export function runUntilStopped(start: (onStop: OnStop) => Promise<void>): Promise<void> {
  // The listeners stay: npm passes on a Ctrl-C that the terminal has already sent, and the second must not end us.
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  return runToEnd(async (onStop) => {
    await start(onStop);
    await signalled;
  });
}

/** Stops a running service in good order, but with an exit code that makes a supervisor start it again. */
export function stopAsFailed(): void {
  process.exitCode = 1;
  process.emit('SIGTERM');
}

/** Does some work, tidies up and exits. */
export async function runToEnd(work: (onStop: OnStop) => Promise<void>): Promise<void> {
  setFlagsFromString(PATIENT_OPTIMISER);
  const stops: (() => unknown)[] = [];
  try {
    await work((stop) => stops.unshift(stop));
  } catch (error) {
    if (!isOperatorsToFix(error)) throw error;
    const place = error instanceof InputError && error.location ? `${formatLocation(error.location)}: ` : '';
    printAside(`crosscheck: ${place}${error.message}\n`);
    process.exitCode = 1;
  } finally {
    for (const stop of stops) await stop();
  }
  // A client library that is still trying to reconnect would keep the process alive.
  process.exit();
}

/** A refusal by the operating system, such as a data folder that cannot be written, names its path itself. */
function isOperatorsToFix(error: unknown): error is Error {
  return error instanceof SetupError || error instanceof InputError || (error instanceof Error && 'syscall' in error);
}
