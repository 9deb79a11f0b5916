import type { Finds } from './words.ts';

/** The files that define scripts, each with how to list them. */
const MANIFESTS: [name: RegExp, scriptsIn: (text: string) => string[]][] = [
  [/(?:^|\/)(?:package|composer|deno)\.jsonc?$/, jsonScripts],
  [/(?:^|\/)(?:GNU)?makefile(?:\.(?:am|in|common))?$|\.mk$/i, makeTargets],
  [/(?:^|\/)\.?justfile$|\.just$/i, (text) => captures(text, /^(?:alias +([\w-]+) *:=|@?([\w-]+)[^:\n]*:(?!=))/gm)],
  [/(?:^|\/)Taskfile(?:\.\w+)?\.ya?ml$/i, (text) => captures(text, /^ {2,4}["']?([\w:-]+?)["']?:(?:\s|$)/gm)],
  [/(?:^|\/)Rakefile$|\.rake$/, (text) => captures(text, /^\s*task[ (]+["':]?([\w-]+(?::[\w-]+)*)/gm)],
  [/(?:^|\/)(?:pyproject\.toml|Pipfile|pixi\.toml|\.?mise\.toml)$/, tomlScripts],
];

export function definesScripts(path: string): boolean {
  return MANIFESTS.some(([name]) => name.test(path));
}

export function scriptFinder(names: string[]): (content: Buffer, path: string) => Finds {
  const wanted = new Set(names);
  return (content, path) => {
    const scripts = MANIFESTS.find(([name]) => name.test(path))?.[1](new TextDecoder().decode(content)) ?? [];
    return new Map(scripts.filter((name) => wanted.has(name)).map((name) => [name, true]));
  };
}

function jsonScripts(text: string): string[] {
  try {
    const { scripts, tasks } = JSON.parse(text);
    return Object.keys({ ...scripts, ...tasks });
  } catch {
    // A file with comments or conflict markers still has its scripts, so every key counts.
    return captures(text, /"([^"\n]+)"\s*:/g);
  }
}

function makeTargets(text: string): string[] {
  return captures(text, /^([^\s#:=][^#:=\n]*):(?!:*=)/gm).flatMap((targets) => targets.trim().split(/\s+/));
}

function tomlScripts(text: string): string[] {
  const tables = text.split(/^(?=\[)/m).filter((table) => /^\[[^\]]*(?:scripts|tasks)\]/.test(table));
  return [
    ...tables.flatMap((table) => captures(table, /^\s*["']?([\w:.-]+)["']?\s*=/gm)),
    ...captures(text, /^\[[\w.]*(?:scripts|tasks)\.["']?([\w:-]+)/gm),
  ];
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? match[2] ?? '');
}
