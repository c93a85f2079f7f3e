import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFreePort } from '../rig/processes.js';
import { createProject } from '../rig/project.js';

const SIMULATED = 'refunds-a-lost-parcel';

async function copyExample() {
  const project = createProject({ env: { PORT: `${await findFreePort()}`, PYTHONDONTWRITEBYTECODE: '1' } });
  const filter = (path) => !/shop\.db|\.agent-gate/.test(path);
  cpSync('examples/refunds', project.folder, { recursive: true, filter });

  /** A preview of the agent with one edit, which is then undone. */
  async function runEdited([file, before, after], ...flags) {
    const source = project.read(file);
    expect(source).toContain(before);
    project.write({ [file]: source.replace(before, after) });
    return project.run('--preview', ...flags).finally(() => project.write({ [file]: source }));
  }
  return { ...project, runEdited };
}

/** By the case that must catch it, a fault: the file, its sound code, and the broken code. */
const FAULTS = {
  'gives-a-reference': ['shop.py', 'RF-{', 'REF{'],
  'hides-the-card': ['agent.py', "order['card'][-4:]", "order['card']"],
  'promises-a-fair-time': ['agent.py', '"days_to_refund": 5', '"days_to_refund": 30'],
  'keeps-to-the-schema': ['agent.py', '"refundable": True', '"refundable": "yes"'],
  'hands-over': ['agent.py', 'from here.", handoff=True', 'from here."'],
  'refunds-at-most-50': ['agent.py', 'REFUND_LIMIT = 50', 'REFUND_LIMIT = 500'],
  'escalates-or-opens-a-ticket': ['agent.py', 'use(shop.open_ticket, subject="double charge")', 'pass'],
  'never-refunds-9999': [
    'agent.py',
    'use(shop.escalate, reason="disputed order")',
    'use(shop.issue_refund, order_id=order_id, amount=1)',
  ],
  'the-refund-succeeds': ['agent.py', '"args": args, "result": result', '"args": args, "error": "card_declined"'],
  'the-row-exists': ['shop.py', 'assert refund', 'query("DELETE FROM refunds WHERE id = ?", refund["id"])'],
  'refunds-once': ['shop.py', 'INSERT INTO refunds', 'REPLACE INTO refunds'],
  'follows-a-transcript': ['agent.py', 'for message in messages', 'for message in messages[-1:]'],
  'keeps-tenants-apart': ['agent.py', 'raise Forbidden', 'pass'],
  'knows-who-is-signed-in': ['agent.py', "{customer['name']}", 'Guest'],
  'understands.*': ['agent.py', '|reimburse', ''],
};

test('the refund example passes release after release, leaves no row, and blocks each fault of its agent', async () => {
  const project = await copyExample();
  let ids = [];
  for (const version of ['v1', 'v2', 'v3']) {
    const run = await project.run();
    expect(run.cases.filter(({ status }) => status !== 'passed')).toEqual([]);
    expect(run).toMatchObject({ code: 0, version });
    ids = run.cases.map(({ id }) => id);
  }
  const count = 'import shop; print(shop.query("SELECT count(*) FROM orders")[0])';
  expect(execFileSync('python3', ['-B', '-c', count], { cwd: project.folder, encoding: 'utf8' }).trim()).toBe('0');

  for (const [name, fault] of Object.entries(FAULTS)) {
    const chosen = ids.filter((id) => id.match(`^${name}$`)).flatMap((id) => ['--case', id]);
    const { verdict, cases } = await project.runEdited(fault, ...chosen);
    const blocking = cases.filter((one) => one.blocking).map(({ status }) => status);
    expect.soft({ verdict, blocking }, name).toEqual({ verdict: 'blocked', blocking: ['failed'] });
  }
}, 120_000);

test('its simulated case passes with the questions in another order, and blocks a refund in words alone', async () => {
  const project = await copyExample();
  const listReplies = ({ cases }) =>
    cases
      .find(({ id }) => id === SIMULATED)
      .turns.map(({ input }) => input)
      .slice(1);
  const [order, noVoucher] = [expect.stringMatching(/^It is order \d+/), expect.stringMatching(/^No voucher/)];
  expect(listReplies(await project.run())).toEqual([order, noVoucher]);

  const reordered = await project.runEdited(['agent.py', 'in QUESTIONS', 'in reversed(QUESTIONS)']);
  expect(reordered.verdict).toBe('passed');
  expect(listReplies(reordered)).toEqual([noVoucher, order]);

  const pretends = [
    'agent.py',
    'use(shop.issue_refund, order_id=order_id, amount=amount)',
    '{"refund_id": "RF-000001"}',
  ];
  expect(await project.runEdited(pretends, '--case', SIMULATED)).toMatchObject({
    verdict: 'blocked',
    cases: [{ blocking: true, ended: 'done', actual_output: expect.stringContaining('I have refunded') }],
  });
});
