import { readdirSync, readFileSync } from 'node:fs';
import { groupBy } from '../../support/group-by.ts';

export interface Usage {
  readonly megabytes: number;
  readonly processes: number;
}

type Listener = (usage: Usage) => void;

interface Process {
  readonly pid: number;
  readonly parent: number;
}

const INTERVAL_MS = 250;
const watched = new Map<number, Listener>();
let timer: NodeJS.Timeout | undefined;

/**
 * Reports what a process and all below it use, until the returned function is called. A limit on address space would not
 * do, since Go and Node reserve far more than they use, and control groups need privileges.
 */
export function watchUsage(pid: number, listener: Listener): () => void {
  watched.set(pid, listener);
  timer ??= setInterval(measure, INTERVAL_MS).unref();
  return () => {
    watched.delete(pid);
    if (watched.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

function measure(): void {
  const children = groupBy(listProcesses(), ({ parent }) => parent);
  for (const [root, listener] of watched) {
    const family = new Set([root]);
    for (const member of family) for (const { pid } of children.get(member) ?? []) family.add(pid);
    const kilobytes = [...family].map((pid) => Number(/^VmRSS:\s*(\d+)/m.exec(read(pid, 'status'))?.[1] ?? 0));
    listener({ megabytes: kilobytes.reduce((sum, own) => sum + own) / 1024, processes: family.size });
  }
}

function listProcesses(): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .map((pid) => {
      const stat = read(pid, 'stat');
      // The state and the parent follow the name, which may hold anything.
      return { pid, parent: Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]) };
    });
}

/** Empty for a process that has ended meanwhile. */
function read(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
