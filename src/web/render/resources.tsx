import { Box, Boxes, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useNestedRenders } from '../api/renders.ts';
import type { RenderResult } from '../api/types.ts';
import { useAddress } from '../ui/address.ts';
import { type Choice, Picker } from '../ui/picker.tsx';
import { Callout, Notice } from '../ui/states.tsx';
import { RENDER_LOOKS, StatusIcon } from '../ui/status.tsx';
import { Manifest } from './manifest.tsx';
import { type TreeNode, treeOf } from './tree.ts';

/** The tree of resources, beside the manifest of the chosen one. */
export function Resources({ id, result }: { id: string; result: RenderResult }): ReactNode {
  const address = useAddress();
  const { data: nested, error } = useNestedRenders(id);
  const nodes = useMemo(() => treeOf(result, nested?.items ?? []), [result, nested]);
  return (
    <>
      {error && <Callout tone="warn">Any nested XRs are shown without their resources. {error.message}</Callout>}
      <Picker
        label="Resources"
        filterLabel="Filter by key or kind"
        choices={nodes.map(choiceOf)}
        chosen={address.read('resource')}
        parameter="resource"
        clears="field"
      >
        {(chosen) => {
          const node = nodes.find((candidate) => candidate.id === chosen);
          return node ? <Manifest key={chosen} renderId={id} node={node} /> : <Notice title="Choose a resource" />;
        }}
      </Picker>
    </>
  );
}

function choiceOf(node: TreeNode): Choice {
  return { id: node.id, label: node.key, note: node.kind, depth: node.depth, icon: <NodeIcon node={node} /> };
}

function NodeIcon({ node: { depth, object, nested } }: { node: TreeNode }): ReactNode {
  if (!object) return <Trash2 className="toned tone-bad" />;
  if (nested && !nested.result) return <StatusIcon look={RENDER_LOOKS.failed} />;
  return depth === 0 || nested ? <Boxes className="toned tone-busy" /> : <Box className="muted" />;
}
