// Plays the part of `claude -p --output-format json`.
import { readdirSync, readFileSync } from 'node:fs';
import { text as textOf } from 'node:stream/consumers';
import { shippedFile } from '../../src/package.ts';
import { upgrade } from './project.ts';

const input = await textOf(process.stdin);
const instructions = (file) => readFileSync(shippedFile('prompts', file), 'utf8');
const file = readdirSync(shippedFile('prompts')).find((name) => input.startsWith(instructions(name)));
const schema = JSON.parse(/must match this JSON Schema:\n(.*)/.exec(input)[1]);
const params = { output_config: { format: { schema } } };
const reply = JSON.stringify(
  upgrade({ prompt: file.replace('.md', ''), text: input.slice(instructions(file).length), params }),
);
const result = process.argv.includes('--invent') ? reply.replace('"new":"Postgres 17', '"new":"Postgres 19') : reply;
console.log(JSON.stringify({ type: 'result', result, usage: { input_tokens: 1000, output_tokens: 100 } }));
