import { hash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { checkFiles } from '../support/check.ts';
import { bundleOf } from '../support/manifests.ts';
import { PROVIDER, project, sizeXrd, withProvider } from '../support/project.ts';

const { 'functions/db/kcl.mod': _, 'functions/db/main.k': __, ...bare } = project();
const [OWN, OF_PROVIDER] = ['org/example/xapp/v1.py', 'org/example/db/database/v1.py'];
const files = {
  ...bare,
  'functions/db/main.py': 'from .model.org.example.xapp import v1\nfrom .model.org.example.db.database import v1',
  [`functions/db/model/${OWN}`]: '',
  [`functions/db/model/${OF_PROVIDER}`]: '',
};
const texts = bundleOf(files);
const lock = (provider = PROVIDER) => ({
  '.up/.lock.json': JSON.stringify({
    packages: {
      'fs://apis': hash('sha256', texts.get('apis/c.yaml') + texts.get('apis/xrd.yaml')),
      [`xpkg://${provider}`]: '',
    },
  }),
});

describe('a committed Python model', () => {
  it.each([
    ['is kept while the lock file has its source', lock(), []],
    [
      'is made again once its XRD changes',
      { ...lock(), 'apis/xrd.yaml': sizeXrd({ type: 'integer', default: 2 }) },
      [OWN],
    ],
    ['of an XRD is made again if there is no lock file', {}, [OWN]],
    ['is made again once its provider moves', lock(PROVIDER.replace('v1.0.0', 'v0.9.0')), [OF_PROVIDER]],
  ])('%s', async (_, more, expected) => {
    let generated: string[] | undefined;
    const remote = (_, { code }) => {
      generated = Object.keys(code.build.schemas);
      return {};
    };
    await checkFiles({ ...files, ...more }, undefined, { ...withProvider(), settings: { runFunctions: true }, remote });
    expect(generated).toEqual(expected);
  });
});
