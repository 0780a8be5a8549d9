import './try.css';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { SourceLinks } from '../code/source-links.tsx';
import { useAddress, withQuery } from '../ui/address.ts';
import { PageHeader } from '../ui/page-header.tsx';
import { Callout, Loaded } from '../ui/states.tsx';
import { EXAMPLES } from './examples.ts';
import { KeepingProjectChoice } from './keeping-project.tsx';
import { useText } from './use-text.ts';
import { Workbench } from './workbench.tsx';

export function TryPage(): ReactNode {
  const address = useAddress();
  const [example, project] = [address.read('example'), address.read('project')];
  const text = useText();
  const picker = (
    <select
      className="input"
      aria-label="Example"
      value={example}
      onChange={({ target }) => navigate(withQuery('/try', { example: target.value, project }))}
    >
      <option value="">Your own manifests</option>
      {[...EXAMPLES].map(([name, { label }]) => (
        <option key={name} value={name}>
          {label}
        </option>
      ))}
    </select>
  );
  return (
    <SourceLinks>
      <PageHeader
        title="Try it"
        actions={
          <>
            <KeepingProjectChoice />
            {picker}
          </>
        }
      >
        <p className="muted">
          Render an XR through its Composition, with no cluster. Every render is kept in the history.
        </p>
      </PageHeader>
      {text.otherDraft && (
        <Callout tone="plain">
          You have other text that is not rendered yet.{' '}
          <Link className="place-link" href={text.otherDraft}>
            Return to it
          </Link>
        </Callout>
      )}
      {Object.values(text.query.data?.files ?? {}).some((file) => file.includes('[secret]')) && (
        <Callout tone="warn">Secrets in this copy read [secret]. Put them back if the result depends on them.</Callout>
      )}
      <Loaded query={text.query}>{(input) => <Workbench input={input} text={text} />}</Loaded>
    </SourceLinks>
  );
}
