import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { functionConfigOf } from '../../fetch/function-config.ts';
import { type RenderHost, type RenderReport, type RenderRequest, refusal, render } from '../../render/render.ts';
import { renderDocuments } from '../../reports/render-documents.ts';
import { printable } from '../../reports/terminal.ts';
import type { Bundle, FileReader } from '../../support/bundle.ts';
import { localDownloader } from '../downloads.ts';
import { Environment } from '../environment.ts';
import { localPrograms, openFunctionHost } from '../function-host.ts';
import { print, printAside, printDiagnostics } from '../output.ts';
import { type RenderArguments, USAGE_EXIT_CODE } from './flags.ts';
import { Guard, now } from './guard.ts';
import { InputFiles } from './input-files.ts';
import { openRepository } from './repository.ts';
import { type Discovered, loadRequest } from './request.ts';
import { timeoutMs, usageProblem } from './usage.ts';

export interface RenderedFiles {
  /** Any file that a diagnostic may point to. */
  readonly sources: Pick<FileReader, 'get'>;
  /** Those that the command line names. */
  readonly named: Bundle;
}

type Present = (diagnostics: readonly Diagnostic[], files: RenderedFiles) => readonly Diagnostic[];
type Work = (report: RenderReport, request: RenderRequest, files: RenderedFiles) => number | Promise<number>;

/** Gives the exit code. */
export function runRender(args: RenderArguments): Promise<number> {
  return withRender(args, ({ result, failure, trace, diagnostics }, request) => {
    printDiagnostics(diagnostics.map((diagnostic) => upstreamFirst(diagnostic, failure?.message)));
    if (result === undefined) return 1;
    const fullXr = args.includeFullXr ? request.given.composite : undefined;
    print(renderDocuments(result, { fullXr, results: args.includeFunctionResults, context: args.includeContext }));
    return trace.some(({ disagreement }) => disagreement) ? 1 : 0;
  });
}

/** Scripts read the first line that `crossplane render` prints, so here the plain cause goes with the fix. */
function upstreamFirst(diagnostic: Diagnostic, upstream: string | undefined): Diagnostic {
  const { message, fix } = diagnostic;
  if (upstream === undefined || !message.endsWith(`\n${upstream}`)) return diagnostic;
  return { ...diagnostic, message: upstream, fix: `${message.slice(0, -upstream.length)}${fix}` };
}

/** Renders what the command line names for some work, and reports whatever is wrong with it through `present`. */
export async function withRender(
  args: RenderArguments,
  work: Work,
  present: Present = (diagnostics) => diagnostics,
): Promise<number> {
  const problem = usageProblem(args);
  if (problem !== undefined) {
    printAside(`crosscheck: error: ${printable(problem)}\n`);
    return USAGE_EXIT_CODE;
  }
  const inputs = new InputFiles();
  const sources = { get: (file: string): string | undefined => inputs.textIfAny(file) };
  try {
    const { megabytes } = new Environment(process.env).sandboxLimits();
    const guard = new Guard({ milliseconds: timeoutMs(args), timeout: args.timeout, megabytes });
    const repository = await openRepository(args, inputs);
    const find = async (): Promise<Discovered> => (await import('./discover.ts')).discover(args, inputs, repository);
    const request = loadRequest(args, inputs, repository, args.discover ? await find() : {});
    const { settings, tls } = functionConfigOf(repository.config, repository.configFolder);
    const client = await openFunctionHost({ timeoutMs: timeoutMs(args), tls }, localPrograms(repository.root, args));
    const host: RenderHost = {
      settings: {
        ...settings,
        verify: args.verify ?? settings.verify,
        conditionalSteps: args.conditionalSteps ?? settings.conditionalSteps,
        runFunctions: args.runFunctions,
      },
      callEndpoint(target, sent) {
        const startedAt = now();
        // A first build can take minutes, and has limits of its own.
        return client.call(target, sent).finally(() => {
          if (typeof target !== 'string') guard.extend(now() - startedAt);
        });
      },
      download: localDownloader(repository.root, args.offline),
      guard: (run) => guard.run(run),
    };
    const advised = async (plain: RenderReport): Promise<RenderReport> => {
      if (args.discover || args.xrd !== undefined || plain.diagnostics.length === 0) return plain;
      const { withXrdAdvice } = await import('./discover.ts');
      return withXrdAdvice(plain, find, (xrd) => render(loadRequest(args, inputs, repository, { xrd }), host, sources));
    };
    const report = await render(request, host, sources)
      .then(advised)
      .finally(() => client.close());
    return await work(report, request, { sources, named: inputs.texts });
  } catch (error) {
    printDiagnostics(present((await refusal(error, sources)).diagnostics, { sources, named: inputs.texts }));
    return 1;
  }
}
