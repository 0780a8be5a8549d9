import type { ReactNode } from 'react';
import { useNestedRenders } from '../api/renders.ts';
import type { RenderResult } from '../api/types.ts';
import { YamlText } from '../code/yaml-text.tsx';
import { Paged } from '../ui/paged.tsx';
import { visible } from '../ui/words.ts';

type Details = NonNullable<RenderResult['connectionDetails']>;

/** Those of the XR, and of each nested XR that has any. The service masks their values. */
export function ConnectionDetails({ id, result }: { id: string; result: RenderResult }): ReactNode {
  const nested = useNestedRenders(id).data?.items ?? [];
  const withDetails = nested.flatMap(({ resource, result: { connectionDetails: details = {} } = {} }) =>
    Object.keys(details).length > 0 ? [{ resource, details }] : [],
  );
  return (
    <>
      <DetailList title="The XR's connection details" details={result.connectionDetails ?? {}} />
      <Paged items={withDetails} size={10} noun="nested XR">
        {({ resource, details }) => (
          <DetailList key={resource} title={`Connection details of ${visible(resource)}`} details={details} />
        )}
      </Paged>
    </>
  );
}

function DetailList({ title, details }: { title: string; details: Details }): ReactNode {
  const keys = Object.keys(details).toSorted();
  return (
    <section className="card divided" aria-label={title}>
      <h2 className="manifest-heading">{title}</h2>
      {keys.length === 0 ? (
        <p className="padded muted small">This reconcile publishes none. Most come from observed resources.</p>
      ) : (
        <div className="manifest">
          <Paged items={keys} size={50} noun="key">
            {(key) => (
              <div key={key} className="manifest-line">
                <YamlText line={{ indent: '', key: `${key}:`, value: details[key] ?? '' }} />
              </div>
            )}
          </Paged>
        </div>
      )}
    </section>
  );
}
