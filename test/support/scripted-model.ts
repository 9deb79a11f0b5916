import { ReplayingModel } from '../../src/model/model.ts';
import { DEFAULT_MODEL } from '../../src/model/prices.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { describeRequest, toMessage } from './model-server.ts';

/**
 * Builds an answer function from a script. An entry takes effect when a request's text shows its note and its quote.
 *
 * - `corrections`: `{ note, quote, edits: [{ old, new, part = 'body' }], basis = 'stated', about = 'world', summary }`.
 *   `quote` may be a list. `cites` is what the judge quotes in its place. With no `edits`, the judge dismisses the
 *   suspicion, or gives its `doubt`.
 * - `confirmations`: `{ note, quote, volatile = false }`. These and `corrections` can also quote the repository.
 * - `history`: the names of dead references that the notes only tell as history.
 * - `duplicates`: `{ notes: [a, b], repeats: [[words of one, words of the other that say the same]] }`.
 *   With no `repeats`, every statement is claimed as a repeat, and the verifier decides.
 * - `disagreements`: `{ [note]: quote, [other note]: quote }`.
 * - `overlaps`: `{ note, noteQuote, ruleQuote, kind = 'conflicts' }`: a note against a rule.
 * - `retargets`: `{ link, to, quote }`: the address as written, the note or heading meant, and words from it.
 * - `lessons`: `{ note, quote, text, asked = false, about = 'world', basis = 'stated' }`. `quote` may be a list: each
 *   turn that has one gives a lesson of its own. `cites` is what the writer quotes in its place.
 * - `staleEntries`: `{ note, quote, edits: [{ old, new, part = 'index' }], right = 'body', dated = null, about = 'world' }`.
 * - `work`: `{ note, finished = null, lasting = false }`, where `finished` is the quote that shows the work to be over.
 * - `unconfirmed`: words of the new texts to which the second reader says no. It says yes to all others.
 * - `also`: answer functions by prompt, `(text) => fields`, whose fields replace the scripted ones. Those of
 *   `judge` and `write` are called for each note of the request.
 *
 * Any other field or prompt gets the emptiest reply that its schema allows.
 */
export function scripted({
  corrections = [],
  confirmations = [],
  history = [],
  duplicates = [],
  disagreements = [],
  overlaps = [],
  retargets = [],
  lessons = [],
  staleEntries = [],
  work = [],
  unconfirmed = [],
  also = {},
} = {}) {
  const pairsIn = (text) =>
    [...duplicates.map(({ notes }) => notes), ...disagreements.map(Object.keys)]
      .filter((notes) => notes.every((note) => idsIn(text).includes(note) || text.includes(` ${note}:`)))
      .map(([first, second]) => ({ first, second }));
  const answers = {
    screen: (text) => ({
      contradicted: corrections.flatMap(({ note, quote, summary }) => {
        const turns = [quote].flat().flatMap((words) => turnWith(text, words) ?? []);
        return turns.length > 0 && text.includes(note) ? { note, turns, why: summary ?? [quote].flat()[0] } : [];
      }),
      lessons: lessons.flatMap(({ quote, text: lesson, asked = false }) =>
        [quote]
          .flat()
          .flatMap((words) => (turnWith(text, words) ? { lesson, turns: [turnWith(text, words)], asked } : [])),
      ),
      confirmed: confirmations.flatMap(({ note, quote, volatile = false }) => {
        const turn = turnWith(text, quote);
        return turn && text.includes(note) ? { note, quote, turn, volatile } : [];
      }),
      pairs: text.includes('<unpaired>') ? pairsIn(text) : [],
    }),
    judge: (text) => judged(text, corrections),
    code: (text) => ({
      ...judged(text, corrections),
      history,
      support: confirmations.flatMap(({ note, quote }) =>
        note === idsIn(text)[0] && turnWith(text, quote) ? { quote, turn: turnWith(text, quote) } : [],
      ),
    }),
    gather: (text) => ({
      groups: lessons.map(({ note, text: lesson }) => ({
        note,
        lessons: [...text.matchAll(/\[(\d+)\] \(.*?\) (.*)/gm)]
          .filter((line) => squeezed(lesson).startsWith(line[2].replace(/…$|<\/lessons>$/, '')))
          .map((line) => Number(line[1])),
      })),
    }),
    write: (text) => {
      const own = lessons.filter((lesson) => text.includes(`">${squeezed(lesson.text).slice(0, 200)}`));
      const statements = own.map(({ quote, cites, text: statement, about = 'world', basis = 'stated' }) => {
        const evidence = [quote]
          .flat()
          .flatMap((words) => (turnWith(text, words) ? { quote: cites ?? words, turn: turnWith(text, words) } : []));
        return { text: statement, evidence, about, basis };
      });
      return { statements, title: 'Lessons', description: 'What was learned', type: 'project' };
    },
    confirm: (text) => ({
      answers: text.match(/^\{"change":.*/gm).map((line) => {
        const { change, after } = JSON.parse(line);
        return { change, why: 'Scripted.', verdict: unconfirmed.some((words) => after.includes(words)) ? 'no' : 'yes' };
      }),
    }),
    nominate: (text) => ({ pairs: pairsIn(text) }),
    merge: (text) => {
      const pair = duplicates.find(({ notes }) => notes.every((note) => idsIn(text).includes(note)));
      const [first, second] = idsIn(text);
      const quotes = disagreements.find((each) => each[first] && each[second]);
      const disagreement = quotes ? { first: quotes[first], second: quotes[second], question: 'Which is it?' } : null;
      return { disagreement, duplicates: pair !== undefined, repeats: pair ? repeatsIn(text, pair.repeats) : [] };
    },
    entries: (text) => ({
      disagreements: staleEntries
        .filter(({ note, edits }) => idsIn(text).includes(note) && text.includes(edits[0].old))
        .map(({ edits, ...rest }) => ({
          right: 'body',
          dated: null,
          about: 'world',
          ...rest,
          edits: edits.map((edit) => ({ part: 'index', ...edit })),
        })),
      work: work
        .filter(({ note }) => idsIn(text).includes(note))
        .map(({ note, finished, lasting = false }) => ({
          note,
          finished: text.includes(finished) ? finished : null,
          lasting,
        })),
    }),
    rules: (text) => ({
      notes: overlaps
        .filter(({ note }) => idsIn(text).includes(note))
        .map((overlap) => {
          const rule = text.split('<rule ').findIndex((file) => file.includes(overlap.ruleQuote));
          return { kind: 'conflicts', rule, ...overlap };
        }),
    }),
    relink: (text) => ({
      retargets: [...text.matchAll(/<link number="(\d+)" to="(.*?)">(.*?)<\/link>/gs)].flatMap(
        ([, number, address, inner]) =>
          retargets
            .filter(({ link }) => link === address)
            .map(({ to, quote }) => ({
              link: Number(number),
              candidate: to,
              quote: quote ?? inner.split(`<candidate id="${to}">`)[1]?.split('<')[0] ?? to,
            })),
      ),
    }),
  };
  const answer = (prompt, text, schema) => ({
    ...emptiest(schema),
    ...answers[prompt]?.(text),
    ...also[prompt]?.(text),
  });
  return ({ prompt, text, params }) => {
    const { schema } = params.output_config.format;
    if (!['judge', 'write'].includes(prompt) || !schema.properties.notes) return answer(prompt, text, schema);
    return eachNote(text, (own) => answer(prompt, own, schema.properties.notes.items));
  };
}

/** Answers a request about several notes note by note. `answer` sees one note, its leads, and the dialogue. */
export function eachNote(text, answer) {
  const at = text.indexOf('<dialogue>');
  const [example, ...notes] = text
    .slice(0, at)
    .split(/(?=<note id=)/)
    .toSpliced(0, 0, ...(text.startsWith('<note ') ? [''] : []));
  return { notes: notes.map((own) => ({ ...answer(example + own + text.slice(at)), note: idsIn(own)[0] })) };
}

function judged(text, corrections) {
  const own = corrections.filter(
    ({ note, quote }) => note === idsIn(text)[0] && [quote].flat().some((words) => turnWith(text, words)),
  );
  const stillStands = ({ old }) => squeezed(text.slice(0, text.indexOf('</note>'))).includes(squeezed(old));
  return {
    changes: own.filter(({ edits }) => edits?.some(stillStands)).map((correction) => toChange(text, correction)),
    doubt: own.find(({ doubt }) => doubt)?.doubt ?? null,
    volatile: own.some(({ volatile }) => volatile),
  };
}

function emptiest(schema) {
  const types = (schema.anyOf ?? [schema]).flatMap(({ type }) => type);
  if (types.includes('null')) return null;
  if (schema.enum) return schema.enum[0];
  if (schema.properties)
    return Object.fromEntries(Object.entries(schema.properties).map(([key, inner]) => [key, emptiest(inner)]));
  return { array: [], string: '', boolean: false }[types[0]] ?? 0;
}

/**
 * An answer function that fills every field of any schema. The notes, turns and spans that it names are real, but its
 * quotes and facts are invented.
 */
export function inventing({ text, params }) {
  const ids = idsIn(text);
  const lastTurn = Math.max(1, turnsIn(text).length);
  const invent = (schema, key, i) => {
    if (schema.anyOf) return invent(schema.anyOf[0], key, i);
    if (schema.enum) return schema.enum[0];
    const [type] = [schema.type].flat();
    if (type === 'object')
      return Object.fromEntries(Object.entries(schema.properties).map(([k, inner]) => [k, invent(inner, k, i)]));
    if (type === 'array')
      return Array.from({ length: key === 'edits' ? 1 : Math.min(8, Math.max(1, ids.length)) }, (_, k) =>
        invent(schema.items, key, i + k),
      );
    if (type === 'boolean') return true;
    if (type !== 'string') return 1 + (i % lastTurn);
    if (['note', 'first', 'second', 'candidate'].includes(key)) return ids[(i + (key === 'second')) % ids.length] ?? '';
    if (key === 'old') return /<body>\s*([^\n<]+)/.exec(text)?.[1] ?? 'the old service';
    return key === 'quote' ? 'we moved everything over to the zebra cluster' : 'It runs on zebra.internal:9092 now.';
  };
  return invent(params.output_config.format.schema, '', 0);
}

/** Builds a `Model` with no server, for tests of a pass. An answer of `undefined` leaves the request waiting. */
export function modelOf(answer) {
  const requests = [];
  const stored = new Map();
  const source = {
    halt: undefined,
    deferred: false,
    async get({ params }) {
      requests.push(describeRequest(params));
      const reply = await answer(requests.at(-1));
      return reply && toReply(messageSchema.parse(toMessage(params, reply)));
    },
  };
  const store = { get: (id) => stored.get(id), put: (id, reply) => stored.set(id, reply) };
  return Object.assign(new ReplayingModel({ model: DEFAULT_MODEL, effort: 'medium' }, store, source), { requests });
}

/** The turns of a request's dialogue, or its passages from the repository, as `{ number, label, text }`. */
export function turnsIn(text) {
  const dialogue = /<(dialogue|context)>(.*)<\/\1>/s.exec(text)?.[2] ?? '';
  return Array.from(dialogue.matchAll(/^\[(\d+)\] ([a-z ]+): (.*(?:\n .*)*)/gm), ([, number, label, said]) => ({
    number: Number(number),
    label,
    text: said,
  }));
}

const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

function turnWith(text, quote) {
  return turnsIn(text).find((turn) => squeezed(turn.text).includes(squeezed(quote)))?.number;
}

function idsIn(text) {
  const named = text.matchAll(/<(?:note|statements|candidate) id="(.*?)"|^(?:[*-] )?(\S+\.md): /gm);
  return [...new Set(Array.from(named, ([, id, path]) => id ?? path))];
}

function toChange(text, { quote, cites, edits, basis = 'stated', about = 'world', wasTrue = true, summary }) {
  const evidence = [quote].flat().flatMap((words) => {
    const turn = turnWith(text, words);
    return turn ? { quote: cites ?? words, turn } : [];
  });
  return {
    summary: summary ?? `Now: ${edits[0].new}`,
    evidence,
    edits: edits.map((edit) => ({ part: 'body', ...edit })),
    wasTrue,
    about,
    basis,
  };
}

function repeatsIn(text, pairs) {
  const [keeper, listed] = text.split('<statements');
  const body = /<body>(.*)<\/body>/s.exec(keeper)?.[1] ?? '';
  return [...listed.matchAll(/\[(\d+)\] (.*)/g)].flatMap(([, number, said]) => {
    const quotes = pairs
      ?.flatMap((pair) => [pair, pair.toReversed()])
      .filter(([own, other]) => said.includes(own) && keeper.includes(other))
      .map(([, other]) => other);
    return (quotes ?? [body]).map((quote) => ({ statement: Number(number), quote }));
  });
}
