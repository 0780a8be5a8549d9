import type { Runtime } from '../../engine/runtime.ts';
import { functionConfigOf } from '../../fetch/function-config.ts';
import { createFunctionClient } from '../../remote/grpc.ts';
import { type RenderReport, type RenderRequest, refusal, render } from '../../render/render.ts';
import { renderDocuments } from '../../reports/render-documents.ts';
import { printable } from '../../reports/terminal.ts';
import { CompositionCode } from '../../repository/code/composition-code.ts';
import type { FileReader } from '../../support/bundle.ts';
import { localDownloader } from '../downloads.ts';
import { printDiagnostics } from '../output.ts';
import { guardUntil } from './deadline.ts';
import { type RenderArguments, USAGE_EXIT_CODE } from './flags.ts';
import { loadFunctions } from './functions.ts';
import { InputFiles } from './input-files.ts';
import { openRepository } from './repository.ts';
import { loadRequest } from './request.ts';
import { timeoutMs, usageProblem } from './usage.ts';

type Work = (report: RenderReport, request: RenderRequest, sources: Pick<FileReader, 'get'>) => number;

/** Gives the exit code. */
export function runRender(args: RenderArguments): Promise<number> {
  return withRender(args, ({ result, trace, diagnostics }, request) => {
    printDiagnostics(diagnostics);
    if (result === undefined) return 1;
    const fullXr = args.includeFullXr ? request.given.composite : undefined;
    process.stdout.write(
      renderDocuments(result, { fullXr, results: args.includeFunctionResults, context: args.includeContext }),
    );
    return trace.some(({ disagreement }) => disagreement) ? 1 : 0;
  });
}

/** Renders what the command line names for some work, and reports whatever is wrong with it. */
export async function withRender(args: RenderArguments, work: Work): Promise<number> {
  const problem = usageProblem(args);
  if (problem !== undefined) {
    process.stderr.write(`crosscheck: error: ${printable(problem)}\n`);
    return USAGE_EXIT_CODE;
  }
  const guard = guardUntil(performance.now() + timeoutMs(args), args.timeout);
  const inputs = new InputFiles();
  const sources = { get: (file: string): string | undefined => inputs.textIfAny(file) };
  try {
    const request = loadRequest(args, inputs);
    const repository = await openRepository(args, inputs);
    const code = new CompositionCode(request.composition, repository);
    const { settings, tls } = functionConfigOf(repository.config, repository.configFolder);
    const client = createFunctionClient({ timeoutMs: timeoutMs(args), tls });
    const runtime: Runtime = {
      settings: {
        ...settings,
        verify: args.verify ?? settings.verify,
        conditionalSteps: args.conditionalSteps ?? settings.conditionalSteps,
      },
      callEndpoint: client.call,
      ...loadFunctions(args, inputs, code, repository.project),
      guard,
    };
    const report = await repository.downloads
      .complete(localDownloader(repository.root, args.offline), () =>
        render({ ...request, composition: code.composition, silence: repository.config.silence }, runtime, sources),
      )
      .finally(() => client.close());
    return work(report, request, sources);
  } catch (error) {
    printDiagnostics(refusal(error, sources).diagnostics);
    return 1;
  }
}
