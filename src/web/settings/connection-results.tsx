import { CircleAlert, CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConnectionTest, WebhookRegistration } from '../api/types.ts';
import { Copyable } from '../ui/copyable.tsx';
import { Callout } from '../ui/states.tsx';
import { type Look, StatusIcon } from '../ui/status.tsx';

const LOOKS: Readonly<Record<ConnectionTest['findings'][number]['state'], Look>> = {
  ok: { label: 'Works', icon: CircleCheck, tone: 'good' },
  warning: { label: 'Warning', icon: CircleAlert, tone: 'warn' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
};

export function ConnectionFindings({ findings }: ConnectionTest): ReactNode {
  return (
    <ul className="padded stack-tight findings" aria-label="Test of the connection">
      {findings.map(({ subject, state, detail }) => (
        <li key={subject}>
          <StatusIcon look={LOOKS[state]} /> {detail}
        </li>
      ))}
    </ul>
  );
}

/** What to enter on the forge, where the service could not. */
export function WebhookByHand({ url, events, problem, secret }: WebhookRegistration): ReactNode {
  return (
    <div className="padded stack-tight small">
      <Callout tone="warn">{problem}</Callout>
      <p>
        To add the webhook by hand, choose JSON and these events: <strong>{events.join(', ')}</strong>. Its address is:
      </p>
      <Copyable name="Webhook's address" text={url} />
      <p>Its secret is{secret === undefined ? ' the one that the project was given.' : ':'}</p>
      {secret !== undefined && <Copyable name="Webhook's secret" text={secret} />}
    </div>
  );
}
