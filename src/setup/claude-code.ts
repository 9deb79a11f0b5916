import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import lockfile from 'proper-lockfile';
import { errorCode, MemdreamError } from '../errors.ts';
import { asObject } from '../evidence/transcripts/formats/format.ts';
import { statOf } from '../store/disk.ts';
import { shellWord } from '../text/wording.ts';
import { type Change, type Edit, textOf, usersFile } from './change.ts';
import { type JsonPath, JsonText } from './json-text.ts';
import { launchWords } from './launcher.ts';
import type { Places } from './places.ts';
import type { Receipt } from './receipt.ts';

/** Each event, with the fields of its matcher group. */
const EVENTS = { SessionStart: {}, SessionEnd: {}, PostToolUse: { matcher: 'Read' } };
const HOOK_WORDS = ['hook', '--from', 'setup'];
const OURS = /\bhook\b.* --from[ =]setup\b/;
const BY_HAND = /memdream(?:.*main\.js|[\w.@]*)['"]? +hook\b/;
const SERVER = ['mcpServers', 'memdream'];

/** What the user's settings say about memdream. */
export interface Standing {
  hasPlugin: boolean;
  hooksAreOff: boolean;
  /** The events for which the user wrote a memdream hook. */
  byHand: string[];
}

export function standingIn({ settings }: Places): Standing {
  const json = parsed(settings, textOf(settings));
  const plugins = Object.entries(asObject(json.get(['enabledPlugins'])) ?? {});
  return {
    hasPlugin: plugins.some(([name, isOn]) => name.startsWith('memdream@') && isOn),
    hooksAreOff: json.get(['disableAllHooks']) === true,
    byHand: Object.keys(EVENTS).filter((event) => hooksOf(json, event).some(isByHand)),
  };
}

/** Adds the hooks to `file`, or takes them out. An event that has the user's own memdream hook gets no second one. */
export function planHooks(places: Places, file: string, isWanted: boolean, receipt: Receipt): Change[] {
  const [program = '', ...words] = [...launchWords(places), ...HOOK_WORDS];
  // A hook with `args` needs no shell, and on Windows there is no telling which shell would read the line.
  const hook =
    places.platform === 'win32'
      ? { command: program, args: words }
      : { command: [program, ...words].map(shellWord).join(' ') };
  const isCurrent = ({ line }: Hook): boolean => line.startsWith(hook.args ? lineOf(hook) : `${shellWord(program)} `);
  const containers = [...Object.keys(EVENTS).map((event) => ['hooks', event]), ['hooks']];

  return planJson(file, containers, receipt.hooksIn, isWanted, (json, lines) => {
    for (const [event, fields] of Object.entries(EVENTS)) {
      const hooks = hooksOf(json, event);
      const isNeeded = isWanted && !hooks.some(isByHand);
      const ours = hooks.filter(({ line }) => OURS.test(line));
      const kept = isNeeded ? ours.find(isCurrent) : undefined;
      for (const { path, isAlone } of ours.filter((each) => each !== kept).reverse()) {
        json.remove(isAlone ? path.slice(0, -2) : path);
        lines.push(`- ${event}`);
      }
      if (!isNeeded || kept) continue;
      const groups = listAt(json, ['hooks', event]);
      json.add(['hooks', event, groups.length], { ...fields, hooks: [{ type: 'command', ...hook }] });
      lines.push(`+ ${[event, ...Object.values(fields)].join(' ')}: ${lineOf(hook)}`);
    }
  });
}

/** Adds the MCP server to `file`, or takes it out. One that the user has added under that name stays. */
export function planServer(places: Places, file: string, isWanted: boolean, receipt: Receipt): Change[] {
  const [command = '', ...args] = [...launchWords(places), 'mcp'];
  const changes = planJson(file, [['mcpServers']], receipt.serverIn, isWanted, (json, lines) => {
    const found = asObject(json.get(SERVER));
    if (isWanted && json.get(SERVER) === undefined) {
      json.add(SERVER, { type: 'stdio', command, args });
      lines.push(`+ MCP server memdream: ${lineOf({ command, args })}`);
    } else if (!isWanted && found?.command === command && (args.length === 1 || isDeepStrictEqual(found.args, args))) {
      json.remove(SERVER);
      lines.push('- MCP server memdream');
    }
  });
  return changes.map((change) => ({ ...change, apply: () => withClaudesLock(file, change.apply) }));
}

/** `containers` are those that the edit may create, innermost first. Each is removed again once it is empty. */
function planJson(
  file: string,
  containers: string[][],
  before: Record<string, string[]>,
  isWanted: boolean,
  change: (json: JsonText, lines: string[]) => void,
): Change[] {
  const edit: Edit = (text) => {
    // A file with nothing of ours to take out need not even parse.
    if (!isWanted && !/memdream|--from/.test(text ?? '')) return { text, lines: [] };
    const json = parsed(file, text);
    const present = containers.filter((path) => json.get(path) !== undefined);
    const unfit = present.find((path) => !(path.length === 1 ? asObject : Array.isArray)(json.get(path)));
    if (unfit && isWanted)
      throw new MemdreamError(
        `${file} was left as it is: "${unfit.join('.')}" has a form that Claude Code does not document. Repair it.`,
      );
    if (isWanted) before[file] ??= [...(text === undefined ? [] : [[]]), ...present].map(String);
    const lines: string[] = [];
    change(json, lines);
    if (lines.length === 0) return { text, lines };
    const isLeftOver = (path: string[]): boolean =>
      Object.keys(json.get(path) ?? 'absent').length === 0 && !(before[file] ?? ['']).includes(String(path));
    for (const path of containers) if (isLeftOver(path)) json.remove(path);
    return { text: isLeftOver([]) && !statOf(file)?.isSymbolicLink() ? undefined : json.text, lines };
  };
  return usersFile(file, edit, { backsUp: isWanted });
}

function parsed(file: string, text: string | undefined): JsonText {
  try {
    const json = new JsonText(text?.trim() ? text : '{}\n');
    if (asObject(json.get([]))) return json;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new MemdreamError(
    `${file} is not a valid JSON object, and was left as it is. Repair it: a comment or a comma before "}" is not allowed.`,
  );
}

interface Hook {
  path: JsonPath;
  line: string;
  /** Whether it is the only hook of its matcher group. */
  isAlone: boolean;
}

function hooksOf(json: JsonText, event: string): Hook[] {
  return listAt(json, ['hooks', event]).flatMap((_, group) => {
    const path = ['hooks', event, group, 'hooks'];
    const hooks = listAt(json, path);
    return hooks.map((hook, i) => ({
      path: [...path, i],
      line: lineOf(asObject(hook) ?? {}),
      isAlone: hooks.length === 1,
    }));
  });
}

function isByHand({ line }: Hook): boolean {
  return BY_HAND.test(line) && !OURS.test(line);
}

function lineOf({ command, args = [] }: { command?: unknown; args?: unknown }): string {
  return [command, args].flat().join(' ');
}

function listAt(json: JsonText, path: JsonPath): unknown[] {
  const value = json.get(path);
  return Array.isArray(value) ? value : [];
}

/** A running Claude Code rewrites this file often, and holds `FILE.lock` meanwhile, as proper-lockfile does. */
async function withClaudesLock(file: string, work: Change['apply']): Promise<void> {
  if (!existsSync(dirname(file))) return work();
  const retries = { retries: 60, minTimeout: 50, maxTimeout: 250 };
  const release = await lockfile.lock(file, { realpath: false, retries }).catch((error) => {
    throw errorCode(error) === 'ELOCKED' ? new MemdreamError(`Claude Code is holding ${file}. Close it.`) : error;
  });
  try {
    await work();
  } finally {
    await release();
  }
}
