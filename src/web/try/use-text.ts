import { skipToken, type UseQueryResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { navigate } from 'wouter/use-browser-location';
import { get } from '../api/client.ts';
import { renderRoute, submitRender } from '../api/renders.ts';
import type { RenderInput } from '../api/types.ts';
import { useAddress, withQuery } from '../ui/address.ts';
import { draftAt, setDraft, useDrafts } from './drafts.ts';
import { EXAMPLES } from './examples.ts';
import { useKeepingProject } from './keeping-project.tsx';

/** The files being worked on. The address decides both them and the result, so Back changes the two together. */
export interface Text {
  readonly query: Pick<UseQueryResult<RenderInput>, 'data' | 'error' | 'refetch'>;
  /** Whether it differs from the render or example that it started from. */
  readonly isEdited: boolean;
  readonly isExample: boolean;
  /** The address of the latest edits that were made to another text. */
  readonly otherDraft: string | undefined;
  readonly edit: (input: RenderInput) => void;
  readonly discardEdits: () => void;
  /** Goes on to unrelated files, and leaves these where Back finds them. */
  readonly open: (input: RenderInput) => void;
  readonly render: (input: RenderInput) => void;
  readonly isRendering: boolean;
  readonly renderError: Error | null;
}

const NO_FILES: RenderInput = { files: {} };

const keyOfSent = (renderId: string): string[] => ['sent', renderId];
const startOfRender = (render: string): string => withQuery('/try', { render });

export function useText(): Text {
  const address = useAddress();
  const client = useQueryClient();
  const drafts = useDrafts();
  const [renderId, example] = [address.read('render'), address.read('example')];
  const start = renderId ? startOfRender(renderId) : withQuery('/try', { example, draft: address.read('draft') });
  // What this page sent is used while it has it, since the stored copy is masked.
  const stored = useQuery({
    queryKey: keyOfSent(renderId),
    queryFn: renderId ? () => get<RenderInput>(`${renderRoute(renderId)}/input`) : skipToken,
    staleTime: Infinity,
    gcTime: Infinity,
  });
  const original = renderId ? stored.data : (EXAMPLES.get(example)?.input ?? NO_FILES);
  const draft = drafts.get(start);

  const project = useKeepingProject();
  const submission = useMutation({
    mutationFn: ({ input }: { input: RenderInput; from: string }) =>
      submitRender({ ...input, xr: input.xr?.trim() || undefined }, project),
    onSuccess: ({ id }, { input }) => client.setQueryData(keyOfSent(id), input),
  });
  function showRender(id: string, sent: RenderInput, from: string): void {
    const latest = draftAt(from);
    // The user may have typed on while it rendered.
    if (latest && latest !== sent) setDraft(startOfRender(id), latest);
    const now = Object.fromEntries(new URLSearchParams(location.search));
    navigate(withQuery('/try', { ...now, render: id, draft: '', line: '' }));
    setDraft(from, undefined);
  }

  return {
    query: { data: draft ?? original, error: stored.error, refetch: stored.refetch },
    isEdited: draft !== undefined,
    isExample: draft === undefined && EXAMPLES.has(example) && isSame(original, EXAMPLES.get(example)?.input),
    otherDraft: [...drafts.keys()].findLast((other) => other !== start),
    edit: (input) => setDraft(start, isSame(input, original) ? undefined : input),
    discardEdits: () => setDraft(start, undefined),
    open(input) {
      const fresh = { draft: Date.now().toString(36) };
      setDraft(withQuery('/try', fresh), input);
      navigate(withQuery('/try', { ...fresh, project: address.read('project') }));
    },
    render: (input) =>
      submission.mutate({ input, from: start }, { onSuccess: ({ id }) => showRender(id, input, start) }),
    isRendering: submission.isPending,
    renderError: submission.variables?.from === start ? submission.error : null,
  };
}

function isSame(left: RenderInput | undefined, right: RenderInput | undefined): boolean {
  if (!left || !right || (left.xr ?? '') !== (right.xr ?? '')) return false;
  const files = Object.entries(left.files);
  return files.length === Object.keys(right.files).length && files.every(([name, text]) => right.files[name] === text);
}
