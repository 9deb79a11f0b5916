import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isNamedMemory } from '../namespace/folder.ts';
import { entriesOf, isWithin } from '../namespace/paths.ts';
import { subagentMemoriesIn, subagentMemoryAt } from '../namespace/subagents.ts';
import { groupBy } from '../text/lists.ts';
import { claudeCodeMemories } from './claude-code.ts';
import type { Config } from './config.ts';
import { ID } from './pattern.ts';

export interface Discovery {
  claudeCodeProjects: number;
  /** Paths are absolute. `tenants` is set only for a pattern. */
  entries: { name: string; memory: string; tenants?: number }[];
}

const DEEPEST = 4;
const NOT_SEARCHED = /^\.|^(?:node_modules|vendor|dist|build|target)$|[{}\p{Cc}]/u;
/** Two folders with the same layout may just be two projects, so a pattern needs three. */
const MIN_TENANTS = 3;
const TENANTS_NAME = /^(?:tenants|customers|users|accounts|clients|agents)$/i;

/** Finds the memory that a config could name: Claude Code's projects and subagents, and the memory folders below `folder`. */
export function discover(folder: string, places: Config['places']): Discovery {
  const projects = claudeCodeMemories(places);
  const memories = memoriesBelow(folder, places, DEEPEST).filter(
    (memory) => !projects.some((project) => isWithin(memory, project.memory) || isWithin(project.memory, memory)),
  );
  const taken = new Set(projects.map(({ name }) => name));
  const unique = (words: string): string => {
    const stem = words.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '') || 'memory';
    let name = stem;
    for (let n = 2; taken.has(name); n++) name = `${stem}-${n}`;
    taken.add(name);
    return name;
  };

  // Subagents have folders side by side as tenants do, but their logs lie elsewhere.
  const ofTenants = memories.filter((memory) => !subagentMemoryAt(memory, places.config));
  const shapes = [...groupBy(ofTenants, (memory) => shapeOf(memory, folder))];
  const isTenantTree = (shape: string, size: number): boolean =>
    shape.includes(ID) && (size >= MIN_TENANTS || TENANTS_NAME.test(basename(baseOf(shape))));
  const trees = shapes.filter(([shape, members]) => isTenantTree(shape, members.length));
  const inTrees = new Set(trees.flatMap(([, members]) => members));
  const fixed = memories
    .filter((memory) => !inTrees.has(memory))
    .map((memory) => ({ name: unique(basename(ownerOf(memory))), memory }));
  const patterns = trees.map(([shape, members]) => {
    const isBare = trees.length === 1 && !members.some((memory) => taken.has(basename(ownerOf(memory))));
    // No other generated name has a dot, so a tenant's name cannot collide with one.
    return { name: isBare ? ID : `${unique(basename(baseOf(shape)))}.${ID}`, memory: shape, tenants: members.length };
  });
  return { claudeCodeProjects: projects.length, entries: [...fixed, ...patterns] };
}

function memoriesBelow(folder: string, places: Config['places'], depth: number): string[] {
  if (depth === 0 || folder === places.config) return [];
  const ofSubagents = subagentMemoriesIn(join(folder, '.claude'), places.config).map(({ memory }) => memory);
  const below = entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !NOT_SEARCHED.test(entry.name))
    .map(({ name }) => join(folder, name))
    .flatMap((path) => (isMemory(path, places) ? [path] : memoriesBelow(path, places, depth - 1)));
  return [...ofSubagents, ...below];
}

/** A folder must be mostly Markdown, so that source code named `memory`, or with a MEMORY.md, is never rewritten. */
function isMemory(path: string, places: Config['places']): boolean {
  const files = entriesOf(path).filter((entry) => entry.isFile() && !entry.name.startsWith('.'));
  const notes = files.filter(({ name }) => /\.md$/i.test(name) && !/^readme\./i.test(name));
  if (notes.length * 2 <= files.length || isWithin(places.home, path)) return false;
  return isNamedMemory(path) || existsSync(join(path, 'MEMORY.md'));
}

function ownerOf(memory: string): string {
  return isNamedMemory(memory) ? dirname(memory) : memory;
}

function shapeOf(memory: string, folder: string): string {
  const owner = ownerOf(memory);
  return owner === folder ? memory : join(dirname(owner), ID, relative(owner, memory));
}

function baseOf(shape: string): string {
  return shape.slice(0, shape.indexOf(ID));
}
