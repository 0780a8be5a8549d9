import path from 'node:path';
import { BaseSequencer } from 'vitest/node';

/**
 * These run first, in this order. They are the slow ones, so that no worker is left with one at the end. They also
 * start thousands of processes, and each start takes ten times as long once a worker has grown large, as it does
 * in the tests of downloads.
 */
const FIRST = [
  /^fetch.(?!downloads)/,
  /^cli/,
  /^api\b/,
  /^cluster/,
  /^store/,
  /^(sandbox|jobs|check)/,
  /^services.(functions|embedded|api|faults|install|rotation)/,
];

function rankOf({ moduleId }) {
  const index = FIRST.findIndex((pattern) => pattern.test(path.relative('test', moduleId)));
  return index < 0 ? FIRST.length : index;
}

export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isShared = ({ project }) => Number(!project.config.isolate);
    // A worker is replaced when the project changes, so the files that share workers stay together.
    return (await super.sort(files)).toSorted((a, b) => isShared(a) - isShared(b) || rankOf(a) - rankOf(b));
  }
}
