import { expect, onTestFinished, test } from 'vitest';
import { createHostedProject } from '../../rig/action.js';
import { writeFiles } from '../../rig/folder.js';
import { startModel } from './model.js';
import { readExample, startExample } from './servers.js';

test('the built Action gates a release, a blocked pull request and a rollback of the LangGraph example', async () => {
  const model = await startModel();
  onTestFinished(model.stop);
  const lostTool = { 'agent.py': readExample('langgraph', 'agent.py').replace('tools=[find_order', 'tools=[') };
  const good = await startExample('langgraph', { env: model.env });
  onTestFinished(good.stop);
  const broken = await startExample('langgraph', { env: model.env, edit: (folder) => writeFiles(folder, lostTool) });
  onTestFinished(broken.stop);
  const { deploy, propose, review, github, tip } = await createHostedProject({
    cases: readExample('langgraph', 'agent-tests/orders.yml'),
    files: { 'agent-gate.yml': readExample('langgraph', 'agent-gate.yml') },
  });
  const at = ({ url }, sha) => ({ bundle: true, sha, payload: { deployment_status: { environment_url: url } } });
  const readMarks = (sha) => [github.checks(sha).at(-1).conclusion, github.statuses(sha).at(-1).state];

  const first = tip();
  expect((await deploy(at(good, first))).outputs).toMatchObject({ verdict: 'passed', version: 'v1' });
  expect(readMarks(first)).toEqual(['success', 'success']);

  const { number, sha } = await propose('no-tool', { files: lostTool });
  expect((await review(number, { bundle: true, inputs: { url: broken.url } })).code).toBe(1);
  expect((await github.comments(number))[0].body).toMatch(/Blocked.*find_order/s);
  expect(readMarks(sha)).toEqual(['failure', 'failure']);

  const merged = github.mergePull(number);
  expect((await deploy(at(broken, merged))).outputs).toMatchObject({ verdict: 'blocked', 'rollback-commit': first });
  expect(readMarks(merged)).toEqual(['failure', 'failure']);
  expect((await deploy(at(good, first))).record).toMatchObject({ verdict: 'passed', rollback: { from: 'v2' } });
  expect(readMarks(first)).toEqual(['success', 'success']);
});
