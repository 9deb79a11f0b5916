import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { modelServer, withUsage } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

/** A dream, a review, an undo and a pause, with no config. */
export function settledState() {
  return restore('state-format-1', 'sample', ['./memory', '--state', './state']);
}

/**
 * A configured namespace with work of every kind left: a suspect, a lesson that waits to recur, five held changes, and
 * a worker's batch that judges the suspect. `batch.json` is that batch as the service received it.
 */
export function waitingState() {
  return restore('state-format-1-waiting', 'shop', ['shop']);
}

/** Puts a fixture's files where the release that wrote them, in `/srv/NAME`, would look for them. Fixtures never change. */
function restore(fixture, name, target) {
  const root = join(tempDir(), name);
  const memory = join(root, 'memory');
  const stateDir = `state/${name}-memory-${createHash('sha256').update(memory).digest('hex').slice(0, 16)}`;
  const files = readFiles(fileURLToPath(new URL(`../../fixtures/${fixture}`, import.meta.url)));
  for (const [path, text] of Object.entries(files)) {
    const place = path.replace(/^state\//, `${stateDir}/`).replace(/^state-root\//, 'state/');
    writeFiles(root, { [place]: text.replaceAll(`/srv/${name}`, root) });
  }
  const stateFiles = () => readFiles(join(root, stateDir));

  /** Gives the command's JSON, and throws if it could not run. */
  async function command(verb, args = [], env = {}) {
    const { code, stdout, json } = await memdream([verb, ...target, ...args, '--json'], { cwd: root, env });
    if (code === 2) throw new Error(stdout);
    return json();
  }
  return {
    root,
    command,
    stateFiles,
    notes: () => readFiles(memory),
    stored: (path) => JSON.parse(stateFiles()[path]),
    heldIds: async () => Object.fromEntries((await command('review')).held.map(({ rule, id }) => [rule, id])),
  };
}

/** A model whose service has finished the waiting state's batch. At the batch price, its one reply costs 4 cents. */
export async function serverWithBatch({ root, command, stateFiles }) {
  const edits = [{ old: 'Mondays', new: 'Fridays' }];
  const answer = scripted({ corrections: [{ note: 'oncall.md', quote: 'The pager rotates on Fridays now', edits }] });
  const batch = JSON.parse(readFiles(root)['batch.json']);
  const [sent] = batch.requests;
  const server = await modelServer((request) => withUsage(answer(request), { output: request === sent ? 8000 : 0 }));
  server.batches.created.push(batch);
  await server.batches.end(batch);

  async function expectCollected() {
    // Only requests with the batch's own prompt count: once that is rewritten, the suspect is rightly judged anew.
    const asked = [...server.requests, ...server.batches.created.slice(1).flatMap(({ requests }) => requests)];
    expect(asked.filter(({ params }) => params.system === sent.params.system)).toEqual([]);
    expect(batch.removed).toBe(true);
    expect(Object.keys(stateFiles())).toContain(`replies/${sent.id}.json`);
    expect([stateFiles()['pending.json'], stateFiles()['pin.json']]).toEqual([undefined, undefined]);

    expect((await command('review')).held.map(({ note }) => note)).toContain('oncall.md');
    const payments = stateFiles()['spend.jsonl'].split('\n').filter(Boolean);
    expect(payments.reduce((total, line) => total + JSON.parse(line).cost, 0)).toBeCloseTo(2.16 + 0.04);
    for (const allowance of [stateFiles()['allowance.json'], readFiles(root)['state/allowance.json']])
      expect(JSON.parse(allowance).days['2026-12-26']).toEqual({ spent: 0.04, held: 0 });
  }
  return { env: server.env, expectCollected };
}
