// A thread of `render`, which keeps working while a function spins on the main one.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import type { WatchOrders } from './guard.ts';

const { maxResidentBytes, message, hasFired } = workerData as WatchOrders;

const timer = setInterval(() => {
  if (process.memoryUsage.rss() <= maxResidentBytes) return;
  clearInterval(timer);
  writeSync(2, message);
  Atomics.store(hasFired, 0, 1);
  process.kill(process.pid, 'SIGINT');
}, 20);
