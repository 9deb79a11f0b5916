import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import Anthropic from '@anthropic-ai/sdk';
import { createMemoryTool, createRecorder, erase, isPaused, pause, readIndex, resume } from 'memdream';

const INSTRUCTIONS = 'You are the support agent of a shop that sells coffee by subscription. Answer briefly.';
const MEMORY_INSTRUCTIONS = `Keep lasting facts about this customer in your memory, one Markdown file (.md) a subject.
This is its index. View a note before you rely on it:`;

const [customer] = process.argv.slice(2);
if (!customer || !process.env.ANTHROPIC_API_KEY) {
  console.error('Set ANTHROPIC_API_KEY, then run: node chat.js CUSTOMER');
  process.exit(2);
}
const options = { config: fileURLToPath(new URL('memdream.yaml', import.meta.url)) };
const client = new Anthropic({ apiKey: process.env.ANTHROPIC_API_KEY });
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function ask(prompt) {
  process.stdout.write(prompt);
  return (await lines.next()).value?.trim();
}

if (await isPaused(customer, options)) {
  const answer = await ask('May we remember what you tell us, to help you next time? (yes/no) ');
  if (/^y(?:es)?$/i.test(answer ?? '')) await resume(customer, options);
}

const tools = [createMemoryTool(customer, options)];
const recorder = createRecorder(customer, randomUUID(), options);
let history = [];

console.log('How can we help? /pause, /resume and /erase control the memory. An empty line ends the chat.');
for (let line = await ask('> '); line; line = await ask('> ')) {
  if (line === '/erase') {
    await forgetCustomer();
    break;
  }
  if (line === '/pause') await pause(customer, options);
  else if (line === '/resume') await resume(customer, options);
  else console.log(await replyTo(line));
}
process.stdin.destroy();

/** Erasing does not lift the pause, so the next chat asks for consent again. */
async function forgetCustomer() {
  await pause(customer, options);
  const { unfinished } = await erase(customer, options);
  console.log(unfinished.join('\n') || 'Your notes and recorded chats are erased.');
}

async function replyTo(line) {
  const runner = client.beta.messages.toolRunner({
    model: 'claude-sonnet-5-6',
    max_tokens: 4000,
    max_iterations: 10,
    system: [INSTRUCTIONS, MEMORY_INSTRUCTIONS, await readIndex(customer, options)].join('\n\n'),
    tools,
    messages: [...history, { role: 'user', content: line }],
  });
  const { content } = await runner;
  history = runner.params.messages;
  await recorder.record(history);
  return content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}
