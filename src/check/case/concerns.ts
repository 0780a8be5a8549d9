import { hash } from 'node:crypto';
import type { ResourceChange } from '../../diff/change.ts';
import { canonicalJson, type JsonObject } from '../../manifests/json.ts';
import type { Masker } from '../../secrets/masker.ts';
import { remembered } from '../../support/remembered.ts';
import type { Concern } from '../outcome.ts';
import type { CheckDiagnostic } from '../report.ts';
import { describeChanges, predicate } from '../wording.ts';
import type { Obstacle } from './attempt.ts';
import type { CaseInputs } from './inputs.ts';

const digests = new WeakMap<JsonObject, string>();

export const digestOf = (...parts: readonly string[]): string => hash('sha256', JSON.stringify(parts));

/** Stands for a document, whichever file it is in, without giving its secrets away. */
export function documentDigest(object: JsonObject, masker: Masker): string {
  return remembered(digests, object, () => digestOf(canonicalJson(masker.json(object))));
}

function inputsDigest(sides: readonly CaseInputs[], masker: Masker): string {
  const digestOfSide = ({ manifests, sourceFiles, revision }: CaseInputs): string =>
    digestOf(
      ...manifests.map(({ object }) => documentDigest(object, masker)).sort(),
      ...sourceFiles.map((file) => masker.text(revision.bundle.get(file) ?? '')).sort(),
      canonicalJson(masker.json(revision.config.context ?? {})),
    );
  return digestOf(...sides.map(digestOfSide));
}

export function unknownEffect(obstacle: Obstacle, sides: readonly CaseInputs[], masker: Masker): Concern {
  const cause =
    obstacle.status === 'failed'
      ? 'already failed on the base'
      : `could not be checked (${obstacle.diagnostics[0]?.code})`;
  return {
    reason: 'unknown-effect',
    predicate: { one: `${cause}, so the effect on it is unknown`, many: `${cause}, so the effect on them is unknown` },
    digest: inputsDigest(sides, masker),
  };
}

export function removal(changes: readonly ResourceChange[]): Concern {
  return { reason: 'removed', predicate: predicate('is removed', 'are removed'), digest: lossDigest(changes), changes };
}

const UNEDITED = 'without the edit to the XR itself, as a live XR is';

export function uneditedXrFails(obstacle: Obstacle, sides: readonly CaseInputs[], masker: Masker): Concern {
  const outcome = obstacle.status === 'failed' ? predicate('fails', 'fail') : predicate('cannot be checked');
  return {
    reason: 'existing-xr',
    predicate: { one: `${outcome.one} ${UNEDITED}`, many: `${outcome.many} ${UNEDITED}` },
    digest: inputsDigest(sides, masker),
  };
}

export function uneditedXrLoses(changes: readonly ResourceChange[]): Concern {
  const { one, many } = describeChanges(changes, []);
  return {
    reason: 'existing-xr',
    predicate: { one: `${one} ${UNEDITED}`, many: `${many} ${UNEDITED}` },
    digest: lossDigest(changes),
    changes,
  };
}

export function newWarning({ code, message }: CheckDiagnostic): Concern {
  return {
    reason: 'warning',
    predicate: predicate(`has a new warning (${code})`, `have a new warning (${code})`),
    digest: digestOf(message),
  };
}

function lossDigest(changes: readonly ResourceChange[]): string {
  return digestOf(
    ...changes.map(({ resource, kind, action, destructive }) => `${resource} ${kind} ${action} ${destructive}`),
  );
}
