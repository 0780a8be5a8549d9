import { expect, it } from 'vitest';
import { nearestCopy } from '../../src/repository/nearest.ts';

const copies = ['apis/aws/db/xrd.yaml', 'apis/gcp/db/xrd.yaml'].map((file) => ({ file }));

it.each([
  [['examples/aws/db.yaml'], 'aws'],
  [['examples/aws/db.yaml', 'apis/gcp/db/composition.yaml'], 'aws'],
  [['examples/db.yaml', 'apis/aws/db/composition.yaml'], 'aws'],
  [['apis/gcp/aws/db.yaml'], 'gcp'],
  [['examples/db.yaml'], 'gcp'],
])('the copy for %j is that of %s', (anchors, folder) => {
  expect(nearestCopy(copies, anchors).file).toBe(`apis/${folder}/db/xrd.yaml`);
});
