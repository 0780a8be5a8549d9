import { CircleCheck, CircleSlash, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useExplanation } from '../api/renders.ts';
import type { StepExplanation } from '../api/types.ts';
import { useAddress } from '../ui/address.ts';
import { Loaded } from '../ui/states.tsx';
import { type Look, StatusIcon } from '../ui/status.tsx';
import { counted } from '../ui/words.ts';
import { StepDetail } from './step-detail.tsx';

const STEP_LOOKS: Readonly<Record<StepExplanation['status'], Look>> = {
  ran: { label: 'Ran', icon: CircleCheck, tone: 'good' },
  skipped: { label: 'Skipped', icon: CircleSlash, tone: 'plain' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

export function Pipeline({ id }: { id: string }): ReactNode {
  const address = useAddress();
  const explanation = useExplanation(id);
  const chosen = explanation.data?.steps.find(({ step }) => step === address.read('step'));
  return (
    <section className="stack-tight pipeline" aria-label="Pipeline">
      <h2 className="caption">Pipeline</h2>
      <Loaded query={explanation}>
        {({ steps }) => (
          <ol className="steps">
            {steps.map((step, index) => (
              <li key={index}>
                <Link
                  className="card step"
                  href={address.with({ step: step === chosen ? '' : step.step })}
                  aria-expanded={step === chosen}
                  replace
                >
                  <StatusIcon look={STEP_LOOKS[step.status]} />
                  <strong className="clipped">{step.step}</strong>
                  <span className="muted">{runnerOf(step)}</span>
                  <span>{effectOf(step)}</span>
                </Link>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      {chosen && <StepDetail key={chosen.step} step={chosen} />}
    </section>
  );
}

function runnerOf({ runner, function: name }: StepExplanation): string {
  if (!runner) return name;
  return runner.kind === 'builtin'
    ? `Built-in ${runner.name} ${runner.version}`
    : `${name} ${runner.kind === 'program' ? `from ${runner.from}` : `at ${runner.endpoint}`}`;
}

function effectOf({ status, added, changed, removed, composite, context }: StepExplanation): string {
  if (status !== 'ran') return STEP_LOOKS[status].label;
  const counts = {
    adds: added.length,
    changes: changed.filter(({ fields }) => fields.length > 0).length,
    removes: removed.length,
    'sets the readiness of': changed.filter(({ ready }) => ready !== undefined).length,
  };
  const effects = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${verb} ${counted(count, 'resource')}`);
  if (composite.length > 0) effects.push('writes to the XR');
  if (context.length > 0) effects.push('sets context');
  return (effects.join(', ') || 'changes no resource').replace(/^./, (first) => first.toUpperCase());
}
