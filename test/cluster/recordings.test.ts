import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkFiles } from '../support/check.ts';
import { disagreements } from './compare.ts';
import { KNOWN_TO_DISAGREE } from './known-to-disagree.ts';
import { ownPairs, recordingFileOf } from './pairs/index.ts';
import { digestOf, readRecording } from './recording.ts';

async function disagreementsOn(pair) {
  const recording = readRecording(recordingFileOf(pair));
  expect(recording.digest, `The pair has changed. Play it again with --own ${pair.name}`).toBe(digestOf(pair));
  return disagreements(recording, await checkFiles(pair.head, pair.base));
}

const named = (pairs) => pairs.map((pair) => [pair.name, pair]);
const isKnown = ({ name }) => KNOWN_TO_DISAGREE.includes(name);

describe('a check predicts what a real Crossplane did', () => {
  test.each(named(ownPairs.filter((pair) => !isKnown(pair))))('%s', async (_, pair) => {
    expect(await disagreementsOn(pair)).toEqual([]);
  });

  test.each(named(ownPairs.filter(isKnown)))('not yet: %s', async (_, pair) => {
    expect(await disagreementsOn(pair), 'It agrees now. Take it out of known-to-disagree.ts').not.toEqual([]);
  });
});

test('every recording and every known disagreement belongs to one pair', () => {
  const files = ownPairs.map(recordingFileOf);
  const names: string[] = files.map((file) => basename(file));
  expect(readdirSync(dirname(files[0])).sort()).toEqual(names.sort());
  expect(ownPairs.map(({ name }) => name)).toEqual(expect.arrayContaining(KNOWN_TO_DISAGREE));
});
