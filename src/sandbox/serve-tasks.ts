import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { TaskError } from './errors.ts';
import { FunctionTimes } from './function-times.ts';
import type { TaskHost, TaskSet, ToChild, ToParent, WatchdogOrders } from './protocol.ts';
import { SentCode } from './sent-code.ts';

interface PendingCall {
  resolve(response: unknown): void;
  reject(error: Error): void;
}

/** What V8 says of a value that no heap could hold. */
const TOO_LARGE = /^Invalid (string|array) length|maximum size exceeded|allocation failed|BigInt size exceeded/;

/** The child's side of the sandbox: runs each task that the parent sends. */
export function serveTasks(tasks: TaskSet): void {
  const workerData = JSON.parse(process.argv[2] ?? '') as WatchdogOrders;
  new Worker(createRequire(import.meta.url).resolve('#sandbox-watchdog'), { workerData }).unref();
  // Ctrl-C reaches the whole process group, but the parent may want to finish its work first.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

  const times = new FunctionTimes();
  const pending = new Map<number, PendingCall>();
  const sent = new SentCode();
  let calls = 0;
  const ask = <Answer>(question: (call: number) => ToParent): Promise<Answer> =>
    new Promise((resolve, reject) => {
      pending.set(++calls, { resolve, reject });
      send(question(calls));
    });
  const host: TaskHost<unknown> = {
    report: (progress) => new Promise((resolve) => send({ kind: 'progress', progress }, resolve)),
    callEndpoint: (target, request) => {
      const endpoint = typeof target === 'string' ? target : sent.shorten(target);
      return times.ofEndpoint(ask((call) => ({ kind: 'call', call, endpoint, request })));
    },
    download: (request) => ask((call) => ({ kind: 'download', call, request })),
    readParts: (parts) => ask((call) => ({ kind: 'read', call, parts })),
  };

  async function run(name: string, input: unknown): Promise<void> {
    sent.clear();
    try {
      const output = await tasks[name]?.(input as never, host);
      send({ kind: 'returned', output, times: times.take() });
    } catch (thrown) {
      send(newsOf(thrown instanceof Error ? thrown : new Error()));
    }
  }

  process.on('message', (message: ToChild) => {
    if (message.kind === 'run') return void run(message.task, message.input);
    if (message.kind === 'answered') pending.get(message.call)?.resolve(message.response);
    else pending.get(message.call)?.reject(new Error(message.message));
    pending.delete(message.call);
  });
}

function newsOf(error: Error): ToParent {
  if (error instanceof TaskError) return { kind: 'exceeded', code: error.code, message: error.message };
  if (error instanceof RangeError && TOO_LARGE.test(error.message)) {
    return { kind: 'exceeded', code: 'memory-limit', message: 'Stopped at the memory limit for any one value.' };
  }
  const afterMessage = (error.stack ?? '').split('\n').slice(error.message.split('\n').length);
  return { kind: 'threw', name: error.name, frames: afterMessage.join('\n') };
}

function send(message: ToParent, onSent: () => void = () => {}): void {
  process.send?.(message, () => onSent());
}
