import { isObject, type JsonObject, jsonEqual } from '../../manifests/json.ts';
import { InputError, messageOf, UnsupportedError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import { environmentKey } from '../environment.ts';
import type { AbsentRead, Inspection, PatchRead, PatchRun, Write } from '../inspection.ts';
import { fieldAt, startsWith } from '../paths.ts';
import { Progress } from './coverage.ts';
import type { Draft } from './draft.ts';
import { isOptional } from './patch.ts';
import type { Patch, Template } from './plan.ts';
import type { Slot } from './routes.ts';

const SOURCES: Readonly<Record<Slot, PatchRun['from']>> = {
  observedComposite: 'composite',
  desiredComposite: 'composite',
  observedResource: 'resource',
  desiredResource: 'resource',
  environment: 'environment',
};

/** Records what each base and each patch does to the XR and its resources. */
export class PatchWatcher {
  readonly progress = new Progress();
  private readonly writes: Write[] = [];
  private readonly absent: AbsentRead[] = [];
  /** That of the last patch, if it had one. */
  private failure: Inspection['failure'];
  private resource: string | undefined;

  /** Whatever stops the work has been reported by the run that this one repeats. */
  static inspect(work: (watcher: PatchWatcher) => void): Inspection {
    const watcher = new PatchWatcher();
    try {
      work(watcher);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof UnsupportedError)) throw error;
    }
    const { writes, absent, failure, progress } = watcher;
    return { code: '', isOfPatches: true, writes, absent, failure, coverage: () => progress.coverage() };
  }

  start(template: Template): void {
    const {
      name,
      spec: { base },
      at,
    } = template;
    this.progress.begin(template);
    this.resource = name;
    if (!isObject(base)) return;
    this.writes.push({
      key: name,
      via: 'base',
      replaces: true,
      object: base,
      sets: (path) => fieldAt(base, path) !== undefined,
      originOf: (path) => ({ path: [...at, 'base', ...path] }),
    });
  }

  apply(patch: Patch, from: Draft, to: Draft): void {
    const [source, before] = [from.object, to.object];
    const reads = readsOf(patch, source);
    // Otherwise the patch would change in place what earlier writes have recorded.
    to.copies.clear();
    const inRequest = reads.map((read) => ({ ...read, path: [...this.rootOf(patch.from), ...read.path] }));
    if (patch.from === 'observedResource' || patch.from === 'environment')
      this.absent.push(...inRequest.filter(({ value }) => value === undefined));
    this.failure = undefined;
    try {
      if (reads.every(({ value }) => value !== undefined)) this.progress.apply(patch);
      patch.apply(from, to, (...given) => this.progress.transform(...given));
    } catch (error) {
      this.failure = { message: messageOf(error), origin: { path: patch.at }, reads: inRequest };
      throw error;
    } finally {
      const { target } = patch;
      const isRequired = !isOptional(patch.spec);
      this.record(patch, { from: SOURCES[patch.from], source, reads, isRequired, target, before }, to.object);
    }
  }

  private rootOf(slot: Slot): Path {
    if (slot === 'environment') return ['context', environmentKey];
    const state = slot.startsWith('observed') ? 'observed' : 'desired';
    return SOURCES[slot] === 'composite'
      ? [state, 'composite', 'resource']
      : [state, 'resources', this.resource ?? '', 'resource'];
  }

  private record({ to, at }: Patch, run: PatchRun, after: JsonObject): void {
    const applied = this.failure === undefined && run.reads.every(({ value }) => value !== undefined);
    if (to !== 'desiredResource' && to !== 'desiredComposite') return;
    const sets = (path: Path): boolean =>
      !jsonEqual(fieldAt(run.before, path), fieldAt(after, path)) ||
      (applied && path.length === run.target.length && startsWith(path, run.target));
    const key = to === 'desiredResource' ? this.resource : undefined;
    this.writes.push({
      key,
      via: 'patch',
      replaces: false,
      object: after,
      patch: run,
      sets,
      originOf: () => ({ path: at }),
    });
  }
}

function readsOf({ sources, at, type }: Patch, source: JsonObject): PatchRead[] {
  return sources.map((path, index) => {
    const holder = type.startsWith('Combine') ? [...at, 'combine', 'variables', index] : at;
    return { path, origin: { path: [...holder, 'fromFieldPath'] }, value: fieldAt(source, path) };
  });
}
