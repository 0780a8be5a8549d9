import { Attachment } from './attachment.ts';
import { remembered } from './remembered.ts';

/** Gives each session a table of its own, for work that its later runs would repeat. With no session, nothing is kept. */
export function sessionTable<Key, Value>(): (session: object | undefined) => Map<Key, Value> | undefined {
  const tables = new Attachment<object, Map<Key, Value>>();
  return (session) => session && remembered(tables, session, () => new Map<Key, Value>());
}
