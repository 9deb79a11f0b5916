import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { shippedFile } from '../../src/package.ts';
import { licencesOf } from './licences.ts';
import { warmUp } from './warm-up.ts';

/**
 * These are large and no quick command needs them, so they are loaded from `node_modules`. Each must have a CommonJS
 * build, because Node 22 cannot `require` an ES module before 22.12.
 */
const NOT_BUNDLED = [
  '@anthropic-ai/sdk',
  '@hono/node-server',
  '@modelcontextprotocol/server',
  'bullmq',
  'hono',
  'ioredis',
  'node-sqlite3-wasm',
  'pino',
  'prom-client',
];

const rewriteImports: Plugin = {
  name: 'rewrite-imports',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: 'ts',
      contents: (await readFile(path, 'utf8'))
        // esbuild leaves out the unused parts of zod, such as its 50 languages, only if it is imported as a namespace.
        .replace("import { z } from 'zod'", "import * as z from 'zod'")
        // It follows only the global `require`.
        .replace('const require = createRequire(import.meta.url);', ''),
    }));
  },
};

/** Node reads ASCII several times as fast as UTF-8. esbuild escapes strings, but not patterns and comments. */
function toAscii(code: string): string {
  return code.replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, (match, character?: string) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}` : match,
  );
}

/**
 * Writes the command into `dist`, as one script and V8's compiled code for it. A module in the script still runs only
 * when it is first imported. Nothing is minified, so a stack trace keeps its names.
 */
export async function bundleCommand(dist: string): Promise<void> {
  const [cli, bundle] = [join(dist, 'src', 'cli'), join(dist, 'command')];
  for (const dir of [cli, bundle]) {
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { recursive: true });
  }
  const { metafile, outputFiles } = await build({
    absWorkingDir: shippedFile(),
    entryPoints: ['src/cli/main.ts'],
    outfile: join(bundle, 'memdream.js'),
    bundle: true,
    platform: 'node',
    target: 'node20.20',
    mainFields: ['module', 'main'],
    external: NOT_BUNDLED,
    plugins: [rewriteImports],
    // A raw template would keep the escapes that `toAscii` writes, so templates become strings.
    // V8's compiled code can be stored only for a classic script, which has no `import()` and no `import.meta`.
    format: 'cjs',
    supported: { 'dynamic-import': false, 'template-literal': false },
    define: { 'import.meta.url': '__filename' },
    logOverride: { 'require-resolve-not-external': 'silent' },
    banner: {
      js: '// The licences of the packages in this file are in LICENSES.txt.\n(function (require, __filename) {',
    },
    footer: { js: '})' },
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) writeFileSync(path, toAscii(text));
  writeFileSync(join(bundle, 'LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)));

  const main = join(cli, 'main.js');
  copyFileSync(shippedFile('scripts', 'bundle', 'start.cjs'), main);
  chmodSync(main, 0o755);
  // Node starts CommonJS sooner than an ES module.
  writeFileSync(join(cli, 'package.json'), '{ "type": "commonjs" }\n');
  warmUp(main);
}
