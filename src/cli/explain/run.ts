import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { explain } from '../../render/explain/explain.ts';
import type { Question } from '../../render/explain/explanation.ts';
import { secretsOfRenders } from '../../render/secrets.ts';
import { jsonText } from '../../reports/runner-commands.ts';
import { maskDiagnostics } from '../../secrets/diagnostics.ts';
import { secretsInBundle } from '../../secrets/find.ts';
import { Masker } from '../../secrets/masker.ts';
import { paintFor, print, printDiagnostics } from '../output.ts';
import type { RenderArguments, RenderFlags } from '../render/flags.ts';
import { type RenderedFiles, withRender } from '../render/run.ts';
import { explanationText } from './text.ts';

export interface ExplainFlags extends RenderFlags, Question {
  readonly format: 'text' | 'json';
}

/** Gives the exit code. A render that fails is explained as far as it got. */
export function runExplain(args: RenderArguments & ExplainFlags): Promise<number> {
  return withRender(
    args,
    async (report, request, { sources, named }) => {
      const secrets = await secretsOfRenders(named, request.context, [report]);
      const explanation = explain(report, args, { sources, secrets });
      if (args.format === 'json') {
        print(jsonText(explanation));
      } else {
        print(explanationText(explanation, paintFor(process.stdout)));
        printDiagnostics(explanation.diagnostics);
      }
      return report.result ? 0 : 1;
    },
    maskedRefusal,
  );
}

function maskedRefusal(diagnostics: readonly Diagnostic[], { sources, named }: RenderedFiles): Diagnostic[] {
  return maskDiagnostics(diagnostics, sources, new Masker(secretsInBundle(named)));
}
