import { jsonEqual } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { CompositionCode } from '../../repository/code/composition-code.ts';
import { manifestsOf } from '../../repository/code/function-index.ts';
import type { Anchors } from '../../repository/nearest.ts';
import type { RecordingReader } from '../../repository/recording-reader.ts';
import type { Revision } from '../../repository/revision.ts';
import { InputError } from '../../support/errors.ts';
import { type Case, chosenComposition } from '../cases.ts';

const SETTINGS_READ = ['context', 'sources', 'paste'] as const;

type Query = (inputs: CaseInputs) => readonly (Manifest | undefined)[];

interface Read {
  readonly query: Query;
  readonly answer: readonly Manifest[] | InputError;
}

/**
 * The record of what one side of a case has read. Putting the same questions to the other side tells whether the
 * inputs differ without running it.
 */
export class CaseInputs {
  readonly revision: Revision;
  readonly case: Case;
  readonly anchors: Anchors;
  /** The packages that might have had a schema which this side lacked. */
  readonly missingPackages = new Set<string>();
  readonly #reads = new Map<string, Read>();
  readonly #readers = new Set<RecordingReader>();

  constructor(revision: Revision, ofCase: Case) {
    this.revision = revision;
    this.case = ofCase;
    this.anchors = [ofCase.xr.file, chosenComposition(ofCase)?.file].filter((file) => file !== undefined);
    this.read('composition', (inputs) => [chosenComposition(inputs.case)]);
    this.read('observed', (inputs) => inputs.case.scenario?.manifests ?? []);
  }

  /** `key` names the question, which is asked once. */
  read(key: string, query: Query): readonly Manifest[] {
    const answer = this.#answer(key, query);
    if (answer instanceof InputError) throw answer;
    return answer;
  }

  /** A Function, and then its runtime config and the ConfigMaps that it mounts. */
  functionNamed(name: string): readonly Manifest[] {
    return this.read(`function ${name}`, ({ revision, anchors }) =>
      manifestsOf(revision.functions.named(name, anchors)),
    );
  }

  codeOf(composition: Manifest): CompositionCode {
    const code = this.revision.codeOf(composition);
    this.#readers.add(code.repository.files);
    return code;
  }

  crdOf(groupKind: string): Manifest | undefined {
    const [crd] = this.read(`crd ${groupKind}`, ({ revision, anchors }) => [revision.crdOf(groupKind, anchors)]);
    const installation = crd ? undefined : this.revision.packages.installationFor(groupKind, this.anchors);
    for (const reference of installation?.missing ?? []) this.missingPackages.add(reference);
    return crd;
  }

  /** Whether anything read so far, the XR aside, is different on the other side. */
  differFrom(other: CaseInputs): boolean {
    // Every question is put, so that the other side's record is complete too.
    const differences = [...this.#reads].map(
      ([key, { query, answer }]) => !isSameAnswer(answer, other.#answer(key, query)),
    );
    return (
      differences.includes(true) ||
      SETTINGS_READ.some((name) => !jsonEqual(this.revision.config[name], other.revision.config[name])) ||
      [...this.#readers].some((reader) => reader.differsIn(other.revision.bundle))
    );
  }

  /** With the XR. */
  get manifests(): Manifest[] {
    const read = [...this.#reads.values()].flatMap(({ answer }) => (answer instanceof InputError ? [] : answer));
    return [...new Set([this.case.xr, ...read])];
  }

  /** Templates, modules and the like. */
  get sourceFiles(): string[] {
    return [...this.#readers].flatMap(({ files }) => [...files]).filter((file) => this.revision.bundle.has(file));
  }

  #answer(key: string, query: Query): Read['answer'] {
    let answer = this.#reads.get(key)?.answer;
    if (answer !== undefined) return answer;
    try {
      answer = query(this).filter((found) => found !== undefined);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      answer = error;
    }
    this.#reads.set(key, { query, answer });
    return answer;
  }
}

function isSameAnswer(left: Read['answer'], right: Read['answer']): boolean {
  if (left instanceof InputError || right instanceof InputError)
    return left instanceof InputError && right instanceof InputError;
  return left.length === right.length && left.every(({ object }, index) => jsonEqual(object, right[index]?.object));
}
