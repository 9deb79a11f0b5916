import { join } from 'node:path';
import { createMemoryTool } from '../../src/index.ts';
import { Store } from '../../src/store/store.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';

/** A memory folder with these notes, and its tool. `call` gives the reply as the model would see it. */
export function ownMemory(notes = {}) {
  const dir = tempDir();
  const [memory, options] = [join(dir, 'memories'), { state: join(dir, 'state') }];
  writeFiles(memory, notes);
  const tool = createMemoryTool(memory, options);
  const call = (command, fields) => tool.run({ command, ...fields }).catch((error) => `Error: ${error.message}`);
  return { dir, memory, options, tool, call, store: new Store(memory, options.state), files: () => readFiles(memory) };
}
