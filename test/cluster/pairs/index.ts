import { join } from 'node:path';
import { connections } from './connections.ts';
import { definitions } from './definitions.ts';
import { functions } from './functions.ts';
import { generatedPair } from './generator.ts';
import { nativeKinds } from './native-kinds.ts';
import { past } from './past.ts';
import { resources } from './resources.ts';
import { versionOne } from './version-one.ts';

const generated = Array.from({ length: 60 }, (_, index) => generatedPair(index + 1));

export const ownPairs = [
  ...definitions,
  ...past,
  ...connections,
  ...nativeKinds,
  ...functions,
  ...resources,
  ...versionOne,
  ...generated,
];

export const recordingFileOf = ({ name }) => join(import.meta.dirname, '../recordings', `${name}.yaml`);
