import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { errorMessage, MemdreamError } from '../errors.ts';
import type { Layout } from '../memory/layout.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { modesOf } from '../store/commit.ts';
import { ignoring } from '../store/disk.ts';
import { type Planned, RaceError, type Store } from '../store/store.ts';
import { readLocked, withLockRetries } from './locking.ts';
import { assertFitName } from './memory-tool-content.ts';
import { create, insert, remove, rename, replace, type ToolEdit } from './memory-tool-edits.ts';
import { assertNoRules, pathIn, Refusal, ROOT } from './memory-tool-paths.ts';
import { view } from './memory-tool-view.ts';

const [path, text] = [z.string(), z.string()];
const commands = z.discriminatedUnion('command', [
  z.object({ command: z.literal('view'), path, view_range: z.tuple([z.int(), z.int()]).nullish() }),
  z.object({ command: z.literal('create'), path, file_text: text }),
  z.object({ command: z.literal('str_replace'), path, old_str: text.min(1), new_str: text.nullish() }),
  z.object({ command: z.literal('insert'), path, insert_line: z.int(), insert_text: text }),
  z.object({ command: z.literal('delete'), path }),
  z.object({ command: z.literal('rename'), old_path: path, new_path: path }),
]);
type Command = z.infer<typeof commands>;
type Write = Exclude<Command, { command: 'view' }>;

/** Runs the commands of the `memory_20250818` tool. The message of any error is written for the model. */
export function memoryCommands(opened: OpenNamespace): (input: unknown) => Promise<string> {
  if (opened.store.isHosted) {
    throw new MemdreamError(
      `${opened.namespace.name} is a hosted store, which the memory tool does not serve. Attach the store to the agent's session, or give the namespace a memory folder.`,
    );
  }
  // The SDK starts all tool calls of a reply at once, but a later call may depend on an earlier one.
  const inOrder = pLimit(1);
  return (input) =>
    inOrder(() => run(opened, input)).catch((error) => {
      if (error instanceof RaceError)
        throw new Refusal('Another program keeps changing that file, so nothing was written. View it, then try again.');
      throw error instanceof Refusal ? error : failure(opened.store, error);
    });
}

async function run(opened: OpenNamespace, input: unknown): Promise<string> {
  const { store } = opened;
  assertNotPaused(opened);
  const { data: command, error } = commands.safeParse(input);
  if (!command) throw new Refusal(`Correct the command:\n${z.prettifyError(error)}`);

  if (command.command === 'view') {
    return readLocked(store, () => {
      assertNotPaused(opened);
      const layout = opened.layout();
      const note = pathIn(store.memory, layout, command.path);
      const reply = view(store.memory, layout, note, command.view_range);
      store.audit({ actor: 'agent', action: 'read', note: note || undefined, size: Buffer.byteLength(reply) });
      return reply;
    });
  }
  // Check the name before taking the lock, because the first scan for secrets has to load its rules.
  await assertFitName(newName(command));
  return withLockRetries(() => store.commitPlanned(() => planWrite(opened, command)));
}

async function planWrite(opened: OpenNamespace, command: Write): Promise<Planned<string>> {
  const { store } = opened;
  assertNotPaused(opened);
  const layout = opened.layout();
  const { files, reply, emptied = [], origins = {} } = await editFor(store.memory, layout, command);
  for (const file of files) assertNoRules(file.path);
  const old = modesOf(store, Object.values(origins));
  const modes = Object.fromEntries(Object.entries(origins).map(([to, from]) => [to, old[from] ?? 0o600]));
  mkdirSync(store.memory, { recursive: true });
  const onCommitted = (): void => {
    for (const directory of emptied) ignoring(['ENOENT', 'ENOTEMPTY'], () => rmdirSync(join(store.memory, directory)));
    for (const { path: note, before, after } of files) {
      const action = after === undefined ? 'delete' : 'write';
      store.audit({ actor: 'agent', action, note, size: Buffer.byteLength(after ?? before ?? '') });
    }
  };
  return { result: reply, commit: { files, records: {}, modes, layout }, onCommitted };
}

function newName(command: Write): string {
  if (command.command === 'rename') return command.new_path;
  return command.command === 'create' ? command.path : '';
}

function editFor(memory: string, layout: Layout, command: Write): ToolEdit | Promise<ToolEdit> {
  if (command.command === 'rename')
    return rename(memory, pathIn(memory, layout, command.old_path), pathIn(memory, layout, command.new_path));
  const note = pathIn(memory, layout, command.path);
  switch (command.command) {
    case 'create':
      return create(memory, note, command.file_text);
    case 'str_replace':
      return replace(memory, note, command.old_str, command.new_str ?? '');
    case 'insert':
      return insert(memory, note, command.insert_line, command.insert_text);
    case 'delete':
      return remove(memory, note);
  }
}

function assertNotPaused(opened: OpenNamespace): void {
  if (!opened.isPaused()) return;
  throw new Refusal(
    'Memory is paused for this person: nothing can be read or saved. Go on without it, and do not retry.',
  );
}

/** The model may repeat the message to a customer, so it has no path of this machine. */
function failure(store: Store, cause: unknown): MemdreamError {
  const message = errorMessage(cause)
    .replaceAll(store.memory, ROOT)
    .replaceAll(store.dir, '(state)')
    .replaceAll(dirname(store.dir), '(state)');
  return new MemdreamError(`The memory is unavailable, so go on without it. ${message}`, { cause });
}
