import type { Json } from '../../manifests/json.ts';
import { checkPackage } from './checks/check.ts';
import { Linker } from './compiler/linker.ts';
import { placed } from './errors.ts';
import { loadPackages, type ProgramSources } from './loader.ts';
import { documentsOf } from './runtime/documents.ts';
import { resetSteps } from './runtime/limits.ts';
import { type Environment, Run } from './runtime/run.ts';
import type { Expression } from './syntax/ast.ts';
import type { Source } from './syntax/source.ts';

export interface Program {
  readonly sources: readonly Source[];
  /** The YAML documents that KCL prints, as JSON. Runs share nothing, so one program serves any number of them. */
  run(environment?: Environment): Json[];
}

/** Parses, checks and compiles. Both this and `run` throw `KclError` or `KclUnsupportedError`, each with a location. */
export function compileProgram(sources: ProgramSources): Program {
  const packages = loadPackages(sources);
  for (const loaded of packages) checkPackage(loaded);
  const root = sources.root ?? '';
  const plainLinker = new Linker(packages, root);
  // Reporting to a recorder slows every expression, so it has its own copy of the program, compiled when first needed.
  const expressions = new Set<Expression>();
  const modules = packages.flatMap((loaded) => loaded.modules);
  let watchedLinker: Linker | undefined;
  const linkerFor = ({ recorder }: Environment): Linker => {
    if (recorder === undefined) return plainLinker;
    recorder.expressions = expressions;
    recorder.modules = modules;
    return (watchedLinker ??= new Linker(packages, root, expressions));
  };
  const start = { source: packages.at(-1)?.modules[0]?.source ?? { file: '', text: '' }, offset: 0 };
  return {
    sources: modules.map(({ source }) => source),
    run(environment = {}) {
      const linker = linkerFor(environment);
      resetSteps();
      const run = new Run(linker, environment, start);
      try {
        return documentsOf(linker.execute(run), run);
      } catch (error) {
        throw placed(error, run.at);
      }
    },
  };
}
