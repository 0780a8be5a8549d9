import type { ReactNode } from 'react';
import { projectRoute } from '../api/checks.ts';
import { remove } from '../api/client.ts';
import { useList } from '../api/lists.ts';
import { useChange } from '../api/projects.ts';
import type { Rights } from '../api/rights.ts';
import type { Project, Snapshot } from '../api/types.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Moment } from '../ui/moment.tsx';
import { counted, visible } from '../ui/words.ts';
import { Rows, Section } from './section.tsx';

export function SnapshotsSection({ project, rights }: { project: Project; rights: Rights }): ReactNode {
  const route = `${projectRoute(project.name)}/snapshots`;
  const snapshots = useList<Snapshot>(route, { limit: 10 });
  const empty = (
    <>
      None yet, so checks see only the XRs in git. The command <code>snapshot</code> sends one.
    </>
  );
  return (
    <Section title="Snapshots" about="Exports of clusters. Checks use the newest of each, and so cover live XRs.">
      <Rows list={snapshots} empty={empty}>
        {({ id, cluster, objects, takenAt, sender }, index, all) => {
          const isInUse = all.findIndex((other) => other.cluster === cluster) === index;
          return (
            <li key={id} className="padded settings-row">
              <div>
                <div className="row">
                  <strong>{nameOf(cluster)}</strong>
                  {isInUse && <span className="badge tone-good">In use</span>}
                </div>
                <div className="facts">
                  <span>{counted(objects, 'object')}</span>
                  <span>
                    Taken <Moment time={takenAt} />
                  </span>
                  {sender !== null && <span>Sent by {visible(sender)}</span>}
                </div>
              </div>
              {isInUse && rights.isAdmin && <DeleteButton route={route} cluster={cluster} />}
            </li>
          );
        }}
      </Rows>
    </Section>
  );
}

const nameOf = (cluster: string): string => (cluster === '' ? 'Unnamed cluster' : visible(cluster));

function DeleteButton({ route, cluster }: { route: string; cluster: string }): ReactNode {
  // An empty name must be sent too: with none, every cluster's snapshots would go.
  const deletion = useChange(route, () => remove(`${route}?cluster=${encodeURIComponent(cluster)}`));
  return (
    <DialogButton
      label="Delete"
      title={`Delete the snapshots of ${nameOf(cluster)}`}
      deed="Delete"
      isDangerous
      progress={deletion}
      onSubmit={() => deletion.mutateAsync()}
    >
      <p>Checks no longer cover the live XRs of this cluster, until it sends another.</p>
    </DialogButton>
  );
}
