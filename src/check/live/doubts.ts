/* A cluster has the real value where a snapshot has a stand-in. These tell which results may be due to that alone. */

import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { isComposition } from '../../engine/crossplane.ts';
import type { LiveComposite, Seeds } from '../../engine/settle/live.ts';
import { fieldAt } from '../../functions/paths.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import type { XrInputs } from '../../repository/xr-inputs.ts';
import { stringsIn } from '../../secrets/spellings.ts';

export const DEPENDS_ON_SECRET = 'depends-on-secret';

/** A shorter text is too likely to be in a message by chance. */
const SHORTEST_STAND_IN = 4;
/** How far above a failing call its condition or argument is looked for. */
const LINES_ABOVE = 3;
/** A template's function or a KCL check has refused a value. Any other error is in the code, whatever the values. */
const REFUSAL = /\berror calling \w+|\bassert|\bcheck failed/i;

const OWN_SECRET_FIX =
  "To check it, add that Secret to the repository, with harmless values that take the same branch. Git's version counts.";
export const STAND_IN_FIX: string = `The value is a stand-in for a Secret's in the snapshot, and the real one may work. ${OWN_SECRET_FIX}`;

/** Whether an error names a stand-in, or comes from code that refuses a value just after it reads a Secret's key. */
export function blamesStandIn({ severity, message, file = '', line = 0 }: Diagnostic, inputs: XrInputs): boolean {
  const holders = severity === 'error' ? holdersOfStandIns(inputs) : [];
  if (holders.length === 0) return false;
  if (standInsOf(holders).some((standIn) => message.includes(standIn))) return true;
  if (!REFUSAL.test(message)) return false;
  const lines = (inputs.revision.bundle.get(file) ?? '').split('\n').slice(Math.max(line - 1 - LINES_ABOVE, 0), line);
  return holders.some((holder) => readsKeyOf(lines.join('\n'), holder));
}

/** The code of a run, if it may have taken a branch by a stand-in. */
export function codeOnStandIns(inputs: XrInputs): string | undefined {
  const holders = holdersOfStandIns(inputs);
  if (holders.length === 0) return undefined;
  const code = [
    ...inputs.manifests
      .filter(({ object }) => isComposition(object) || kindOf(object) === 'CompositionRevision')
      .flatMap(({ object }) => stringsIn(object)),
    ...inputs.sourceFiles.map((file) => inputs.revision.bundle.get(file)),
  ].join('\n');
  // Every function is given the XR's own Secrets, but few look into them.
  const isRead = (holder: Manifest): boolean => !inputs.choice.observed.includes(holder) || readsKeyOf(code, holder);
  return holders.some(isRead) ? code : undefined;
}

/** A warning for each live resource that a run on stand-ins did not compose, but that the real values may. */
export function doubtfulStrays(inputs: XrInputs, settled: LiveComposite, seeds: Seeds): Map<string, Diagnostic> {
  const strays = straysIn(settled, seeds, '');
  const code = strays.length > 0 ? codeOnStandIns(inputs) : undefined;
  const doubtful = code === undefined ? [] : strays.filter(({ name, hasRival }) => hasRival || code.includes(name));
  return new Map(
    doubtful.map(({ key }) => [
      key,
      {
        code: DEPENDS_ON_SECRET,
        severity: 'warning',
        message: `"${key}" is live, but is not composed with the stand-ins for the snapshot's Secrets. It may depend on their real values.`,
        fix: OWN_SECRET_FIX,
        ...locate(inputs.choice.composition ?? inputs.choice.xr),
      },
    ]),
  );
}

interface Stray {
  readonly key: string;
  readonly name: string;
  /** The run composed a resource that is not live, which may be this one under a key made of a stand-in. */
  readonly hasRival: boolean;
}

function straysIn({ resources }: LiveComposite, seeds: Seeds, prefix: string): Stray[] {
  const hasRival = [...resources.keys()].some((name) => !seeds.has(name));
  return [...seeds].flatMap(([name, seed]): Stray[] => {
    const resource = resources.get(name);
    if (resource === undefined) return [{ key: prefix + name, name, hasRival }];
    return resource.nested ? straysIn(resource.nested, seed.nested, `${prefix}${name}/`) : [];
  });
}

export const hasStandIns = (inputs: XrInputs): boolean => holdersOfStandIns(inputs).length > 0;

const holdersOfStandIns = ({ manifests }: XrInputs): Manifest[] =>
  manifests.filter(({ exported }) => exported?.standIns?.length);

function readsKeyOf(code: string, { exported }: Manifest): boolean {
  return (exported?.standIns ?? [])
    .map((path) => String(path.at(-1)))
    .some((key) => [`.${key}`, `"${key}"`, `'${key}'`].some((read) => code.includes(read)));
}

/** As written, and decoded. */
function standInsOf(manifests: readonly Manifest[]): string[] {
  return manifests
    .flatMap(({ object, exported }) => exported?.standIns?.map((path) => fieldAt(object, path)) ?? [])
    .flatMap((value) => (typeof value === 'string' ? [value, Buffer.from(value, 'base64').toString()] : []))
    .filter(({ length }) => length >= SHORTEST_STAND_IN);
}
