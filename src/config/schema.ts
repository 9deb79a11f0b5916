import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import { z } from 'zod';
import { PRESET_NAMES } from '../memory/layout.ts';
import { isRulePath } from '../memory/note.ts';
import { EFFORTS } from '../model/request.ts';
import { DAY_MS } from '../text/durations.ts';
import { number } from '../text/wording.ts';
import { LEVELS } from '../verify/trust.ts';
import { parseTtl, TTL_FORM } from './ttl.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };
const DURATION = /^(?:0|(?:\d+(?:\.\d+)? ?(?:s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) ?)+)$/i;
const CRON_FORM = 'a cron line (minute, hour, day, month, weekday), such as "0 3 * * *"';
const PORT_FORM = 'a port number up to 65535, such as 9464';
const HOST_FORM = 'an address with no port, such as 127.0.0.1 or 0.0.0.0';
const BOOLEANS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

// Every value arrives as text, so that a namespace 007 keeps its zeros and `"2"` is as good as `2`.
const text = (what: string) =>
  z
    .string({ error: `must be ${what}` })
    .trim()
    .min(1, `must be ${what}`);
const matching = (pattern: RegExp, what: string) => text(what).regex(pattern, `must be ${what}`);
const oneOf = <const T extends readonly string[]>(words: T) => {
  const what = `one of ${words.join(', ')}`;
  return text(what)
    .toLowerCase()
    .pipe(z.enum(words, `must be ${what}`));
};
const section = <T extends z.ZodRawShape>(shape: T, what = 'hold keys') => {
  const keys = Object.keys(shape).join(' ');
  // For an unknown key, the message lists the known keys, so that `faultsOf` can suggest the nearest.
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? keys : `must ${what}, such as "${keys.split(' ')[0]}: …"`),
  });
};

const oneOrMore = <T extends z.ZodType>(item: T, what: string) =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item, `must be ${what}`));

const path = text('a path (in quotes, if it starts with "{")');
const flag = matching(/^(?:true|yes|on|false|no|off)$/i, 'true or false').transform(
  (word) => BOOLEANS[word.toLowerCase()] === true,
);
const usd = matching(/^\$?(?:\d+\.?\d*|\.\d+)$/, 'an amount in USD, such as 2 or 0.50').transform((amount) =>
  Number(amount.replace('$', '')),
);
const duration = matching(DURATION, 'a time with its unit, such as 90s, 20m or 2h').transform((time) => {
  const parts = [...time.toLowerCase().matchAll(/([\d.]+) ?([smhd])/g)];
  return parts.reduce((ms, [, n, unit = '']) => ms + Number(n) * (UNIT_MS[unit] ?? 0), 0);
});
const ttl = text(TTL_FORM)
  .transform(parseTtl)
  .pipe(z.union([z.number(), z.literal(false)], `must be ${TTL_FORM}`));
const cron = text('a cron line').refine(isCron, `must be ${CRON_FORM}`);
const timeZone = text('a time zone').refine(isTimeZone, 'must be a time zone, such as Europe/Paris or UTC');

const between = (least: number, most: number) => {
  const what = `a whole number from ${number(least)} to ${number(most)}`;
  return matching(/^\d+(?:[,_]\d{3})*$/, what)
    .transform((digits) => Number(digits.replace(/\D/g, '')))
    .refine((n) => n >= least && n <= most, `must be ${what}`);
};
// In a smaller index, links to its pages would crowd out the entries. A larger one is too big to read as a note.
const [indexLines, indexSize] = [between(20, 10_000).optional(), between(2000, 500_000).optional()];
const indexBudget = section({ lines: indexLines, bytes: indexSize, characters: indexSize });
const glob = matching(
  /^(?![!~]|.*\.\.\/|\/|\.\/*$)[^[\]{}\\]{1,200}$/,
  'a glob inside the memory folder, with no wildcard but *, ** and ?, such as "logs/*.md"',
);
const layout = z.preprocess(
  (value) => (typeof value === 'string' ? { preset: value } : value),
  section(
    {
      preset: oneOf(PRESET_NAMES).optional(),
      index: matching(/^[a-z\d][\w.-]{0,40}\.md$/i, 'a plain file name with no folder, such as INDEX.md')
        .refine((name) => !isRulePath(name), 'must not be a rule file, which memdream never changes')
        .optional(),
      budget: indexBudget.optional(),
      appendOnly: oneOrMore(glob, 'a list of globs').optional(),
    },
    'name a preset or hold keys',
  ),
);

const repo = text('a path (in quotes, if it starts with "{"), auto or false').transform((word) => {
  if (isOff(word) || word.toLowerCase() === 'none') return false;
  return word.toLowerCase() === 'auto' || BOOLEANS[word.toLowerCase()] ? 'auto' : { path: word };
});

const budget = { dream: usd.optional(), day: usd.optional() };
const overrides = {
  model: text("a model's name").optional(),
  effort: oneOf(EFFORTS).optional(),
  apply: oneOf(LEVELS).optional(),
  via: text('a command, or false').optional(),
  layout: layout.optional(),
  repo: repo.optional(),
  ttl: ttl.optional(),
  startPaused: flag.optional(),
  retention: section({ expired: flag.optional(), unread: ttl.optional() }).optional(),
  price: section({ input: usd, output: usd }).optional(),
  budget: section(budget).optional(),
};
const overridesSchema = section(overrides, 'be true, false or settings');

const paths = oneOrMore(path, 'a path or a list of paths');
const namespace = section({
  memory: path.optional(),
  memoryStore: matching(/^memstore_\w{1,100}$/, "a memory store's id, such as memstore_01AbC").optional(),
  transcripts: paths.optional(),
  rules: paths.optional(),
  ...overrides,
})
  .refine((own) => own.memory || own.memoryStore, {
    path: ['memory'],
    error: 'must be a path, unless a hosted store is named with "memoryStore"',
    when: ({ value }) => typeof value === 'object' && value !== null,
  })
  .refine((own) => !(own.memory && own.memoryStore), {
    path: ['memoryStore'],
    error: 'stands in place of "memory". Remove one of them',
  });

export const configSchema = section({
  namespaces: z.record(z.string(), namespace, 'must hold names, such as "shop: { memory: ./shop/memory }"').default({}),
  claudeCode: z
    .preprocess((value) => {
      const isOn = typeof value === 'string' ? BOOLEANS[value.toLowerCase()] : undefined;
      return isOn === undefined ? value : isOn ? {} : undefined;
    }, overridesSchema.optional())
    .optional(),
  schedule: section({ cron: cron.optional(), tz: timeZone.optional(), quietFor: duration.optional() }).default({}),
  state: path.optional(),
  batches: flag.default(true),
  apiKeyFromEnv: flag.default(false),
  worker: section({
    concurrency: matching(/^[1-9]\d{0,2}$/, 'a whole number from 1 to 999')
      .transform(Number)
      .default(4),
    port: text(PORT_FORM)
      .refine((port) => /^\d+$/.test(port) && Number(port) <= 65_535, `must be ${PORT_FORM}`)
      .transform(Number)
      .optional(),
    host: text(HOST_FORM)
      .refine((host) => isIP(host) !== 0 || /^[a-z][a-z\d.-]*$/i.test(host), `must be ${HOST_FORM}`)
      .default('127.0.0.1'),
  }).prefault({}),
  ...overrides,
  budget: section({ ...budget, night: usd.optional() }).optional(),
});

export type ConfigFile = z.output<typeof configSchema>;
export type Overrides = z.output<typeof overridesSchema>;

export function isOff(word: string): boolean {
  return BOOLEANS[word.toLowerCase()] === false;
}

function isCron(line: string): boolean {
  // Loaded here because it is slow to load, and every command on a namespace imports this file.
  const { CronExpressionParser }: typeof import('cron-parser') = createRequire(import.meta.url)('cron-parser');
  // cron-parser fills missing fields with stars, so "3" would run every minute.
  if (!line.startsWith('@') && line.split(/\s+/).length < 5) return false;
  try {
    return CronExpressionParser.parse(line).hasNext();
  } catch {
    return false;
  }
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
