import type { LiveComposite } from '../engine/settle/live.ts';
import { isObject, type JsonObject, objectAt } from '../manifests/json.ts';
import { nameOf } from '../manifests/kubernetes.ts';
import { remembered } from '../support/remembered.ts';
import type { RenderEvidence } from './rule.ts';

interface Kept<Answer> {
  /** The name of the XR that it was worked out for. */
  readonly name: string;
  readonly answer: Answer;
  /** Whether the answer mentions that name. */
  readonly isPersonal: boolean;
}

/** Shares a costly answer among XRs whose questions differ only in the XR's name, unless the answer mentions it. */
export class SharedAnswers<Answer> {
  readonly #scopes = new WeakMap<object, Map<string, Kept<Answer>>>();

  /** Answers are shared only within a `scope`, which stands for one version of one Composition. */
  get(scope: object, composite: JsonObject, question: string, work: () => Answer): Answer {
    const slot = this.#slotFor(scope, nameOf(composite), question);
    return slot.kept ? slot.kept.answer : slot.keep(work());
  }

  async getAsync(scope: object, composite: JsonObject, question: string, work: () => Promise<Answer>): Promise<Answer> {
    const slot = this.#slotFor(scope, nameOf(composite), question);
    return slot.kept ? slot.kept.answer : slot.keep(await work());
  }

  #slotFor(scope: object, name: string, question: string): { kept?: Kept<Answer>; keep(answer: Answer): Answer } {
    const answers = remembered(this.#scopes, scope, () => new Map<string, Kept<Answer>>());
    const key = question.replaceAll(name, '\0');
    const found = answers.get(key);
    return {
      kept: found && (found.name === name || !found.isPersonal) ? found : undefined,
      keep(answer) {
        answers.set(key, { name, answer, isPersonal: JSON.stringify(answer).includes(name) });
        return answer;
      },
    };
  }
}

/** Two revisions may share a Composition, but each has its own files for that Composition's functions. */
export function scopeOf({ world, lastPass }: LiveComposite): object {
  const { composition } = lastPass.input;
  const [step] = composition.steps;
  return step ? world.runtimeOf(composition).filesOf(step) : composition;
}

/** The keys that a reconcile observed and composed. */
export function keysOf({ reconciliation: { observed, result } }: RenderEvidence): string {
  return `${Object.keys(observed?.resources ?? {}).join()}\n${Object.keys(result?.resources ?? {}).join()}`;
}

/** Those keys, and which fields the XR sets. XRs of one shape nearly always run the same lines and patches. */
export function shapeOf(evidence: RenderEvidence): string {
  return `${keysOf(evidence)}\n${fieldNames(objectAt(evidence.input.composite, 'spec') ?? {}, 2)}`;
}

function fieldNames(object: JsonObject, depth: number): string {
  let names = '';
  for (const [name, value] of Object.entries(object)) {
    names += depth > 1 && isObject(value) ? `${name}{${fieldNames(value, depth - 1)}}` : `${name},`;
  }
  return names;
}
