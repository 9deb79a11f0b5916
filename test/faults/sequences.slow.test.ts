import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { draftOf } from '../../src/actions/edit.ts';
import { forget } from '../../src/actions/forget.ts';
import { pause, resume } from '../../src/actions/pause.ts';
import { review } from '../../src/actions/review.ts';
import { undo } from '../../src/actions/undo.ts';
import { MemdreamError } from '../../src/errors.ts';
import { Note } from '../../src/memory/note.ts';
import { beforeWrites, failWrite } from '../support/faults.ts';
import { Project } from './project.ts';
import { figure, LONG, SEED } from './size.ts';

const SEQUENCES = LONG ? 1000 : 10;
const HOUR_MS = 3_600_000;

/** What the person and the agent do by hand. Each takes any number, which picks a note or a variant. */
const BY_HAND = {
  say: (project, n) => project.announce(n, 'stated'),
  hold: (project, n) => project.announce(n, 'implied'),
  teach: (project, n) => project.teach(n, n % 3 === 0 ? 'stated' : 'implied'),
  confuse: (project, n) => project.confuse(n, n + 1),
  append: (project, n) => editNote(project, n, (text) => `${text}${project.lastingLine(n)}\n`),
  rewrite: (project, n) => editNote(project, n, (text) => text.replace(/ \d{4,}/, ` ${project.serial()}`)),
  pin: (project, n) => editNote(project, n, (text) => text.replace(/^---(\r?\n)(?!pinned)/, '---$1pinned: true$1')),
  rename: (project, n) => project.rename(project.note(n).path, `${n % 2 ? 'old/' : ''}moved-${project.serial()}.md`),
  move: (project) => project.move(),
};

/** What they ask memdream to do. A command returns the run that it showed, and the paths that it was told to change. */
const COMMANDS = {
  dream: (project, n) => project.dream('scripted', { apply: n % 5 === 0 ? 'implied' : 'stated', full: n % 7 === 1 }),
  invent: (project) => project.dream('inventing'),
  offline: (project) => project.dream('offline'),
  accept: (project, n) => decide(project, n, 'accept'),
  reject: (project, n) => decide(project, n, 'reject'),
  /** Adds a line to the draft of a held change, or of a note. */
  async edit(project, n) {
    const { held } = project.open().store.state();
    const draft = await draftOf(project.open(), (n % 3 && held[n % held.length]?.change.id) || project.note(n).path);
    const line = project.lastingLine(n);
    const run = await review(project.open(), { edit: [{ ...draft, text: `${draft.text}${line}\n` }] });
    expect(project.files()[draft.note]).toContain(line.trim());
    return { run, chosen: pathsIn(run.changes.slice(0, 1)) };
  },
  confirm: async (project, n) => ({ run: await review(project.open(), { stillTrue: [project.note(n).path] }) }),
  async archive(project, n) {
    const { path } = project.note(n);
    return { run: await review(project.open(), { archive: [path] }), chosen: [path] };
  },
  async undo(project, n) {
    const ids = project.open().store.runIds();
    const run = await undo(project.open(), n % 2 ? undefined : String(ids[n % ids.length]));
    return { run, chosen: pathsIn(run.changes) };
  },
  async forget(project, n) {
    const { path, text } = project.note(n);
    const receipt = await forget(project.open(), path);
    const left = Object.values(project.files()).join('\n');
    project.withheld.push(...(text.match(/safe\d+/g) ?? []).filter((word) => !left.includes(word)));
    return { receipt, forgotten: { paths: project.namesOf(path), text }, chosen: [path, ...receipt.changed] };
  },
  pause: (project) => pause(project.open()),
  resume: (project) => resume(project.open()),
  /** From some write on, nothing more reaches the disk. The locks are spared, because this process lives on. */
  async crash(project, n) {
    let writes = 0;
    const stop = beforeWrites((name, args) => {
      if (!String(args[0]).includes('.lock') && ++writes > n) failWrite(name, args, 'EIO');
    });
    const outcome = await project.dream('scripted').catch(() => ({}));
    stop();
    await project.open().store.recover();
    return outcome;
  },
};

const OFTEN = ['dream', 'dream', 'dream', 'dream', 'hold', 'hold', 'say', 'accept', 'undo', 'resume'];
const step = fc.tuple(fc.constantFrom(...Object.keys(BY_HAND), ...Object.keys(COMMANDS), ...OFTEN), fc.nat(99));

/** Every sequence starts with an applied change and held ones, and ends with a dream that reads all it may. */
const stepsIn = (text) => text.split(', ').map((each) => [each.split(' ')[0], Number(each.split(' ')[1])]);
const OPENING = stepsIn('say 0, hold 1, hold 2, teach 3, teach 4, dream 2');
const CLOSING = stepsIn('resume 0, dream 1');

function editNote(project, n, edit) {
  const { path, text } = project.note(n);
  project.write(path, edit(text));
}

async function decide(project, n, verb) {
  const { held } = project.open().store.state();
  const change = held[n % held.length]?.change;
  const run = await review(project.open(), { [verb]: change ? [change.id] : [] });
  return { run, chosen: verb === 'accept' && change ? pathsIn(run.changes.slice(0, 1)) : [] };
}

const pathsIn = (changes) => changes.flatMap(({ diffs }) => diffs.map(({ path }) => path));
const linesOf = (texts) => texts.flatMap((text) => text.split('\n').map((line) => line.trim())).filter(Boolean);

/** A change is known by the servers and keys that it quotes, whatever its note is called and whatever supersedes it. */
const namesIn = ({ rule, evidence }) =>
  evidence
    .map(({ text }) => text)
    .join()
    .match(/node\d+|safe\d+/g) ?? [rule];
const isSameChange = (a, b) => namesIn(a).some((name) => namesIn(b).includes(name));

function observe(project) {
  const { store } = project.open();
  const { held, lastRun } = store.state();
  return { files: project.files(), held: held.map(({ change }) => change), lastRun, runs: () => [...store.runs()] };
}

async function runAndCheck(project, command, n) {
  const before = observe(project);
  const outcome = await COMMANDS[command](project, n).catch((error) => {
    // A command may decline, as `undo` does when there is nothing to undo. It must then change nothing.
    if (!(error instanceof MemdreamError)) throw error;
    expect(project.files(), error.message).toEqual(before.files);
  });
  const { run, chosen = [], forgotten } = outcome || {};
  const after = observe(project);
  const runs = run ? [run] : after.runs().filter(({ id }) => id > before.lastRun);
  const changes = runs.flatMap((each) => each.changes);

  const hunks = changes.flatMap(({ diffs }) => diffs.flatMap((diff) => diff.hunks));
  const shown = hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1)));
  const accounted = new Set(linesOf([...Object.values(after.files), ...shown, forgotten?.text ?? '']));
  const isForgottenEntry = (line) => forgotten && line.startsWith('- [');
  const vanished = linesOf(Object.values(before.files)).filter(
    (line) => !accounted.has(line) && !isForgottenEntry(line),
  );
  expect(vanished, 'lines that vanished unshown').toEqual([]);

  if (!['accept', 'edit', 'archive', 'undo', 'forget'].includes(command)) {
    const keys = ({ files }) => [
      ...new Set(
        Object.values(files)
          .join()
          .match(/safe\d+|node\d+/g),
      ),
    ];
    expect(keys(after), 'true facts that a dream kept').toEqual(expect.arrayContaining(keys(before)));
  }

  const pinned = Object.keys(before.files).filter((path) => new Note(path, before.files[path]).pinned);
  const edited = pinned.filter((path) => after.files[path] !== before.files[path] && !chosen.includes(path));
  expect(edited, 'pinned notes that changed').toEqual([]);

  const known = [...after.held, ...changes, ...runs.flatMap((each) => each.dismissed ?? [])];
  const told = JSON.stringify([runs.map(({ problems }) => problems), outcome?.receipt]);
  const isOfForgotten = (change) =>
    forgotten &&
    (forgotten.paths.includes(change.note) || namesIn(change).some((name) => forgotten.text.includes(name)));
  const lost = before.held.filter(
    (change) =>
      !known.some((other) => isSameChange(change, other)) && !told.includes(change.id) && !isOfForgotten(change),
  );
  expect(
    lost.map(({ rule, note }) => `${rule} ${note}`),
    'held changes that vanished unreported',
  ).toEqual([]);

  const sent = project.sent.splice(0).join('\n');
  expect(
    project.withheld.filter((word) => sent.includes(word)),
    'withheld words that were sent',
  ).toEqual([]);
  return changes.length;
}

test('no sequence of commands and edits loses a line, a pin or a held change, or sends what was withheld', {
  timeout: 0,
}, async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const totals = { steps: 0, changes: 0 };
  const play = async (steps) => {
    const project = new Project();
    for (const [name, n] of [...OPENING, ...steps, ...CLOSING]) {
      vi.setSystemTime(Date.now() + HOUR_MS);
      totals.steps++;
      if (name in BY_HAND) BY_HAND[name](project, n);
      else totals.changes += await runAndCheck(project, name, n);
    }
  };
  const sequences = fc.noBias(fc.array(step, { maxLength: 40, size: 'max' }));
  await fc.assert(fc.asyncProperty(sequences, play), { seed: SEED, numRuns: SEQUENCES });
  expect(totals.changes).toBeGreaterThan(SEQUENCES);
  figure(`${SEQUENCES} sequences, ${totals.steps} steps, ${totals.changes} changes`);
});
