import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dream } from '../../src/actions/dream.ts';
import { Note } from '../../src/memory/note.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { Store } from '../../src/store/store.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { agent, human, session } from '../support/logs.ts';
import { describeRequest, toMessage } from '../support/model-server.ts';
import { OFFLINE, opened } from '../support/namespace.ts';
import { inventing, scripted } from '../support/scripted-model.ts';

/** In each script: a fact that can change, a line that stays true, and what a person says when the fact changes. */
const SCRIPTS = [
  ['shop', 'The server HOST listens on port VALUE.', 'The key CODE is in the safe.', 'HOST is on port VALUE now.'],
  ['склад', 'Сервер HOST слушает порт VALUE.', 'Ключ CODE лежит в сейфе.', 'Теперь у HOST порт VALUE.'],
  ['仓库', '服务器 HOST 监听端口 VALUE。', '钥匙 CODE 放在保险箱里。', 'HOST 现在改用端口 VALUE 了。'],
  ['مخزن', 'الخادم HOST يستمع على المنفذ VALUE.', 'المفتاح CODE في الخزنة.', 'أصبح HOST على المنفذ VALUE الآن.'],
].map(([name, fact, lasting, news]) => ({ name, fact, lasting, news }));

const fill = (template, values) => template.replace(/HOST|VALUE|CODE/g, (key) => values[key]);

/** A memory with its logs, and the person, the agent and the model that work on it. */
export class Project {
  /** Words that must not reach the model from now on. */
  withheld = [];
  /** The text of each request since the last step. */
  sent = [];
  #root = tempDir();
  #name = 'project';
  #serial = 1000;
  #facts = [];
  #renamedFrom = new Map();
  #script = { corrections: [], lessons: [], duplicates: [] };

  constructor() {
    const notes = [...SCRIPTS, ...SCRIPTS].map((script, i) => {
      const fact = { script, HOST: `node${this.serial()}`, VALUE: this.serial() };
      this.#facts.push(fact);
      const text = `---\ntype: project\n---\n${fill(script.fact, fact)}\n${this.lastingLine(i)}\n`;
      return [`${script.name}-${fact.HOST}.md`, i % 3 === 0 ? text.replaceAll('\n', '\r\n') : text];
    });
    const index = notes.map(([path]) => `- [${path.slice(0, -3)}](${path})\n`).join('');
    writeFiles(this.memory, { 'MEMORY.md': index, ...Object.fromEntries(notes) });
    mkdirSync(this.#logs);
  }

  get memory() {
    return join(this.#root, this.#name, 'memory');
  }

  get #logs() {
    return join(this.#root, this.#name, 'logs');
  }

  /** Opens the namespace afresh, as each command does. */
  open(settings = {}) {
    const namespace = { name: 'shop', memory: this.memory, transcripts: [this.#logs] };
    return opened({ namespace, store: new Store(this.memory, join(this.#root, 'state')) }, settings);
  }

  files() {
    return readFiles(this.memory);
  }

  /** One of the notes, chosen by any number. */
  note(n) {
    const notes = Object.entries(this.files()).map(([path, text]) => new Note(path, text));
    const own = notes.filter(({ role }) => role === 'note');
    return own[n % own.length];
  }

  /** A number that stands nowhere else. */
  serial() {
    this.#serial += 37;
    return String(this.#serial);
  }

  lastingLine(n) {
    return fill(SCRIPTS[n % SCRIPTS.length].lasting, { CODE: `safe${this.serial()}` });
  }

  write(path, text) {
    writeFiles(this.memory, { [path]: text });
  }

  rename(from, to) {
    mkdirSync(dirname(join(this.memory, to)), { recursive: true });
    if (existsSync(join(this.memory, to))) return;
    renameSync(join(this.memory, from), join(this.memory, to));
    this.#renamedFrom.set(to, from);
  }

  /** A note's path, and those that it had before. */
  namesOf(path) {
    return path ? [path, ...this.namesOf(this.#renamedFrom.get(path))] : [];
  }

  move() {
    const name = `project-${this.serial()}`;
    renameSync(join(this.#root, this.#name), join(this.#root, name));
    this.#name = name;
  }

  /** The person says that a fact has changed. With the basis `implied`, the correction is held. */
  announce(n, basis) {
    const fact = this.#facts[n % this.#facts.length];
    const VALUE = this.serial();
    this.#script.corrections.push({
      fact,
      VALUE,
      basis,
      quote: this.#say(fill(fact.script.news, { ...fact, VALUE }), VALUE),
    });
  }

  teach(n, basis) {
    const text = this.lastingLine(n);
    const quote = this.#say(text, /safe\d+/.exec(text)[0]);
    this.#script.lessons.push({ note: `keys-${n % 2}.md`, text, quote, asked: true, basis });
  }

  /** From now on the model wrongly calls two notes duplicates, and every statement in them a repeat. */
  confuse(a, b) {
    this.#script.duplicates.push({ notes: [this.note(a).path, this.note(b).path] });
  }

  /** `model` is `scripted`, `inventing` or `offline`. */
  dream(model, settings = {}) {
    const answer = model === 'inventing' ? inventing : scripted({ ...this.#script, corrections: this.#corrections() });
    const transport = async ({ params }) => {
      const request = describeRequest(params);
      this.sent.push(request.text);
      return { reply: toReply(messageSchema.parse(toMessage(params, answer(request)))) };
    };
    const access = model === 'offline' ? OFFLINE : { modelAccess: { kind: 'live', transport } };
    return dream(this.open({ maxCost: 100, ...settings }), { ...access, full: settings.full });
  }

  #say(text, word) {
    const time = new Date().toISOString();
    const id = `session-${this.serial()}`;
    writeFiles(this.#logs, { [`${id}.jsonl`]: session(id, human(text, time), agent(`OK: ${word}`, time)) });
    if (this.open().isPaused()) this.withheld.push(word);
    return text;
  }

  /** The latest correction of each fact, aimed at the note that has the fact now. */
  #corrections() {
    const latest = new Map(this.#script.corrections.map((each) => [each.fact, each]));
    return [...latest.values()].flatMap(({ fact, VALUE, basis, quote }) =>
      Object.entries(this.files()).flatMap(([note, text]) => {
        const old = new RegExp(fill(fact.script.fact, { ...fact, VALUE: '\\d+' })).exec(text)?.[0];
        return old ? { note, quote, basis, edits: [{ old, new: fill(fact.script.fact, { ...fact, VALUE }) }] } : [];
      }),
    );
  }
}
