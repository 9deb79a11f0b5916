import { expect, test } from 'vitest';
import { tempRepo } from '../../support/repo.ts';
import { statuses, whereIs } from './look-up.ts';

function withBranch(name) {
  const repo = tempRepo();
  repo.commit('Start');
  repo.git('checkout', '-qb', name);
  repo.commit('Add tax (#7)', { 'tax.ts': 'a' });
  repo.git('checkout', '-q', 'main');
  return repo;
}

test('a pull request is merged by a merge or a squash, and not by a mention', async () => {
  const repo = withBranch('feat/tax');
  const squash = repo.commit('Fix the cart (#212) (#30)');
  for (const subject of ['Work on #4', 'Retry (fixes #5)', 'Begin (#6)', 'Go on (#6)']) repo.commit(subject);
  expect(await whereIs(repo, 'pull:30')).toEqual({ status: 'merged', commit: squash });
  expect(await statuses(repo, ['pull:212', 'pull:3', 'pull:4', 'pull:5', 'pull:6', 'pull:7'])).toEqual(
    Array(6).fill('never'),
  );
  const commit = repo.merge('feat/tax', 'Merge pull request #41 from shop/feat/tax');
  repo.git('branch', '-d', 'feat/tax');
  expect(await whereIs(repo, 'pull:41')).toEqual({ status: 'merged', commit });
  expect(await whereIs(repo, 'branch:feat/tax')).toEqual({ status: 'merged', commit });
});

test("GitLab's merge request is found in the body", async () => {
  const repo = withBranch('feat/tax');
  const { hash } = repo.merge(
    'feat/tax',
    "Merge branch 'feat/tax' into 'main'\n\nCloses #8\n\nSee merge request shop/web!9",
  );
  expect(await whereIs(repo, 'pull:9')).toMatchObject({ status: 'merged', commit: { hash } });
  expect(await whereIs(repo, 'pull:8')).toBeUndefined();
});

test('a branch is merged only while the default branch has its tip', async () => {
  const repo = withBranch('feat/tax');
  expect(await whereIs(repo, 'branch:feat/tax')).toBeUndefined();
  const commit = repo.merge('feat/tax', 'Bring in the tax');
  repo.commit('Later');
  expect(await whereIs(repo, 'branch:feat/tax')).toEqual({ status: 'merged', commit });
  repo.git('checkout', '-q', 'feat/tax');
  repo.commit('More tax');
  expect(await whereIs(repo, 'branch:feat/tax')).toBeUndefined();
});

test('a fast-forwarded branch is merged, and one without commits is not', async () => {
  const repo = withBranch('feat/tax');
  repo.git('merge', '--ff-only', 'feat/tax');
  repo.git('branch', 'feat/empty');
  expect(await statuses(repo, ['branch:feat/tax', 'branch:feat/empty'])).toEqual(['merged', 'never']);
});

test("the remote's default branch counts, whatever its name, if the local one is behind", async () => {
  const repo = withBranch('feat/tax');
  repo.git('update-ref', 'refs/remotes/origin/stable', 'feat/tax');
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  expect(await statuses(repo, ['pull:7'])).toEqual(['merged']);
});

test('a branch that was squashed and deleted is known by the words of its title', async () => {
  const repo = withBranch('feat/vat-rates-table');
  const commit = repo.commit('feat(shop-12): Prepared the VAT rates table (#31)');
  for (const subject of ['Start the cart total page (#32)', 'End the cart total page (#33)', 'Plan a new login form'])
    repo.commit(subject);
  expect(await whereIs(repo, 'branch:fix/shop-12-prepare-rates')).toEqual({ status: 'merged', commit });
  const others = ['feat/vat-rates-table', 'vat-rates', 'shop-1-vat-rates', 'cart-total-page', 'new-login-form'];
  expect(
    await statuses(
      repo,
      others.map((name) => `branch:${name}`),
    ),
  ).toEqual(Array(5).fill('never'));
});
