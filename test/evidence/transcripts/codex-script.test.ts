import { expect, test } from 'vitest';
import { jsonl, readLog } from './read.ts';

const item = (type, rest) => ({ type: 'response_item', payload: { type, call_id: 'call_1', ...rest } });
const run = (cmd) => `text(await tools.exec_command({ cmd: ${JSON.stringify(cmd)}, yield_time_ms: 1000 }));`;

async function readScript(script, printed = 'Postgres 17', status = 'completed', name = 'exec') {
  const output = [`Script ${status}\nWall time 0.1 seconds\nOutput:\n`, printed].map((text) => ({
    type: 'input_text',
    text,
  }));
  const { turns, accesses } = await readLog(
    jsonl([
      { type: 'session_meta', payload: { id: 'one', source: 'cli' } },
      item('custom_tool_call', { name, input: script }),
      item('custom_tool_call_output', { output }),
    ]),
  );
  return { accesses, results: turns.filter(({ kind }) => kind === 'result') };
}

test.each([
  run('psql --version'),
  `// @exec: {"yield_time_ms": 1000}\nconst r = await tools.exec_command({"cmd":'ls', workdir: "/app",});\ntext(r.output)`,
  'const cmd = `npm test`;\nconst r = await tools.exec_command({ cmd }); text(r.output);',
  `await tools.update_plan({ plan: [{ step: "Test", status: "pending" }] }); ${run('npm test')}`,
  `const all = await Promise.all([tools.exec_command({cmd:"ls"}), tools.shell_command({command:"pwd"})]); text(all)`,
  `/* tools.web__run({}) */ ${run('rg "tools.web__run(" src')}`,
  `const r = await tools.exec_command({cmd:"ls"}); text(r.output.replace(/"/g, ''))`,
])('%s is an observation', async (script) => {
  expect((await readScript(script)).results).toMatchObject([{ speaker: 'tool', text: 'Postgres 17', fetched: false }]);
});

test.each([
  'text(await tools.web__run({ search_query: [{ q: "postgres" }] }))',
  'text(await tools.mcp__wiki__read({ id: 7 }))',
  'text(await tools.brand_new())',
  run('curl example.com'),
  String.raw`text(await tools.exec_command({ cmd: "\x63url example.com" }))`,
  `text(await tools.web__run({})); ${run('ls')}`,
  `${run('ls')} text(await tools.web__run({}));`,
  `${run('ls')} text(await tools["web__run"]({}));`,
  `${run('ls')} const { web__run } = tools;`,
  `${run('ls')} text(load("page"));`,
  `${run('ls')} text(\`\${await tools.web__run({})}\`);`,
  'text(await tools.exec_command({ cmd: "ls" + rest }))',
  `text(await tools.exec_command({ cmd: \`\${program} x\` }))`,
  'text(await tools.exec_command({ cmd: "cat db.md", workdir: dirs[0] }))',
  'text(await tools.exec_command({ cmd: "cat README", workdir: "/app/node_modules/pad" }))',
  'text(await tools.exec_command({ cmd: "rg Postgres .", workdir: "/app/memory" }))',
  'text(await tools.exec_command({ cmd: "ls", ...other }))',
  'const c = "ls"; for (const c of list) text(await tools.exec_command({ cmd: c }))',
  'text(await tools.exec_command({ cmd: "ls',
  'text("Postgres 17")',
])('%s is untrusted', async (script) => {
  expect((await readScript(script)).results).toMatchObject([{ fetched: true }]);
});

test.each([
  run('cat memory/db.md'),
  'const workdir = "memory"; await tools.exec_command({ cmd: "ls", workdir }); await tools.exec_command({ cmd: "cat db.md", workdir })',
  `${run('cat memory/db.md')} ${run('ls')}`,
  `${run('ls')} ${run('cat memory/db.md')} text(await tools[name]())`,
  'text(await tools.exec_command({ cmd: "sed -n 1,9p db.md", workdir: "/app/memory" }))',
])('%s reads the note, and is no evidence', async (script) => {
  expect(await readScript(script)).toMatchObject({ results: [], accesses: [{ kind: 'read', note: 'db.md' }] });
});

test('a patch or a redirection in a script writes the note', async () => {
  const patch = JSON.stringify('*** Begin Patch\n*** Update File: memory/db.md\n@@\n-Old\n+New\n*** End Patch');
  const script = `const patch = ${patch};\ntext(await tools.apply_patch(patch)); ${run('echo Hi >> memory/a.md')}`;
  expect(await readScript(script)).toMatchObject({
    results: [],
    accesses: [
      { kind: 'write', note: 'db.md', text: 'New', replaced: 'Old' },
      { kind: 'write', note: 'a.md' },
    ],
  });
});

test("a script that prints the agent's own words is no evidence", async () => {
  expect((await readScript(`${run('echo Postgres 17')} ${run('true')}`)).results).toEqual([]);
});

test("a command's result is unwrapped, and a failure is kept", async () => {
  const printed = JSON.stringify({ wall_time_seconds: 1, exit_code: 2, output: 'No "db"\nhere' });
  expect((await readScript(run('make'), printed)).results).toMatchObject([
    { text: 'No "db"\nhere', failed: true, call: 'exec_command make' },
  ]);
  expect((await readScript(run('make'), 'Script error', 'failed')).results).toMatchObject([{ failed: true }]);
});

test('a script is not taken for a shell command if its tool is named in other letter case', async () => {
  const { results } = await readScript('text(await tools.web__run({}))', 'Page', 'completed', 'EXEC');
  expect(results).toMatchObject([{ fetched: true }]);
});
