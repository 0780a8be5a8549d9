import { SOURCE_ROOT } from '../crashes.ts';
import { TRACE_DESCRIPTOR } from './tracer.ts';

/** A script for `node --require`, which reports V8's block coverage at the places that source maps give. */
export const NODE_TRACER = String.raw`
const { readFileSync } = require('node:fs');
const { Session } = require('node:inspector');
const { findSourceMap } = require('node:module');
const { Socket } = require('node:net');
const { fileURLToPath } = require('node:url');

const pathOf = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url);
const isOwn = (file) => file.startsWith('${SOURCE_ROOT}/') && !file.includes('/node_modules/');
/** For each file that was written, the places in it that have become code, with their offsets in each script. */
const places = new Map();
const lengths = new Map();

function learn(script) {
  const text = readFileSync(script, 'utf8');
  const map = findSourceMap(script);
  let start = 0;
  for (const [index, code] of text.split('\n').entries()) {
    for (const { index: column } of code.matchAll(/[\w$]+|\S/g)) {
      const own = { originalSource: script, originalLine: index, originalColumn: column };
      const entry = map ? map.findEntry(index, column) : own;
      if (map && (entry.generatedLine !== index || entry.generatedColumn !== column)) continue;
      const file = pathOf(entry.originalSource ?? '');
      if (!isOwn(file)) continue;
      if (!places.has(file)) places.set(file, []);
      places.get(file).push({ line: entry.originalLine + 1, column: entry.originalColumn, script, offset: start + column });
    }
    start += code.length + 1;
  }
  for (const ofFile of places.values()) ofFile.sort((a, b) => a.line - b.line || a.column - b.column);
  lengths.set(script, text.length);
}

function report(scripts) {
  const ran = new Map();
  for (const { url, functions } of scripts) {
    const script = pathOf(url);
    if (!isOwn(script)) continue;
    if (!lengths.has(script)) learn(script);
    const flags = new Uint8Array(lengths.get(script));
    // A range comes after those that hold it.
    for (const { startOffset, endOffset, count } of functions.flatMap(({ ranges }) => ranges))
      flags.fill(Math.sign(count), startOffset, endOffset);
    ran.set(script, flags);
  }
  const spansOf = (ofFile) => {
    const spans = [];
    for (const { line, column, script, offset } of ofFile) {
      const hasRun = ran.get(script)?.[offset] === 1;
      const last = spans.at(-1);
      // A build may copy one piece of code to several places.
      if (last?.[0] === line && last[1] === column) last[4] ||= hasRun;
      else spans.push([line, column, line + 1, 0, hasRun]);
      if (last?.[0] === line && last[1] !== column) last.splice(2, 2, line, column);
    }
    return spans;
  };
  return Object.fromEntries([...places].map(([file, ofFile]) => [file, spansOf(ofFile)]));
}

// Workers and forks load this too, and have no such descriptor.
if (require('node:worker_threads').isMainThread && !process.send) {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const channel = new Socket({ fd: ${TRACE_DESCRIPTOR} });
  channel.unref().on('data', () =>
    session.post('Profiler.takePreciseCoverage', (_, taken) => {
      try {
        channel.write(JSON.stringify(report(taken.result)) + '\n');
      } catch {
        channel.end();
      }
    }),
  );
}
`;
