import { FileText, History, Layers, Server } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { projectRoute, useCase } from '../api/checks.ts';
import type { Case, CaseHeading, Check } from '../api/types.ts';
import { Diagnostics } from '../code/diagnostic-view.tsx';
import { placeOf } from '../code/excerpt.tsx';
import { hasChanges } from '../diff/search.ts';
import { SearchableChanges } from '../diff/searchable-changes.tsx';
import { useAddress, withQuery } from '../ui/address.ts';
import { type Choice, Picker } from '../ui/picker.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Part } from '../ui/visit.tsx';
import { labelOfCase } from './case-links.tsx';
import { CASE_LOOKS } from './case-look.ts';
import { CaseDrift } from './drift.tsx';
import { DESTRUCTIVE } from './group-card.tsx';
import { MadeUp } from './made-up.tsx';

interface CasesProps {
  check: Check;
  areGenerated?: boolean;
}

/** The real XRs of a check, or else the generated ones, beside what happens to the chosen one. */
export function Cases({ check: { id, project, headings }, areGenerated = false }: CasesProps): ReactNode {
  const choices = useMemo(
    () => choicesOf((headings ?? []).filter(({ generated = false }) => generated === areGenerated)),
    [headings, areGenerated],
  );
  const wanted = useAddress().read('case');
  const isInOtherTab = headings?.some(
    ({ id: other, generated = false }) => other === wanted && generated !== areGenerated,
  );
  if (choices.length === 0) return <Notice title="No XR could be read" />;
  return (
    <Picker
      label="XRs"
      filterLabel="Filter by name or status"
      choices={choices}
      chosen={wanted === '' || isInOtherTab ? undefined : wanted}
      parameter="case"
      clears="q"
    >
      {(chosen) => <ChosenCase key={chosen} checkId={id} caseId={chosen} project={project} />}
    </Picker>
  );
}

function choicesOf(headings: readonly CaseHeading[]): Choice[] {
  const order = Object.keys(CASE_LOOKS);
  const byName = new Intl.Collator('en', { numeric: true });
  return headings
    .toSorted(
      (left, right) =>
        order.indexOf(left.status) - order.indexOf(right.status) ||
        Number(right.destructive) - Number(left.destructive) ||
        byName.compare(left.id, right.id),
    )
    .map((heading) => {
      const { id, status, destructive } = heading;
      const look = destructive && status === 'changed' ? DESTRUCTIVE : CASE_LOOKS[status];
      return {
        id,
        label: labelOfCase(heading),
        note: look.label,
        depth: 0,
        icon: <look.icon className={`toned tone-${look.tone}`} />,
      };
    });
}

function ChosenCase({ checkId, caseId, project }: { checkId: string; caseId: string; project: string }): ReactNode {
  const timelineOf = (resource?: string): string =>
    withQuery(`${projectRoute(project)}/timeline`, { case: caseId, resource });
  return (
    <section className="stack" aria-label={caseId}>
      <Loaded query={useCase(checkId, caseId)}>
        {(report) => (
          <>
            <CaseHeader report={report} timeline={timelineOf()} />
            <CaseOutcome report={report} timelineOf={report.generated ? undefined : timelineOf} />
          </>
        )}
      </Loaded>
    </section>
  );
}

export function CaseOutcome({
  report,
  timelineOf,
}: {
  report: Case;
  timelineOf?: (resource: string) => string;
}): ReactNode {
  // Of an XR that did not render, nobody can say that nothing changes.
  const isKnown = report.status !== 'failed' && report.status !== 'unchecked';
  const old = report.diagnostics.filter(({ preexisting }) => isKnown && preexisting);
  return (
    <>
      <MadeUp report={report} />
      <Diagnostics diagnostics={report.diagnostics.filter((diagnostic) => !old.includes(diagnostic))} />
      {(isKnown || hasChanges(report)) && (
        <SearchableChanges changes={report} otherwise="No resource changes" timelineOf={timelineOf} />
      )}
      <CaseDrift drift={report.drift} />
      {old.length > 0 && (
        <Part name="old">
          <h3>Already reported on the base</h3>
          <Diagnostics diagnostics={old} label="Old diagnostics" />
        </Part>
      )}
    </>
  );
}

function CaseHeader({ report, timeline }: { report: Case; timeline: string }): ReactNode {
  const { id, status, cluster, composition, preexisting, generated } = report;
  return (
    <header className="group-heading">
      <div className="stack-tight">
        <h2 className="row">
          {id} <Status look={CASE_LOOKS[status]} as="badge" />
        </h2>
        <div className="facts">
          <span>
            <FileText /> {placeOf(report)}
          </span>
          {cluster && (
            <span>
              <Server /> Cluster {cluster}
            </span>
          )}
          {composition && (
            <span>
              <Layers /> Composition {composition}
            </span>
          )}
          {preexisting && <span>It was so on the base too</span>}
        </div>
      </div>
      {!generated && (
        <Link className="button" href={timeline}>
          <History /> Timeline
        </Link>
      )}
    </header>
  );
}
