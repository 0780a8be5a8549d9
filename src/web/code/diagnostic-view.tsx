import { CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Caused, Diagnostic } from '../api/types.ts';
import { Causes } from '../diff/causes.tsx';
import { Paged } from '../ui/paged.tsx';
import { type Look, StatusIcon } from '../ui/status.tsx';
import { Advice } from './advice.tsx';
import { Excerpt } from './excerpt.tsx';

const LOOKS: Readonly<Record<Diagnostic['severity'], Look>> = {
  error: { label: 'Error', icon: CircleX, tone: 'bad' },
  warning: { label: 'Warning', icon: TriangleAlert, tone: 'warn' },
};

export function DiagnosticView({
  diagnostic,
  children,
}: {
  diagnostic: Diagnostic & Caused;
  children?: ReactNode;
}): ReactNode {
  const { severity, code, message, fix } = diagnostic;
  return (
    <article className={`card padded diagnostic tone-${LOOKS[severity].tone}`}>
      <StatusIcon look={LOOKS[severity]} />
      <div className="stack-tight">
        <Advice text={message} after={<code className="diagnostic-code">{code}</code>} />
        <Excerpt place={diagnostic} />
        <Causes {...diagnostic} />
        {fix && <Advice text={fix} before={<strong>Fix: </strong>} />}
        {children}
      </div>
    </article>
  );
}

export function Diagnostics({
  diagnostics,
  label = 'Diagnostics',
}: {
  diagnostics: readonly Diagnostic[];
  label?: string;
}): ReactNode {
  if (diagnostics.length === 0) return null;
  return (
    <section className="stack-tight" aria-label={label}>
      <Paged items={diagnostics} size={5} noun="diagnostic">
        {(diagnostic, index) => <DiagnosticView key={index} diagnostic={diagnostic} />}
      </Paged>
    </section>
  );
}
