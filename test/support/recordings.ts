import { readFileSync } from 'node:fs';

/** A file of a real system's answers. Its first line is the data that every case is given. */
export function readRecording(file) {
  const [given, ...cases] = readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { given, cases };
}
