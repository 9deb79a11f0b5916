import { asString, type JsonObject, objectsIn } from './formats/format.ts';

/** What a tool call did to a note. Actions are used to date notes and count reads, never as evidence. */
export type NoteAction =
  | { kind: 'read'; note: string }
  /** `replaced` is undefined when the whole file was written. */
  | { kind: 'write'; note: string; text: string; replaced?: string }
  | { kind: 'rename'; note: string; to: string };

export type NoteAccess = NoteAction & { id: string; session: string; time: string | undefined };

const MEMORY_FOLDER = /(?:^|\/)memor(?:y|ies)(?:\/|$)/g;
const CERTAINLY_MEMORY = /^\/memories(?:\/|$)|\/projects\/(?:[A-Za-z]-)?-[^/]+\/memory(?:\/|$)|(?:^|\/)MEMORY\.md$/;
const EDITOR_COMMAND = /^(?:view|create|str_replace|insert|delete|rename)$/;
const REDIRECTION = />\s*("[^"]*"|'[^']*'|[^\s&>]+)/g;
const SHELL_WORD = /"([^"]*)"|'([^']*)'|([^\s;|&<>()]+)/g;

/**
 * The actions of a call that touches the memory, or undefined for any other call. The logged path is the one
 * on the machine that wrote the log, so a note is known by the part after `memory/` or `memories/`.
 */
export function memoryActions(tool: string, input: JsonObject, folder: string): NoteAction[] | undefined {
  const command = tool === 'memory' ? undefined : asString(input.command);
  if (command !== undefined && !EDITOR_COMMAND.test(command))
    return command.includes(folder) || /memor/i.test(command) ? shellActions(command, folder) : undefined;

  const note = noteAt(asString(input.file_path ?? input.path ?? input.old_path) ?? '', folder);
  if (note === undefined) return tool === 'memory' ? [] : undefined;
  const to = noteAt(asString(input.new_path) ?? '', folder);
  if (to) return [{ kind: 'rename', note, to }];

  const edits = Array.isArray(input.edits) ? objectsIn(input.edits) : [input];
  const writes = edits.flatMap((edit): NoteAction[] => {
    const whole = asString(edit.content ?? edit.file_text);
    const text = asString(edit.new_string ?? edit.new_str ?? edit.insert_text);
    if (whole !== undefined) return [{ kind: 'write', note, text: whole }];
    return text === undefined
      ? []
      : [{ kind: 'write', note, text, replaced: asString(edit.old_string ?? edit.old_str) ?? '' }];
  });
  const reads = /\.\w+$/.test(note) && (/^(?:read|view)/i.test(tool) || input.command === 'view');
  return reads ? [{ kind: 'read', note }] : writes;
}

function shellActions(command: string, folder: string): NoteAction[] | undefined {
  const actions: NoteAction[] = [];
  let touches = false;
  let inside = false;
  const pathsIn = (words: string[]): string[] =>
    words.flatMap(
      (word) => noteAt(word, folder) ?? (inside && /^[^/].*\.md$/.test(word) ? word.replace(/^\.\//, '') : []),
    );
  for (const step of command.split(/&&|\|\||[;|\n]/)) {
    const words = wordsOf(step.replace(REDIRECTION, ' '));
    const paths = pathsIn(words);
    const outputs = pathsIn(wordsOf(step.match(REDIRECTION)?.join(' ') ?? ''));
    const notes = paths.filter(isOneNote);
    const [note, to] = notes;
    const program = (words[0] === 'git' ? words[1] : words[0]) ?? '';
    touches ||= paths.length + outputs.length > 0;
    if (program === 'cd') inside = paths.length > 0;
    else if (program === 'mv' && note && to && paths.length === 2) actions.push({ kind: 'rename', note, to });
    else if (/^(?:cat|head|tail|less|bat|nl)$/.test(program) || (program === 'sed' && words[1] === '-n'))
      actions.push(...notes.map((path): NoteAction => ({ kind: 'read', note: path })));
    const written = program === 'tee' ? notes : outputs.filter(isOneNote);
    actions.push(...written.map((path): NoteAction => ({ kind: 'write', note: path, text: command, replaced: '' })));
  }
  return touches ? actions : undefined;
}

function wordsOf(step: string): string[] {
  return Array.from(step.matchAll(SHELL_WORD), (match) => match[1] ?? match[2] ?? match[3] ?? '');
}

function isOneNote(path: string): boolean {
  return /^[^*$]+\.md$/i.test(path);
}

/** Returns a path relative to the memory folder, or undefined for others such as `src/memory/cache.ts`. */
function noteAt(logged: string, folder: string): string | undefined {
  const path = logged.replaceAll('\\', '/');
  if (`${path}/`.startsWith(`${folder.replaceAll('\\', '/')}/`)) return path.slice(folder.length + 1);
  if (!/memor/i.test(path)) return undefined;
  const last = [...path.matchAll(MEMORY_FOLDER)].at(-1);
  const rest = last ? path.slice(last.index + last[0].length) : path.slice(path.lastIndexOf('/') + 1);
  return CERTAINLY_MEMORY.test(path) || (last && /\.md$/i.test(rest)) ? rest : undefined;
}
