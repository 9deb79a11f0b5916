import { describe, expect, test } from 'vitest';
import { check } from '../../src/actions/check.ts';
import { undo } from '../../src/actions/undo.ts';
import { errorCode, MemdreamError } from '../../src/errors.ts';
import { beforeWrites, failWrite, killedAtWrite, needsSpace } from '../support/faults.ts';
import { allOrSome, figure } from './size.ts';
import { NOTES, tempTenant } from './tenant.ts';

const TIMEOUT = { timeout: 1_800_000 };
const WORK = {
  'a dream': { line: 'run shop', act: (shop) => shop.dream() },
  'a dream in batches': { batch: true, act: (shop) => shop.dream({ batch: true }) },
  'an undo': { line: 'undo shop', prepare: (shop) => shop.dream(), act: (shop) => undo(shop.open()) },
};

/** Does the work once in peace, to learn its writes and its result. */
async function rehearse({ prepare, act, batch }) {
  const shop = await tempTenant();
  await prepare?.(shop);
  const restore = shop.snapshot();
  const [before, runsBefore] = [shop.notes(), shop.store().runIds().length];
  const writes = [];
  const stop = beforeWrites((name) => writes.push(name));
  await act(shop).finally(stop);
  const after = shop.notes();
  expect(Object.keys(NOTES).filter((path) => before[path] !== after[path])).toHaveLength(4);

  /** Returns whether the work had landed. */
  async function expectRecovery(where) {
    const store = shop.store();
    await check(shop.open());
    const landed = store.runIds().length > runsBefore;
    expect(shop.notes(), where).toEqual(landed ? after : before);
    if (!landed && prepare) await act(shop);
    expect(await shop.dream({ batch }), where).toMatchObject({ complete: true });
    expect(shop.notes(), where).toEqual(after);
    const ids = shop.model.batches.created.flatMap(({ requests }) => requests.map(({ id }) => id));
    expect(ids, where).toEqual([...new Set(ids)]);
    const paid = store.spending.payments().reduce((sum, { cost }) => sum + cost, 0);
    for (const allowance of [store.ownAllowance, store.fleetAllowance]) {
      const { spent, held } = allowance.balance(shop.fleet.day());
      expect(spent + held, where).toBeGreaterThan(paid - 1e-6);
    }
    expect(store.summary.read(), where).toBeDefined();
    return landed;
  }
  return { shop, restore, writes, expectRecovery };
}

describe.each(Object.entries(WORK))('%s leaves the memory wholly as before or wholly as after', (name, work) => {
  test.for([
    ['for one write', (n, at) => n === at],
    ['from one write on', (n, at) => n >= at],
  ])('when the disk is full %s', TIMEOUT, async ([when, fails]) => {
    const { shop, restore, writes, expectRecovery } = await rehearse(work);
    const points = allOrSome(writes.filter(needsSpace).length, 6);
    const outcomes = new Set();
    for (const at of points) {
      restore();
      let n = 0;
      const stop = beforeWrites((call, args) => needsSpace(call) && fails(++n, at) && failWrite(call, args));
      const result = await work.act(shop).catch((error) => error);
      stop();
      if (result instanceof Error) {
        expect(result instanceof MemdreamError || errorCode(result) === 'ENOSPC', result.stack).toBe(true);
        expect(result.message).toContain('ENOSPC');
      }
      outcomes.add(await expectRecovery(`write ${at}`));
    }
    expect(outcomes).toContain(false);
    figure(`${name}, disk full ${when}: ${points.length} writes`);
  });

  if (!work.line) return;
  test('when the command is killed', TIMEOUT, async () => {
    const { shop, restore, writes, expectRecovery } = await rehearse(work);
    const points = allOrSome(writes.length, 4);
    const outcomes = new Set();
    for (const at of points) {
      restore();
      expect(await shop.run(work.line, killedAtWrite(at)), `write ${at}`).toMatchObject({ signal: 'SIGKILL' });
      outcomes.add(await expectRecovery(`write ${at}`));
    }
    expect(outcomes).toEqual(new Set([false, true]));
    figure(`${name}, killed: ${points.length} writes`);
  });
});
