import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { viaCommand } from '../model/access.ts';
import { expandHome, homeOf } from '../namespace/paths.ts';
import { ignoring } from '../store/disk.ts';
import type { Diagnoses } from './diagnoses.ts';

const WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>])+|\S/gs;
const BEFORE_PROGRAM = /^(?:\w+=|(?:env|exec|-u)$)/;
const IS_PROGRAM = 'case $1 in */*) test -f "$1" && test -x "$1" ;; *) command -v -- "$1" ;; esac';
const CMD_BUILTINS = /^(?:call|cd|echo|for|if|pushd|set|start|type)$/i;

/** What the system's shell would make of a command line. */
interface Reading {
  /** Why the line cannot be run at all. */
  fault?: string;
  /** Undefined if only the shell's expansion could tell. */
  program?: string | undefined;
  isInstalled?: boolean;
}

/** The command is never run, as that could cost money, nor shown, as it could hold a secret. */
export function checkVia(found: Diagnoses, via: string, env: NodeJS.ProcessEnv): void {
  const { line } = viaCommand(via, env);
  const { fault, program, isInstalled } = (process.platform === 'win32' ? readAsCmd : readAsSh)(line, env);
  if (fault) {
    found.add('model', 'wrong', fault);
  } else if (program === undefined) {
    found.add('model', 'skipped', 'Only running the via command would show its program. Try: memdream run --dry-run');
  } else if (isInstalled) {
    found.add('model', 'ok', `The via command starts with ${program}, which is installed. It was not run.`);
  } else {
    const message = `The via command starts with ${program}, which was not found or cannot be run. Install it, or give its full path.`;
    found.add('model', 'wrong', message);
  }
}

function readAsSh(line: string, env: NodeJS.ProcessEnv): Reading {
  const sh = (...args: string[]) => spawnSync('/bin/sh', args, { env, stdio: 'ignore' });
  const { error, status } = sh('-n', '-c', '--', line);
  if (error) return { fault: 'The via command needs /bin/sh, which cannot be run. Install it, or use an API key.' };
  if (status !== 0) return { fault: 'The via command is not valid shell. Check its quotes in the config.' };
  const program = programOf(line);
  if (program === undefined) return {};
  return { program, isInstalled: sh('-c', IS_PROGRAM, 'sh', expandHome(program, homeOf(env))).status === 0 };
}

/** cmd.exe cannot check a line without running it. It tries the current folder and PATH, with each of PATHEXT. */
function readAsCmd(line: string, env: NodeJS.ProcessEnv): Reading {
  const program = /^\s*@?((?:"[^"]*"|[^\s&|<>"])+)/.exec(line)?.[1]?.replaceAll('"', '');
  if (!program || /[%^(=]/.test(program) || CMD_BUILTINS.test(program)) return {};
  const folders = ['.', ...(env.PATH ?? env.Path ?? '').replaceAll('"', '').split(';')];
  const endings = ['', ...(env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';')];
  const isFile = (path: string): boolean =>
    ignoring(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'], () => statSync(path).isFile()) ?? false;
  const isInstalled = folders.some((folder) => endings.some((ending) => isFile(resolve(folder, program + ending))));
  return { program, isInstalled };
}

/** Returns the program that a command line starts, or undefined if only the shell's expansion could tell. */
function programOf(line: string): string | undefined {
  const words: string[] = line.match(WORD) ?? [];
  const at = words.findIndex((word, i) => !BEFORE_PROGRAM.test(word) && words[i - 1] !== '-u');
  const word = words[at];
  if (!word || /^[-#]|[$*?{;&|<>\\=]/.test(word) || /[(`]/.test(words.slice(0, at + 1).join(' '))) return undefined;
  return word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
}
