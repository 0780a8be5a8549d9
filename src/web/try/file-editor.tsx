import { useMutation } from '@tanstack/react-query';
import { FilePlus2, type LucideIcon, Pencil, Trash2, Upload } from 'lucide-react';
import { type DragEvent, type ReactNode, useRef } from 'react';
import { Editor } from '../code/editor/editor.tsx';
import type { Marks } from '../code/editor/marks.ts';
import { FileTabs, useChosenFile } from '../code/file-tabs.tsx';
import { Callout } from '../ui/states.tsx';
import { askForPath, removeFile, renameFile } from './changing-files.ts';
import { type Files, type Reading, readDropped, readPicked, someOf } from './dropped-files.ts';

const BLANK: Files = { 'manifests.yaml': '' };

interface FileEditorProps {
  files: Files;
  marksOf: (name: string) => Marks;
  onEdit: (files: Files) => void;
  onAdd: (reading: Reading) => void;
}

export function FileEditor({ files: given, marksOf, onEdit, onAdd }: FileEditorProps): ReactNode {
  const files = Object.keys(given).length > 0 ? given : BLANK;
  const names = Object.keys(files);
  const [name, choose] = useChosenFile(names);
  const reading = useMutation({ mutationFn: (read: Promise<Reading>) => read, onSuccess: (read) => onAdd(read) });
  const skipped = reading.data?.skipped ?? [];

  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer.types.includes('Files');
  function drop(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    reading.mutate(readDropped(event.dataTransfer));
  }
  function withNewPath(current: string, change: (path: string) => Files): void {
    const path = askForPath(files, current);
    if (path === undefined) return;
    onEdit(change(path));
    choose(path);
  }
  function remove(): void {
    const left = removeFile(files, name);
    if (left) onEdit(left);
  }

  return (
    <div className="card file-sheet" onDragOver={(event) => hasFiles(event) && event.preventDefault()} onDrop={drop}>
      <div className="file-bar">
        <FileTabs names={names} />
        <span className="pushed" />
        <Tool icon={FilePlus2} label="New file" onClick={() => withNewPath('', (path) => ({ ...files, [path]: '' }))} />
        <FilePicker onPick={(picked) => reading.mutate(readPicked(picked))} />
        <Tool
          icon={Pencil}
          label={`Rename ${name}`}
          onClick={() => withNewPath(name, (path) => renameFile(files, name, path))}
        />
        <Tool icon={Trash2} label={`Remove ${name}`} onClick={remove} />
      </div>
      {reading.error && <Callout tone="bad">{reading.error.message}</Callout>}
      {skipped.length > 0 && (
        <Callout tone="plain">Left out: {someOf(skipped)}. Add any that the Composition needs by itself.</Callout>
      )}
      <Editor
        name={name}
        text={files[name] ?? ''}
        marks={marksOf(name)}
        onChange={(text) => onEdit({ ...files, [name]: text })}
      />
    </div>
  );
}

function Tool({ icon: Icon, label, onClick }: { icon: LucideIcon; label: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className="button quiet" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}

function FilePicker({ onPick }: { onPick: (files: FileList) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Tool icon={Upload} label="Add files" onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files?.length) onPick(target.files);
          // So that the same file can be picked again after an edit.
          target.value = '';
        }}
      />
    </>
  );
}
