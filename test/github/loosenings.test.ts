import { expect, test } from 'vitest';
import { aboveTheFold } from '../report/gfm.js';
import { createHostedProject } from '../rig/action.js';
import { startJudge } from '../rig/servers.js';

test('a pull request that loosens the gate has each loosening named above the fold, and in the audit log', async () => {
  const agent = {
    name: 'support',
    url: '${DEPLOYMENT_URL}/chat',
    omits_empty_tools: true,
    reply: { answer: '$.answer', tools: '$.tools' },
  };
  const settings = {
    agent,
    gate: { forbidden_tools: ['drop_table', 'refund_all'], min_score: 0.9 },
    checks: [{ name: 'no-leak', must_not_contain: 'hunter2' }],
    judge: { protocol: 'openai-chat', url: (await startJudge()).url, model: 'judge-1' },
  };
  const { step, propose, review, github, remote } = await createHostedProject({ settings });
  await step('push');
  const files = { 'agent-gate.yml': { agent, gate: { forbidden_tools: ['drop_table'] } } };
  const { number } = await propose('looser', { files });
  expect(await review(number)).toMatchObject({ code: 0 });

  const top = aboveTheFold((await github.comments(number))[0].body).replaceAll('\\', '');
  expect(top).toContain('gate.forbidden_tools no longer has refund_all');
  expect(top).toContain('gate.min_score was removed (it was 90%)');
  expect(top).toContain('judge was removed (it was judge-1)');
  expect(top).toMatch(/the check .*no-leak.* was removed/);

  const audit = remote.git('show', 'refs/agent-gate/history:agents/support/audit.json');
  const logged = JSON.parse(audit).entries.filter(({ action }) => action === 'loosened');
  const rules = ['gate.min_score', 'gate.forbidden_tools', 'judge', 'the check "no-leak"'];
  expect(logged.map(({ rule }) => rule).sort()).toEqual(rules.sort());
  expect(audit).not.toMatch(/refund_all|hunter2|judge-1/);
});
