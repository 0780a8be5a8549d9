import type { ReactNode } from 'react';
import { useCase } from '../api/checks.ts';
import type { Case } from '../api/types.ts';
import { Diagnostics } from '../code/diagnostic-view.tsx';
import { textOf, yamlLines } from '../code/yaml-lines.ts';
import { Callout, Loaded } from '../ui/states.tsx';
import { visible } from '../ui/words.ts';

/** What was made up to run a case: its assumptions and, if it is generated, the XR as YAML to paste. */
export function MadeUp({ report: { xr, assume = [] } }: { report: Case }): ReactNode {
  return (
    <>
      {xr && (
        <figure className="excerpt">
          <figcaption>Generated XR</figcaption>
          <pre className="source generated-xr" tabIndex={0}>
            {visible(yamlLines(xr).map(textOf).join('\n'))}
          </pre>
        </figure>
      )}
      {assume.map((text) => (
        <Callout key={text} tone="plain">
          Assumed: {visible(text)}
        </Callout>
      ))}
    </>
  );
}

/** The XR of a generated group, and why it would fail. */
export function GeneratedCase({ checkId, caseId }: { checkId: string; caseId: string }): ReactNode {
  return (
    <div className="padded stack-tight">
      <Loaded query={useCase(checkId, caseId)}>
        {(report) => (
          <>
            <MadeUp report={report} />
            {report.status === 'failed' && <Diagnostics diagnostics={report.diagnostics} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
