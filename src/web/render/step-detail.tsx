import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ResourceEffect, StepExplanation } from '../api/types.ts';
import { type Place, placeOf } from '../code/excerpt.tsx';
import { PlaceLink } from '../code/source-links.tsx';
import { ChangeList } from '../diff/change-list.tsx';
import { useAddress } from '../ui/address.ts';
import { Paged } from '../ui/paged.tsx';
import { visible } from '../ui/words.ts';

const READINESS = { True: 'Marked ready', False: 'Marked not ready', Unspecified: 'Readiness cleared' };
const SEVERITIES = { fatal: 'Fatal result', warning: 'Warning', normal: 'Result' };

export function StepDetail({ step }: { step: StepExplanation }): ReactNode {
  const { added, changed, removed, composite, context, conditions, results } = step;
  const updates = changed
    .filter(({ fields }) => fields.length > 0)
    .map((effect) => ({ ...effect, apiVersion: '', action: 'update' as const, destructive: false }));
  return (
    <section className="card divided" aria-label={`Step ${step.step}`}>
      <dl className="padded terms">
        <Term name="Function" place={step}>
          {step.function}
        </Term>
        {conditions.map((condition, index) => (
          <Term key={index} name={condition.holds ? 'Condition holds' : 'Condition is false'} place={condition}>
            <code>{visible(condition.expression)}</code>
          </Term>
        ))}
        {results.map((result, index) => (
          <Term key={index} name={SEVERITIES[result.severity]} place={result}>
            {visible(result.message)}
          </Term>
        ))}
        <ResourceLinks name="Added" effects={added} />
        {removed.length > 0 && <Term name="Removed">{removed.map(({ resource }) => resource).join(', ')}</Term>}
        {Object.entries(READINESS).map(([state, name]) => (
          <ResourceLinks
            key={state}
            name={name}
            effects={[...added, ...changed].filter(({ ready }) => ready === state)}
          />
        ))}
        {context.length > 0 && <Term name="Context">{context.join(', ')}</Term>}
      </dl>
      {updates.length + composite.length > 0 && <ChangeList changes={updates} composite={composite} />}
    </section>
  );
}

function Term({ name, place, children }: { name: string; place?: Place; children: ReactNode }): ReactNode {
  return (
    <>
      <dt>{name}</dt>
      <dd className="names">
        {children}{' '}
        {place?.file && (
          <code className="muted">
            <PlaceLink place={place}>{placeOf(place)}</PlaceLink>
          </code>
        )}
      </dd>
    </>
  );
}

function ResourceLinks({ name, effects }: { name: string; effects: readonly ResourceEffect[] }): ReactNode {
  const address = useAddress();
  if (effects.length === 0) return null;
  return (
    <Term name={name}>
      <Paged items={effects} size={24} noun="resource">
        {({ resource }) => (
          <Link key={resource} href={address.with({ resource, tab: '', field: '' })}>
            {resource}
          </Link>
        )}
      </Paged>
    </Term>
  );
}
