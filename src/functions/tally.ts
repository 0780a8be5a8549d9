import { type JsonObject, stringAt } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { RunFunctionRequest } from './protocol.ts';

/** What an evaluator reports during an ordinary run, from which the run's `Summary` is made. */
export class Tally {
  usesChance = false;
  readonly absent: Path[] = [];

  readonly onChance = (): void => {
    this.usesChance = true;
  };

  readonly onAbsent = (path: Path): void => {
    this.absent.push(path);
  };
}

export function hasKindOfXr(object: JsonObject, { observed }: RunFunctionRequest): boolean {
  return stringAt(object, 'kind') === stringAt(observed?.composite?.resource, 'kind');
}

export function hasSpecOrMetadata({ spec, metadata }: JsonObject): boolean {
  return spec !== undefined || metadata !== undefined;
}
