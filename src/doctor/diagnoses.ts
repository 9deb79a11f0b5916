import { errorMessage, isSystemError, MemdreamError } from '../errors.ts';
import { type Checkup, type Diagnosis, TOPICS } from '../report/doctor-text.ts';
import { count } from '../text/wording.ts';

type Topic = Diagnosis['topic'];

/** The most diagnoses that are listed for one topic and result. */
const MAX_LISTED = 10;

/** Collects what the checks find, and keeps it short for a fleet of any size. */
export class Diagnoses {
  readonly #groups = new Map<string, { listed: Diagnosis[]; total: number }>();

  add(topic: Topic, result: Diagnosis['result'], message: string, namespace?: string): void {
    const group = this.#group(topic, result);
    if (++group.total <= MAX_LISTED) group.listed.push({ topic, result, namespace, message });
  }

  /** Adds an "ok" diagnosis, unless something of that topic is wrong. */
  pass(topic: Topic, message: string): void {
    if (this.#group(topic, 'wrong').total === 0) this.add(topic, 'ok', message);
  }

  has(topic: Topic, result: Diagnosis['result']): boolean {
    return this.#group(topic, result).total > 0;
  }

  /** Runs `work`, and turns an expected error into a diagnosis, so that the other checks go on. */
  attempt<T>(topic: Topic, work: () => T, namespace?: string, result: Diagnosis['result'] = 'wrong'): T | undefined {
    try {
      return work();
    } catch (error) {
      const isOurs = error instanceof MemdreamError;
      if (!isOurs && !isSystemError(error)) throw error;
      const message = isOurs ? error.message : `${errorMessage(error)}. Check that path and its permissions.`;
      // A config error has one fault on each line. Any other message is a single diagnosis.
      for (const line of topic === 'config' ? message.split('\n') : [message.replaceAll('\n', ' ')])
        this.add(topic, result, line, namespace);
      return undefined;
    }
  }

  checkup(): Checkup {
    const checks = TOPICS.flatMap((topic) =>
      (['ok', 'skipped', 'wrong', 'warning'] as const).flatMap((result) => {
        const { listed, total } = this.#group(topic, result);
        const message = `And ${count(total - listed.length, 'other')}. Mend these and run again, or name one namespace.`;
        return total > listed.length ? [...listed, { topic, result, message }] : listed;
      }),
    );
    const all = (result: Diagnosis['result']): number =>
      TOPICS.reduce((sum, topic) => sum + this.#group(topic, result).total, 0);
    return { ok: all('wrong') === 0, wrong: all('wrong'), warnings: all('warning'), checks };
  }

  #group(topic: Topic, result: Diagnosis['result']): { listed: Diagnosis[]; total: number } {
    const group = this.#groups.get(`${topic} ${result}`) ?? { listed: [], total: 0 };
    this.#groups.set(`${topic} ${result}`, group);
    return group;
  }
}
