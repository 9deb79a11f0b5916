import { relative } from 'node:path';
import { EFFORTS } from '../model/request.ts';
import { isWithin } from '../namespace/paths.ts';
import { DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { count } from '../text/wording.ts';
import { LEVELS } from '../verify/trust.ts';
import { DEFAULTS, machineTimeZone } from './config.ts';
import type { Discovery } from './discover.ts';

const quoted = JSON.stringify;

/** The text of a commented config for `folder`. If no memory was found, it enables future Claude Code projects. */
export function configText({ claudeCodeProjects, entries }: Discovery, folder: string): string {
  const written = (path: string): string => quoted(isWithin(path, folder) ? `./${relative(folder, path)}` : path);
  const { model, effort, apply, maxCost } = DEFAULT_SETTINGS;
  const found = entries.map(
    ({ name, memory, tenants }) =>
      `  ${quoted(name)}:${tenants ? ` # ${count(tenants, 'tenant')} now; new ones are picked up` : ''}\n    memory: ${written(memory)}\n`,
  );
  return `# What memdream dreams, when, and for how much. Paths are relative to this file.

# Every Claude Code project and subagent on this machine that has a memory (${claudeCodeProjects} now).
claudeCode: ${claudeCodeProjects > 0 || entries.length === 0}

# Without "transcripts", the logs beside each memory folder are read.
# A namespace may set its own model, effort, apply, via, repo, ttl, price, budget.dream and budget.day.
namespaces:
${found.join('')}  # example: { memory: ./example/memory, transcripts: [./example/chats] }
  # "eu-{id}": { memory: "./eu/{id}/memory", transcripts: ["./eu/{id}/chats"] }

# When the worker looks for namespaces that changed.
schedule:
  cron: ${quoted(DEFAULTS.cron)}
  tz: ${quoted(machineTimeZone())}
  # quietFor: 20m # with a frequent cron: wait until the transcripts have rested this long

# Caps in USD. Work that a cap cuts off is done later.
budget:
  dream: ${maxCost} # one dream
  day: ${DEFAULTS.dayBudget} # one namespace, a day
  night: ${DEFAULTS.nightBudget} # all namespaces, a night

# Changes above this level are held for review: ${LEVELS.join(', ')}.
apply: ${apply}

# Notes are checked against their project's git repository for free. Code goes to the model only if this names it.
# repo: auto # each project's own; or a path, or false

# model: ${model}
# effort: ${effort} # ${EFFORTS.join(', ')}
# ttl: 180d # report a note as expired when nothing has verified or rewritten it for this long
# batches: true # nightly dreams use the Message Batches API, at half price
# via: claude-login # use your Claude Code login, with no API key; or name a command
# state: ./state # where runs, replies and undo copies are kept
# worker: { concurrency: 4, port: 9464 } # with a port, it serves /health and /metrics
`;
}
