import { findNamespace } from '../namespace/find.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { paintFor, safe, shortPath, type View } from '../report/terminal.ts';
import { Store } from '../store/store.ts';
import { shellWord } from '../text/wording.ts';
import { inform } from './output.ts';

/** The flags that every command on a namespace takes. */
export interface TargetFlags {
  json?: boolean;
  state?: string;
  transcripts?: string[];
}

export interface Target {
  namespace: Namespace;
  store: Store;
  view: View;
}

export function openTarget(target: string | undefined, flags: TargetFlags): Target {
  const namespace = findNamespace(target, { transcripts: flags.transcripts, cwd: process.cwd(), env: process.env });
  if (target === undefined) inform(`Memory: ${safe(shortPath(namespace.memory))}`);
  const typed =
    target === undefined
      ? shortPath(namespace.memory).replace(/^(~\/)?(.*)/s, (_, home = '', rest) => home + shellWord(rest))
      : shellWord(target);
  const words = [typed, ...(flags.state ? ['--state', shellWord(flags.state)] : [])];
  const view = { paint: paintFor(process.stdout, process.env), target: safe(words.join(' ')) };
  return { namespace, store: new Store(namespace.memory, flags.state), view };
}
