import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { stepsOf } from './calls.ts';
import { asString, type JsonObject, objectsIn } from './formats/format.ts';
import { spelledAsOnDisk } from './spelling.ts';

/** What a tool call did to a note. Actions are used to date notes and count reads, never as evidence. */
export type NoteAction =
  | { kind: 'read'; note: string }
  /** `replaced` is undefined when the whole file was written. */
  | { kind: 'write'; note: string; text: string; replaced?: string }
  | { kind: 'rename'; note: string; to: string };

/** `file` and `line` are the place of the call in its log. */
export type NoteAccess = NoteAction & {
  id: string;
  file: string;
  line: number;
  session: string;
  time: string | undefined;
};

const MEMORY_FOLDER = /(?:^|\/)memor(?:y|ies)(?:\/|$)/g;
const CERTAINLY_MEMORY = /^\/memories(?:\/|$)|\/projects\/(?:[A-Za-z]-)?-[^/]+\/memory(?:\/|$)|(?:^|\/)MEMORY\.md$/;
/** How an agent that works beside its memory names the folder, or all that is in it. */
const WHOLE_FOLDER = /^(?:\.\/)?(memor(?:y|ies))\/(\**)$/;
const SUBAGENT_FOLDER = /(?:^|\/)(agent-memory(?:-local)?\/[^/]+)(?:\/|$)/;
const IN_CLAUDE_FOLDER = /(?:^|\/)\.claude[^/]*\/agent-memory(?:-local)?(?:\/|$)/;
/** Stands for a path in another agent's memory. What is read there is no evidence, and no note of this memory. */
const ELSEWHERE = '';
const EDITOR_COMMAND = /^(?:view|create|str_replace|insert|delete|rename)$/;
const REDIRECTION = />\s*("[^"]*"|'[^']*'|[^\s&>]+)/g;
/** Matches `bash -lc '…'` and its like, whose quoted word is a command of its own. */
const INNER_SHELL =
  /\b(?:(?:ba|da|z)?sh|pwsh|powershell)(?:\.exe)?(?: +-\w+){0,3} +-(?:\w{0,3}c|command) +(["'])(.*?)\1/gis;
const PRINTS_A_FILE = /^(?:cat|head|tail|less|more|bat|nl|type|get-content)$/i;
const SHELL_WORD = /"([^"]*)"|'([^']*)'|([^\s;|&<>()]+)/g;

/**
 * The actions of a call that touches the memory, or undefined for any other call. The logged path is the one
 * on the machine that wrote the log, so a note is known by the part after `memory/` or `memories/`.
 */
export function memoryActions(tool: string, input: JsonObject, folder: string): NoteAction[] | undefined {
  const steps = stepsOf(tool, input)?.map((step) => memoryActions(step.tool, step.input, folder));
  if (steps) return steps.some(Boolean) ? steps.flatMap((actions) => actions ?? []) : undefined;
  const command = tool === 'memory' ? undefined : asString(input.command);
  if (command !== undefined && !EDITOR_COMMAND.test(command))
    return command.normalize().includes(folder.normalize()) || /memor/i.test(command)
      ? shellActions(command, folder)
      : undefined;

  const note = noteAt(asString(input.file_path ?? input.path ?? input.old_path) ?? '', folder);
  if (note === undefined) return tool === 'memory' ? [] : undefined;
  if (note === ELSEWHERE) return [];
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
  let entered: string | undefined;
  const pathsIn = (words: string[]): string[] =>
    words.flatMap((word) => {
      const isRelative = entered !== undefined && /^[^/].*\.md$/.test(word) && !/memor[^/]*\//i.test(word);
      return noteAt(isRelative ? `${entered}/${word.replace(/^\.\//, '')}` : word, folder) ?? [];
    });
  for (const step of command.replace(INNER_SHELL, ';$2;').split(/&&|\|\||[;|\n]/)) {
    const words = wordsOf(step.replace(REDIRECTION, ' ').replace(/^(\s*cd (?:\.\/)?memor\w+)\s*$/, '$1/'));
    const paths = pathsIn(words);
    const outputs = pathsIn(wordsOf(step.match(REDIRECTION)?.join(' ') ?? ''));
    const notes = paths.filter(isOneNote);
    const [note, to] = notes;
    const program = (words[0] === 'git' ? words[1] : words[0]) ?? '';
    touches ||= paths.length + outputs.length > 0;
    if (program === 'cd') entered = words.findLast((word) => noteAt(word, folder) !== undefined)?.replace(/[/\\]$/, '');
    else if (program === 'mv' && note && to && paths.length === 2) actions.push({ kind: 'rename', note, to });
    else if (PRINTS_A_FILE.test(program) || (program === 'sed' && words[1] === '-n'))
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
  const note = composedNoteAt(logged.replaceAll('\\', '/').normalize(), folder.replaceAll('\\', '/').normalize());
  if (!note || note === note.normalize('NFD')) return note;
  return relative(spelledAsOnDisk(folder), spelledAsOnDisk(join(folder, note))).replaceAll(sep, '/');
}

function composedNoteAt(path: string, folder: string): string | undefined {
  if (`${path}/`.startsWith(`${folder}/`)) return path.slice(folder.length + 1);
  if (!/memor/i.test(path)) return undefined;
  const [own, used] = [SUBAGENT_FOLDER.exec(folder)?.[1], SUBAGENT_FOLDER.exec(path)];
  if (used && used[1] === own) {
    // A folder of this name that exists here is another scope's. One that does not has moved, or is on another machine.
    const end = used.index + used[0].length;
    return /^(?:\/|\w:)/.test(path) && existsSync(path.slice(0, end)) ? ELSEWHERE : path.slice(end);
  }
  if (IN_CLAUDE_FOLDER.test(path) || (used && /\/MEMORY\.md$/.test(path))) return ELSEWHERE;
  const [, name, rest] = WHOLE_FOLDER.exec(path) ?? [];
  if (name && folder.endsWith(`/${name}`) && !CERTAINLY_MEMORY.test(folder)) return rest;
  const note = mainNoteAt(path);
  return note !== undefined && own !== undefined && IN_CLAUDE_FOLDER.test(folder) ? ELSEWHERE : note;
}

function mainNoteAt(path: string): string | undefined {
  const last = [...path.matchAll(MEMORY_FOLDER)].at(-1);
  const rest = last ? path.slice(last.index + last[0].length) : path.slice(path.lastIndexOf('/') + 1);
  return CERTAINLY_MEMORY.test(path) || (last && /\.md$/i.test(rest)) ? rest : undefined;
}
