import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../support/files.ts';
import { tempNamespace } from '../../support/namespace.ts';
import { turnsIn } from '../../support/scripted-model.ts';
import { readLog } from './read.ts';
import { chatGptConversation, claudeConversation, conversation, WRITERS } from './writers.ts';

const readExport = (chat) => readLog(JSON.stringify([chat]), 'conversations.json');
const CHAT = conversation('c', 'Plan a trip', 'Where to?', 'Rome', 'Rome it is', 'Oslo');

test('claude.ai: an edited message replaces its branch, and attachments and thinking are not speech', async () => {
  const chat = claudeConversation(CHAT);
  Object.assign(chat.chat_messages[4], {
    parent_message_uuid: 'c-1',
    attachments: [{ extracted_content: 'Brochure' }],
  });
  chat.chat_messages[1].content.unshift({ type: 'thinking', thinking: 'Hm' });
  expect((await readExport(chat)).said).toEqual(['human: Plan a trip', 'agent: Where to?', 'human: Oslo']);
});

test('claude.ai: an export with no parents and no blocks is read in order', async () => {
  const messages = claudeConversation(CHAT).chat_messages.map(({ uuid, sender, text }) => ({ uuid, sender, text }));
  expect((await readExport({ uuid: 'c', chat_messages: messages })).turns).toHaveLength(5);
});

test('ChatGPT: only the live branch is read, without custom instructions, and even if it loops', async () => {
  const chat = chatGptConversation(CHAT);
  chat.mapping['c-0'].message.content.content_type = 'user_editable_context';
  chat.mapping['c-0'].parent = 'c-4';
  chat.mapping['c-4'].parent = 'c-1';
  expect((await readExport(chat)).said).toEqual(['agent: Where to?', 'human: Oslo']);
});

test('ChatGPT: what a tool returns is fetched', async () => {
  const chat = chatGptConversation(conversation('c', 'Weather?', 'search("Oslo")', 'Snow'));
  chat.mapping['c-1'].message.recipient = 'web';
  chat.mapping['c-2'].message.author.role = 'tool';
  expect((await readExport(chat)).turns[2]).toMatchObject({
    speaker: 'tool',
    call: 'web search("Oslo")',
    fetched: true,
  });
});

describe.each(['claude.ai', 'ChatGPT'])('%s', (format) => {
  const withUserAs = (role, ...texts) => {
    const exported = WRITERS[format]([conversation('a', ...texts)])['conversations.json'];
    return readLog(exported.replace(/(?<="(?:role|sender)":")(?:user|human)/, role), 'conversations.json');
  };

  test('a conversation that has only unknown roles is counted and named', async () => {
    const reason = 'messages of an unknown role or type';
    expect(await withUserAs('guest', 'Hi')).toMatchObject({
      badLines: [{ line: 1, reason }],
      coverage: { skipped: { [reason]: expect.any(Number) } },
    });
  });

  test('an unknown role beside known ones is counted and named, and a system message is skipped', async () => {
    const reason = 'messages of an unknown role or type';
    const { said, badLines, coverage } = await withUserAs('guest', 'Hi', 'Ho', 'Rome');
    expect(said).toEqual(['agent: Ho', 'human: Rome']);
    expect(badLines).toMatchObject([{ line: 1, reason }]);
    expect(coverage.skipped[reason]).toBeGreaterThan(0);
    expect(coverage.waiting).toBe(0);
    expect(await withUserAs('system', 'Hi', 'Ho')).toMatchObject({ said: ['agent: Ho'], badLines: [] });
  });

  test('an export gives an empty folder a first memory', async () => {
    const person = tempNamespace();
    writeFiles(person.logs, WRITERS[format]([conversation('a', 'From now on, give recipes in grams.', 'I will.')]));
    const lessons = [
      { note: 'recipes.md', quote: 'give recipes in grams', text: 'Give recipes in grams.', asked: true },
    ];
    expect(await person.dream({ lessons })).toMatchObject({ complete: true, problems: [] });
    expect(person.notes()).toEqual({
      'MEMORY.md': expect.stringContaining('(recipes.md)'),
      'recipes.md': expect.stringContaining('Give recipes in grams.'),
    });
  });

  test('each later export adds only what is new, though the last one is deleted', async () => {
    const person = tempNamespace();
    const chats = [];
    for (const month of ['may', 'june', 'july']) {
      chats.unshift(conversation(month, `Hello in ${month}`));
      rmSync(person.logs, { recursive: true });
      writeFiles(join(person.logs, month), WRITERS[format](chats));
      const { requests } = await person.dream();
      expect(requests.flatMap(({ text }) => turnsIn(text)).map(({ text }) => text)).toEqual([`Hello in ${month}`]);
    }
  });
});
