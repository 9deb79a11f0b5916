import { closeSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import type { ModelAccess } from '../model/access.ts';
import { requestLine } from '../model/batch-files.ts';
import { realIfExists } from '../namespace/paths.ts';

const REQUEST_START = /^\{\s*"custom_id":\s*"[^"]*",\s*"params":/;

/** Writes each request as it comes, so that a large export is never held in memory. */
export class RequestFile {
  readonly path: string;
  requests = 0;
  readonly #fd: number;

  constructor(path: string, memory: string) {
    this.path = path;
    if ((realIfExists(dirname(resolve(path))) + sep).startsWith(memory + sep))
      throw new MemdreamError(`${path} is inside the memory. Give --save-requests a path outside it.`);
    try {
      if (holdsSomethingElse(path))
        throw new MemdreamError(`${path} exists and holds no requests. Give --save-requests a new file.`);
      this.#fd = openSync(path, 'w', 0o600);
    } catch (error) {
      if (error instanceof MemdreamError) throw error;
      const code = errorCode(error);
      throw new MemdreamError(`Could not write ${path} (${code}). Check the path given to --save-requests.`);
    }
  }

  readonly modelAccess: ModelAccess = {
    kind: 'export',
    onRequest: (request) => {
      writeFileSync(this.#fd, requestLine(request));
      this.requests++;
    },
  };

  close(): void {
    closeSync(this.#fd);
  }
}

/** An old request file may be overwritten, but a transcript or paid replies must survive a mistyped name. */
function holdsSomethingElse(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return false;
  const [fd, head] = [openSync(path, 'r'), Buffer.alloc(200)];
  readSync(fd, head);
  closeSync(fd);
  return !REQUEST_START.test(head.toString());
}
