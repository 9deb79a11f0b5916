import { isFitName } from '../config/entries.ts';
import { PRESETS, type PresetName } from '../memory/layout.ts';
import { findNamespace } from '../namespace/find.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { paintFor, safe, shortPath, type View } from '../report/terminal.ts';
import { Store } from '../store/store.ts';
import { shellWord } from '../text/wording.ts';
import { inform } from './output.ts';

export interface FleetFlags {
  config?: string;
  state?: string;
  /** `--no-repo` gives false. */
  repo?: string | false;
}

/** The flags that every command on a namespace takes. */
export interface TargetFlags extends FleetFlags {
  json?: boolean;
  transcripts?: string[];
  rules?: string[];
  layout?: PresetName;
}

type FoundTarget = { found: Namespace; view: View };

/** Resolves a target without the config reader, which is slow to load. `memory` is a configured name's folder. */
export function findTarget(target: string | undefined, flags: TargetFlags, memory = target): FoundTarget {
  const { transcripts, rules, repo } = flags;
  const found = findNamespace(memory, { transcripts, rules, repo, cwd: process.cwd(), env: process.env });
  if (flags.layout) found.layout = PRESETS[flags.layout];
  if (target === undefined) inform(`Memory: ${safe(shortPath(found.memory))}`);
  return { found, view: viewOf(target === undefined ? folderWord(found.memory) : typedWord(target), flags) };
}

export interface Target {
  opened: OpenNamespace;
  view: View;
}

/** Opens a folder that is in no config. */
export function folderTarget({ found, view }: FoundTarget, stateRoot: string | undefined): Target {
  return { opened: new OpenNamespace(found, new Store(found.memory, stateRoot)), view };
}

/** Builds the view for one namespace. `word` is its name or folder, quoted for use in suggested commands. */
export function viewOf(word: string, flags: FleetFlags): View {
  const options = (['config', 'state'] as const).flatMap((name) =>
    flags[name] ? [`--${name}`, shellWord(flags[name])] : [],
  );
  const repoOption = flags.repo === false ? '--no-repo' : flags.repo && safe(`--repo ${shellWord(flags.repo)}`);
  return { paint: paintFor(process.stdout, process.env), target: safe([word, ...options].join(' ')), repoOption };
}

function typedWord(target: string): string {
  return shellWord(target.startsWith('-') ? `./${target}` : target);
}

/** A relative folder gets a leading `./`, or it could be mistaken for a configured name. */
function folderWord(memory: string): string {
  const path = shortPath(memory);
  if (path.startsWith('~/')) return `~/${shellWord(path.slice(2))}`;
  return typedWord(isFitName(path) ? `./${path}` : path);
}
