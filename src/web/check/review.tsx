import type { ReactNode } from 'react';
import { useFindings } from '../api/checks.ts';
import type { Check, Findings, Group } from '../api/types.ts';
import { DiagnosticView } from '../code/diagnostic-view.tsx';
import { placeOf } from '../code/excerpt.tsx';
import { DiffControls, useDiffOptions } from '../diff/diff-controls.tsx';
import { changesMatching, hasChanges } from '../diff/search.ts';
import { HighlightedSearch } from '../ui/highlighted-search.tsx';
import { Paged } from '../ui/paged.tsx';
import { Callout, Loaded, Notice } from '../ui/states.tsx';
import { includesText, visible } from '../ui/words.ts';
import { CaseLinks } from './case-links.tsx';
import { GroupCard } from './group-card.tsx';

type FindingSection = Findings['sections'][number];
type Finding = FindingSection['findings'][number];

const GATES: readonly (readonly [Group['gate'], string])[] = [
  ['fail', 'Forbidden by policy'],
  ['needs-approval', 'For approval'],
  ['pass', 'No approval needed'],
];

/** All that a check has to say, most important first. */
export function Review({ check }: { check: Check }): ReactNode {
  return <Loaded query={useFindings(check.id)}>{(findings) => <Sections check={check} findings={findings} />}</Loaded>;
}

function Sections({
  check,
  findings: { sections, assumptions, note },
}: {
  check: Check;
  findings: Findings;
}): ReactNode {
  const { search } = useDiffOptions();
  const { groups: allGroups = [] } = check;
  const groups = allGroups.flatMap((group) => groupMatching(group, search) ?? []);
  const found = sections.map((section) => ({
    ...section,
    findings: section.findings.filter((finding) => isFound(finding, search)),
  }));
  const findingsThat = (belong: (section: FindingSection) => boolean): ReactNode =>
    found.filter(belong).map(({ title, findings }) => (
      <Section key={title} title={title} items={findings} noun="diagnostic">
        {(finding, index) => <FindingCard key={index} finding={finding} />}
      </Section>
    ));

  if (allGroups.length + sections.length + assumptions.length === 0) {
    return <Notice title="Nothing changes">A cluster would do nothing to any XR.</Notice>;
  }
  return (
    <>
      <DiffControls label="Search XRs, fields and values" />
      <HighlightedSearch search={search}>
        {groups.length === 0 && found.every(({ findings }) => findings.length === 0) && (
          <Notice title="Nothing matches the search" />
        )}
        {findingsThat(({ failsCheck }) => failsCheck)}
        {GATES.map(([gate, title]) => (
          <Section key={gate} title={title} items={groups.filter((group) => group.gate === gate)} noun="group">
            {(group) => <GroupCard key={group.fingerprint} check={check} group={group} />}
          </Section>
        ))}
        {findingsThat(({ failsCheck }) => !failsCheck)}
      </HighlightedSearch>
      <Section title="Assumed" items={assumptions} noun="assumption">
        {({ text, cases }) => (
          <article key={text} className="card padded stack-tight">
            <p>{visible(text)}</p>
            <CaseLinks cases={cases} />
          </article>
        )}
      </Section>
      {note && <Callout tone="plain">{note}</Callout>}
    </>
  );
}

interface SectionProps<Item> {
  title: string;
  items: readonly Item[];
  noun: string;
  children: (item: Item, index: number) => ReactNode;
}

function Section<Item>({ title, items, noun, children }: SectionProps<Item>): ReactNode {
  if (items.length === 0) return null;
  return (
    <section className="stack-tight review-section" aria-label={title}>
      <h2 className="row">
        {title} <span className="count">{items.length.toLocaleString('en')}</span>
      </h2>
      <Paged items={items} size={8} noun={noun}>
        {children}
      </Paged>
    </section>
  );
}

function FindingCard({ finding: { diagnostic, otherPlaces, cases } }: { finding: Finding }): ReactNode {
  return (
    <DiagnosticView diagnostic={diagnostic}>
      {otherPlaces.length > 0 && (
        <div className="names muted">
          Also at
          <Paged items={otherPlaces} size={3} step={50} noun="place">
            {(place) => <code key={place}>{place}</code>}
          </Paged>
        </div>
      )}
      <CaseLinks cases={cases} />
    </DiagnosticView>
  );
}

/** The whole group if the text is in one of its XRs, and otherwise only the changes that have it. */
function groupMatching(group: Group, search: string): Group | undefined {
  if (group.cases.some((id) => includesText(id, search))) return group;
  const matching = changesMatching(group, search);
  if (hasChanges(matching)) return { ...group, ...matching } as Group;
  return includesText(`${group.summary} ${group.fingerprint}`, search) ? group : undefined;
}

function isFound({ diagnostic, cases }: Finding, search: string): boolean {
  return [diagnostic.message, diagnostic.code, placeOf(diagnostic), ...cases].some((text) =>
    includesText(text, search),
  );
}
