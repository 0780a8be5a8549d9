import type { Runnable, Workshop } from '../builds/workshop.ts';
import { writeFiles } from '../shelf.ts';
import { PYTHON_TRACER } from './python.ts';
import { spansInJson } from './tracer.ts';

const FOLDER = '/crosscheck-tracer';

/** Python imports this as it starts. It then steps aside, for the image's own and for any Python that a script starts. */
const SITE_CUSTOMIZE = `${PYTHON_TRACER}
import os, sys
trace(None)
sys.path.remove("${FOLDER}")
os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].removeprefix("${FOLDER}").lstrip(":")
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = own
`;

/** Makes an image or a command tell what it runs of the scripts in its input, should it turn out to be Python. */
export function tracingScripts(runnable: Runnable, { shelf }: Workshop): Runnable {
  return {
    ...runnable,
    id: JSON.stringify([runnable.id, SITE_CUSTOMIZE]),
    tracing: { files: new Map(), columns: 'bytes', spansIn: spansInJson(FOLDER), mayBeAbsent: true },
    async launch() {
      const launch = await runnable.launch();
      const { folder } = await shelf.get('sources', SITE_CUSTOMIZE, (root) =>
        writeFiles(root, new Map([['sitecustomize.py', SITE_CUSTOMIZE]])),
      );
      return {
        ...launch,
        env: { ...launch.env, PYTHONPATH: [FOLDER, launch.env?.PYTHONPATH ?? []].flat().join(':') },
        mounts: [...launch.mounts, { from: folder, to: FOLDER }],
      };
    },
  };
}
