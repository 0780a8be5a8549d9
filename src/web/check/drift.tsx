import type { ReactNode } from 'react';
import type { Case, Check } from '../api/types.ts';
import { FieldDiff } from '../diff/field-diff.tsx';
import { Paged } from '../ui/paged.tsx';
import { Callout } from '../ui/states.tsx';
import { visible } from '../ui/words.ts';
import { CaseLinks } from './case-links.tsx';

/** How the clusters differ from the base, for all XRs. */
export function DriftGroups({ check }: { check: Check }): ReactNode {
  return (
    <section className="stack-tight review-section" aria-label="Drift">
      <Callout tone="plain">
        Drift is no part of this change, and does not hold it. Each difference goes from what is live to what is
        rendered.
      </Callout>
      <Paged items={check.drift ?? []} size={8} noun="group">
        {({ summary, cases, fields }, index) => (
          <article key={index} className="card divided">
            <header className="padded stack-tight">
              <h3>{visible(summary)}</h3>
              <CaseLinks cases={cases} />
              {cases.length > 1 && fields.length > 0 && <p className="muted small">Shown as {cases[0]} has it</p>}
            </header>
            {fields.length > 0 && <FieldDiff fields={fields} />}
          </article>
        )}
      </Paged>
    </section>
  );
}

/** The same for one XR. */
export function CaseDrift({ drift = [] }: Pick<Case, 'drift'>): ReactNode {
  if (drift.length === 0) return null;
  return (
    <section className="stack-tight" aria-label="Drift">
      <h3>Drift, from what is live to what is rendered</h3>
      <Paged items={drift} size={15} noun="resource">
        {({ resource, kind, name, state, fields }) => (
          <article key={resource} className="card divided">
            <p className="padded">
              <strong>{visible(resource)}</strong> <span className="muted">{visible(`${kind} ${name}`)}</span>
              {state === 'not-composed' && ' is live, but not composed.'}
            </p>
            {fields.length > 0 && <FieldDiff fields={fields} />}
          </article>
        )}
      </Paged>
    </section>
  );
}
