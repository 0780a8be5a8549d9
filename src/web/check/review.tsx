import type { ReactNode } from 'react';
import { useAllCases, useFindings } from '../api/checks.ts';
import type { Case, Check, Findings, Group } from '../api/types.ts';
import { DiagnosticView } from '../code/diagnostic-view.tsx';
import { placeOf } from '../code/excerpt.tsx';
import { DiffControls, useDiffOptions } from '../diff/diff-controls.tsx';
import { HighlightedSearch } from '../ui/highlighted-search.tsx';
import { Paged } from '../ui/paged.tsx';
import { Callout, Loaded, Notice } from '../ui/states.tsx';
import { Part } from '../ui/visit.tsx';
import { includesText, visible } from '../ui/words.ts';
import { CaseLinks } from './case-links.tsx';
import { GroupCard } from './group-card.tsx';
import { groupMatching } from './group-search.ts';

type FindingSection = Findings['sections'][number];
type Finding = FindingSection['findings'][number];

type Standing = Group['gate'] | 'approved';

const STANDINGS: readonly (readonly [Standing, string])[] = [
  ['fail', 'Forbidden by policy'],
  ['needs-approval', 'For approval'],
  ['approved', 'Approved'],
  ['pass', 'No approval needed'],
];

const standingOf = ({ gate, approved }: Group): Standing => (gate === 'needs-approval' && approved ? 'approved' : gate);

const NO_CASES: ReadonlyMap<string, Case> = new Map();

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
  const cases = useAllCases(check.id, search !== '');
  const isSearching = search !== '' && cases.data === undefined;
  const groups = isSearching
    ? []
    : allGroups.flatMap((group) => groupMatching(group, cases.data ?? NO_CASES, search) ?? []);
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
        {isSearching && <Loaded query={cases}>{() => null}</Loaded>}
        {!isSearching && groups.length === 0 && found.every(({ findings }) => findings.length === 0) && (
          <Notice title="Nothing matches the search" />
        )}
        {findingsThat(({ failsCheck }) => failsCheck)}
        {STANDINGS.map(([standing, title]) => (
          <Section
            key={standing}
            title={title}
            items={groups.filter(({ group }) => standingOf(group) === standing)}
            noun="group"
          >
            {({ group, within }) => <GroupCard key={group.fingerprint} check={check} group={group} within={within} />}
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
      <Part name={title}>
        <Paged items={items} size={8} noun={noun}>
          {children}
        </Paged>
      </Part>
    </section>
  );
}

function FindingCard({ finding: { diagnostic, otherPlaces, variants, cases } }: { finding: Finding }): ReactNode {
  return (
    <DiagnosticView diagnostic={diagnostic}>
      {variants.length > 0 && (
        <section className="stack-tight" aria-label="Likewise">
          <Part name="variants">
            <Paged items={variants} size={3} step={50} noun="message">
              {(variant) => (
                <p key={variant}>
                  <span className="muted">Likewise:</span> {visible(variant)}
                </p>
              )}
            </Paged>
          </Part>
        </section>
      )}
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

function isFound({ diagnostic, variants, cases }: Finding, search: string): boolean {
  return [diagnostic.message, diagnostic.code, placeOf(diagnostic), ...variants, ...cases].some((text) =>
    includesText(text, search),
  );
}
