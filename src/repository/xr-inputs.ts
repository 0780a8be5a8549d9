import type { Composition, Step } from '../engine/composition.ts';
import { onCrossplane } from '../engine/composition-on-crossplane.ts';
import { isDefinition, machineryOf } from '../engine/crossplane.ts';
import { CROSSPLANE_2, type CrossplaneRange, rangeOfDefinition } from '../engine/crossplane-version.ts';
import type { GivenXr } from '../engine/given-xr.ts';
import type { FunctionDeclaration } from '../engine/pipeline/function-catalog.ts';
import type { FunctionSource } from '../engine/pipeline/program.ts';
import type { Runtime } from '../engine/pipeline/runtime.ts';
import type { ResourceSelector } from '../functions/protocol.ts';
import { type JsonObject, jsonEqual } from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf, nameOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import type { Bundle, FileReader } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { remembered } from '../support/remembered.ts';
import { FunctionImage } from './code/function-image.ts';
import { declare } from './code/function-index.ts';
import { type InstalledFunction, manifestsOf } from './code/installed-function.ts';
import { withPastedCode } from './code/pasted-code.ts';
import { functionSource, sourceMappings } from './code/programs/function-source.ts';
import type { Repository } from './code/repository.ts';
import { statedCrossplane } from './crossplane-version.ts';
import { ModelReads } from './models/model-reads.ts';
import { type Anchors, nearest, oneForEachIdentity } from './nearest.ts';
import { isInPackage } from './packages/package-contents.ts';
import { functionOfPackages } from './packages/package-functions.ts';
import { type Asked, RecordingReader } from './recording-reader.ts';
import { compositionOf, definitionOf, type Revision } from './revision.ts';

/** The settings that each revision has for itself, and that a render can depend on. */
const SETTINGS_READ = ['context', 'sources', 'paste'] as const;

/** An XR or claim, and what has been picked for it. */
export interface XrChoice {
  readonly xr: Manifest;
  /** Absent when none fits. */
  readonly composition: Manifest | undefined;
  readonly observed: readonly Manifest[];
}

/** The part of a runtime that knows the functions of one Composition. */
export type Functions = Pick<Runtime, 'declarationOf' | 'filesOf' | 'sourceOf'>;

type Query = (inputs: XrInputs<FileReader>) => readonly (Manifest | undefined)[];

interface Read {
  readonly query: Query;
  readonly answer: readonly Manifest[] | InputError;
}

/**
 * All that one XR is given from a revision. The command, the API, xprin tests and checks all get their inputs here.
 *
 * It keeps each question with its answer. A check puts the same questions to its other side, which tells whether the
 * inputs differ without running that side.
 */
export class XrInputs<Files extends FileReader = Bundle> {
  readonly revision: Revision<Files>;
  readonly choice: XrChoice;
  readonly anchors: Anchors;
  /** The packages that could not be had, and that might define a kind with no schema. */
  readonly missingPackages = new Set<string>();
  readonly models: ModelReads;
  readonly selectedKinds = new Set<string>();
  readonly #reads = new Map<string, Read>();
  /** The kinds of the nested XRs for which packages are consulted, each with its XRD. */
  readonly #packagedKinds = new Map<string, Manifest | undefined>();
  readonly #repository: Repository<RecordingReader>;

  /** Without `anchors`, the copy nearest the XR is taken wherever names repeat. */
  constructor(revision: Revision<Files>, choice: XrChoice, anchors: Anchors = anchorsOf(choice)) {
    this.revision = revision;
    this.choice = choice;
    this.anchors = anchors;
    this.models = new ModelReads(revision);
    this.#repository = { ...revision.repository, files: new RecordingReader(revision.sharedFiles) };
    this.#read('composition', (inputs) => [inputs.choice.composition]);
    this.#read('observed', (inputs) => inputs.choice.observed);
  }

  get context(): JsonObject {
    return this.revision.config.context ?? {};
  }

  /** OpenAPI v3 documents. */
  get schemas(): JsonObject[] {
    return this.#read('openapi', ({ revision }) => revision.documents.byRole.openapi).map(({ object }) => object);
  }

  /** Throws an `InputError` for a malformed XR. */
  givenXrOf(xr: Manifest): GivenXr {
    const groupKind = groupKindOf(xr.object);
    if (this.xrdOf(groupKind) || !this.revision.packages.hasConfigurations)
      return this.revision.givenXrOf(xr, this.anchors);
    const [xrd] = this.#read(`packaged xrd ${groupKind}`, ({ revision, anchors }) => [
      revision.packages.xrdOf(groupKind, anchors),
    ]);
    const given = this.revision.givenXrOf(xr, this.anchors, xrd);
    this.#packagedKinds.set(groupKindOf(given.composite), xrd);
    return given;
  }

  /** With its code pasted in. Throws an `InputError`. */
  compositionOf(manifest: Manifest): Composition {
    const repository = this.#repository;
    const written = compositionOf(manifest);
    const crossplane = this.#crossplaneOf(written);
    if (isInPackage(manifest.file))
      return repository.files.derive(manifest, crossplane?.shownBy ?? '', () => onCrossplane(written, crossplane));
    return repository.files.derive(manifest, crossplane?.shownBy ?? '', () =>
      withPastedCode(onCrossplane(written, crossplane), repository),
    );
  }

  /** Throws an `InputError` for an XRD that the stated release does not have. */
  #crossplaneOf({ manifest, composes }: Composition): CrossplaneRange | undefined {
    const stated = statedCrossplane(this.revision, manifest);
    const xrd = this.xrdOf(groupKindOf(composes)) ?? this.#packagedKinds.get(groupKindOf(composes));
    const implied = xrd && rangeOfDefinition(xrd.object);
    if (implied && this.revision.config.crossplane && stated && stated.below <= CROSSPLANE_2) {
      const message = `According to ${stated.shownBy}, the cluster runs Crossplane 1, which refuses ${implied.shownBy}`;
      throw new InputError('wrong-xrd', message, locate(xrd, ['apiVersion']));
    }
    return implied ?? stated;
  }

  /** A composed resource as an XR. Nothing if its kind is not composed here. */
  nestedXrOf(resource: JsonObject): GivenXr | undefined {
    const groupKind = groupKindOf(resource);
    const xrd = this.xrdOf(groupKind);
    if (!this.revision.composedKinds.has(groupKind)) return undefined;
    return this.#asNested(resource, xrd);
  }

  /** A composed resource as an XR whose XRD or Composition may be in a package. */
  packagedXrOf(resource: JsonObject): GivenXr {
    const groupKind = groupKindOf(resource);
    const definition = this.xrdOf(groupKind) ?? this.crdOf(groupKind);
    const xrd = definition && isDefinition(definition.object) ? definition : undefined;
    this.#packagedKinds.set(groupKind, xrd);
    return this.#asNested(resource, xrd);
  }

  #asNested(resource: JsonObject, xrd: Manifest | undefined): GivenXr {
    const manifest = { ...this.choice.xr, object: resource };
    return { manifest, isClaim: false, definition: xrd && definitionOf(xrd), submitted: resource, composite: resource };
  }

  /** The nearest of the Compositions that an XR could choose. Throws an `InputError` if there is none. */
  compositionFor(given: GivenXr): Manifest {
    const { composite } = given;
    const selection = ['compositionRef', 'compositionSelector'].map((field) => machineryOf(composite, field) ?? null);
    const isPackaged = this.#packagedKinds.has(groupKindOf(composite));
    const [chosen] = this.#read(
      `choice ${isPackaged} ${apiVersionOf(composite)} ${kindOf(composite)} ${JSON.stringify(selection)}`,
      ({ revision, anchors }) => [
        nearest(
          isPackaged ? revision.compositionsWithPackages(given, anchors) : revision.compositionsFor(given, anchors),
          anchors,
        ),
      ],
    );
    if (chosen === undefined) throw new Error('no Composition was chosen, and none was refused');
    return chosen;
  }

  /** The nearest Composition with a name, among those for a kind. */
  compositionNamed(name: string, groupKind: string): Manifest | undefined {
    const isPackaged = this.#packagedKinds.has(groupKind);
    return this.#read(`composition ${isPackaged} ${groupKind} ${name}`, ({ revision, anchors }) => {
      const packaged = isPackaged ? revision.packages.compositionsOf(groupKind, anchors) : [];
      const own = revision.compositionNamed(name, groupKind.slice(0, groupKind.indexOf('.')), anchors);
      return [own ?? packaged.find(({ object }) => nameOf(object) === name)];
    })[0];
  }

  functionsOf(composition: Composition): Functions {
    const known = new Map<
      string,
      { declaration: FunctionDeclaration | undefined; image: FunctionImage; source: FunctionSource | undefined }
    >();
    const lookUp = ({ functionName }: Step): NonNullable<ReturnType<typeof known.get>> =>
      remembered(known, functionName, (name) => {
        this.functionNamed(name, composition.manifest);
        const installed = this.installedFunction(name, composition.manifest);
        // The names of an embedded function's files tell its language.
        if (installed?.embedded) this.#repository.files.keys(installed.embedded.folder);
        const image = new FunctionImage(this.#repository, composition, installed, this.models);
        const source = functionSource(name, installed, this.#repository, this.models);
        const declared = installed && declare(installed);
        const declaration = declared && { ...declared, image: this.revision.packages.rewrite(declared.package) };
        return { declaration, image, source };
      });
    return {
      declarationOf: (step) => lookUp(step).declaration,
      filesOf: (step) => lookUp(step).image,
      sourceOf: (step) => lookUp(step).source,
    };
  }

  /** `caller` is the Composition that names it. */
  functionNamed(name: string, caller?: Manifest): Manifest | undefined {
    const key = `function ${caller !== undefined && isInPackage(caller.file)} ${name}`;
    return this.#read(key, (inputs) => manifestsOf(inputs.installedFunction(name, caller)))[0];
  }

  /** The same, with no record. A package's Composition also finds the Functions that packages depend on. */
  installedFunction(name: string, caller?: Manifest): InstalledFunction | undefined {
    const { functions, packages, repository } = this.revision;
    const own = functions.named(name, this.anchors);
    if (own || caller === undefined || !isInPackage(caller.file)) return own;
    return functionOfPackages(name, this.anchors, packages, repository.downloads);
  }

  /** What a function is given when it asks for resources. */
  select(selector: ResourceSelector): readonly Manifest[] {
    this.selectedKinds.add(selector.kind ?? '');
    return this.#read(`select ${JSON.stringify(selector)}`, ({ revision, anchors, choice }) =>
      // The reconciler adds the XR itself, in its current state.
      oneForEachIdentity(revision.resourcesFor(choice.xr, selector), anchors).filter((found) => found !== choice.xr),
    );
  }

  xrdOf(groupKind: string): Manifest | undefined {
    return this.#read(`xrd ${groupKind}`, ({ revision, anchors }) => [revision.xrdOf(groupKind, anchors)])[0];
  }

  crdOf(groupKind: string): Manifest | undefined {
    const [crd] = this.#read(`crd ${groupKind}`, ({ revision, anchors }) => [revision.crdOf(groupKind, anchors)]);
    const installation = crd ? undefined : this.revision.packages.installationFor(groupKind, this.anchors);
    for (const reference of installation?.missing ?? []) this.missingPackages.add(reference);
    return crd;
  }

  /** Whether anything read so far, the XR aside, is different on the other side. */
  differFrom(other: XrInputs<Files>): boolean {
    // Every question is put, so that the other side's record is complete too.
    const differences = [...this.#reads].map(
      ([key, { query, answer }]) => !isSameAnswer(answer, other.#answer(key, query)),
    );
    return (
      this.models.differFrom(other.models) ||
      differences.includes(true) ||
      statedFor(this) !== statedFor(other) ||
      SETTINGS_READ.some((name) => !jsonEqual(this.revision.config[name], other.revision.config[name])) ||
      !jsonEqual(sourceMappings(this.revision.config), sourceMappings(other.revision.config)) ||
      this.#repository.files.differsIn(other.revision.sharedFiles)
    );
  }

  /** The documents read so far, and the XR. */
  get manifests(): Manifest[] {
    const read = [...this.#reads.values()].flatMap(({ answer }) => (answer instanceof InputError ? [] : answer));
    return [...new Set([this.choice.xr, ...read, ...this.models.definitions])];
  }

  /** The templates, modules and the like read so far. */
  get sourceFiles(): string[] {
    return this.#repository.files.files;
  }

  get fileReads(): Asked {
    return this.#repository.files.asked;
  }

  /** `key` names the question, which is asked once. */
  #read(key: string, query: Query): readonly Manifest[] {
    const answer = this.#answer(key, query);
    if (answer instanceof InputError) throw answer;
    return answer;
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

export function anchorsOf({ xr, composition }: XrChoice): Anchors {
  return composition ? [xr.file, composition.file] : [xr.file];
}

function statedFor({ revision, choice }: XrInputs<FileReader>): string | undefined {
  return statedCrossplane(revision, choice.composition ?? choice.xr)?.shownBy;
}

function isSameAnswer(left: Read['answer'], right: Read['answer']): boolean {
  if (left instanceof InputError || right instanceof InputError)
    return left instanceof InputError && right instanceof InputError;
  return left.length === right.length && left.every(({ object }, index) => jsonEqual(object, right[index]?.object));
}
