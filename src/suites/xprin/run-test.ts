import type { Runtime } from '../../engine/pipeline/runtime.ts';
import { type Json, type JsonObject, listAt, stringAt } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { writeYaml } from '../../manifests/yaml/write.ts';
import type { Repository } from '../../repository/code/repository.ts';
import { hasHooks, type SuiteTest } from '../../repository/documents/xprin-suites.ts';
import type { Downloader } from '../../repository/downloads.ts';
import { secretsIn } from '../../secrets/find.ts';
import { Masker } from '../../secrets/masker.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import type { Location } from '../../support/location.ts';
import type { TestResult } from '../results.ts';
import { problemsWith, type Rendered } from './assertions.ts';
import { expand } from './expand.ts';
import { differencesFrom } from './golden.ts';
import { renderTest } from './render-test.ts';
import { TestFiles } from './test-files.ts';
import { validate } from './validation.ts';
import type { Workspace } from './workspace.ts';

export interface TestContext {
  readonly workspace: Workspace;
  readonly repository: Repository;
  readonly callers: Pick<Runtime, 'settings' | 'callEndpoint'>;
  readonly download: Downloader;
  readonly masker: Masker;
}

/** One run of one test. */
export class TestRun {
  /** The `.Outputs` of templates, once it has rendered. */
  outputs: JsonObject | undefined;
  readonly #test: SuiteTest;
  readonly #context: TestContext;
  readonly #variables: JsonObject;
  readonly #files: TestFiles;
  readonly #problems: TestResult['problems'][number][] = [];
  #masker: Masker;

  /** `variables` has `.Repositories` and `.Tests`. */
  constructor(test: SuiteTest, context: TestContext, variables: JsonObject) {
    this.#test = test;
    this.#context = context;
    this.#variables = variables;
    this.#files = new TestFiles(context.workspace, test.locate().file);
    this.#masker = context.masker;
  }

  async result(): Promise<TestResult> {
    let gap: string | undefined;
    try {
      gap = await this.#run();
    } catch (error) {
      if (error instanceof InputError)
        this.#problems.push({ ...this.#test.locate(), message: error.message, positions: error.positions });
      else if (error instanceof UnsupportedError) gap = error.message;
      else throw error;
    }
    const { file, line } = this.#test.locate();
    const problems = this.#problems.map((problem) => ({ ...problem, message: this.#masker.text(problem.message) }));
    return {
      tool: 'xprin',
      name: this.#test.name,
      file,
      line,
      problems,
      ...(gap !== undefined && { gap: this.#masker.text(gap) }),
    };
  }

  /** Gives the reason why a part of it could not be done, if any. */
  async #run(): Promise<string | undefined> {
    const { workspace, repository, callers, download } = this.#context;
    if (hasHooks(this.#test) && !workspace.shell) return 'shell hooks run only with "crosscheck check --hooks"';
    const files = this.#files;
    const inputs = expand(this.#test.inputs, this.#variables);
    const variables = { ...this.#variables, Inputs: files.copied(inputs) };
    const setUp = { inputs, patches: expand(this.#test.patches, variables), files };
    if (!(await this.#runHooks('pre-test', variables))) return undefined;

    const documents = await renderTest(setUp, repository, { ...callers, download });
    this.#masker = new Masker(secretsIn(documents), this.#masker);
    const definitions = listAt(inputs, 'crds').flatMap((written) =>
      typeof written === 'string' ? files.manifests(written) : [],
    );
    const validation =
      definitions.length === 0
        ? undefined
        : await repository.downloads.complete(download, () => validate(documents, definitions, repository));
    for (const problem of validation?.problems ?? []) this.#fail(problem);

    const rendered = new Map(documents.map((document) => [`${kindOf(document)}/${nameOf(document)}`, document]));
    this.#assert(expand(this.#test.assertions, variables), documents, rendered);
    this.outputs = this.#writeOutputs(documents, rendered, validation?.problems ?? []);
    await this.#runHooks('post-test', { ...variables, Outputs: this.outputs });
    return validation?.gap;
  }

  #assert(assertions: JsonObject, documents: readonly JsonObject[], rendered: Rendered): void {
    const compare = (assertion: Json): string[] => {
      const id = stringAt(assertion, 'resource');
      const actual = id === '' ? documents : [rendered.get(id)].filter((found) => found !== undefined);
      if (actual.length === 0) return [`there is no resource ${id}`];
      return differencesFrom(
        this.#files.manifests(stringAt(assertion, 'expected')).map(({ object }) => object),
        actual,
      );
    };
    for (const engine of ['xprin', 'diff', 'dyff']) {
      for (const [index, assertion] of listAt(assertions, engine).entries()) {
        const problems = engine === 'xprin' ? problemsWith(assertion, rendered, this.#masker) : compare(assertion);
        for (const problem of problems)
          this.#fail(`"${stringAt(assertion, 'name')}": ${problem}`, this.#test.locate(['assertions', engine, index]));
      }
    }
  }

  #writeOutputs(documents: readonly JsonObject[], rendered: Rendered, invalid: readonly string[]): JsonObject {
    const { workspace } = this.#context;
    return {
      XR: workspace.write('xr.yaml', writeYaml(documents[0] ?? {})),
      Render: workspace.write('rendered.yaml', documents.map((document) => `---\n${writeYaml(document)}`).join('')),
      RenderCount: documents.length,
      Rendered: Object.fromEntries(
        [...rendered].map(([id, document]) => [id, workspace.write('resource.yaml', writeYaml(document))]),
      ),
      Validate: workspace.write('validate.txt', invalid.join('\n')),
      Assertions: workspace.write('assertions.txt', this.#problems.map(({ message }) => message).join('\n')),
    };
  }

  /** Stops at the first that fails. */
  async #runHooks(when: string, variables: JsonObject): Promise<boolean> {
    for (const [index, hook] of listAt(this.#test.hooks, when).entries()) {
      const problem = await this.#context.workspace.shell?.run(
        expand(stringAt(hook, 'run'), variables),
        this.#files.folder,
      );
      if (problem === undefined) continue;
      this.#fail(
        `the ${when} hook "${stringAt(hook, 'name') || index + 1}" fails: ${problem}`,
        this.#test.locate(['hooks', when, index]),
      );
      return false;
    }
    return true;
  }

  #fail(message: string, at: Location = this.#test.locate()): void {
    this.#problems.push({ ...at, message });
  }
}
