import { createProject } from '../rig/project.js';
import { startAgent, startJudge } from '../rig/servers.js';

export const TOOLS = { reply: { tools: '$.tools' } };
export const CHUNKS = { reply: { retrieved: '$.chunks' } };

/** A project with a live agent, and with a scripted judge when `rate` is given. */
export async function suiteOf(cases, answer, { rate, agent: agentSettings, env, ...settings } = {}) {
  const agent = await startAgent(typeof answer === 'function' ? answer : () => answer);
  const judge = rate && (await startJudge(typeof rate === 'function' ? rate : () => rate));
  const project = createProject({
    settings: {
      agent: { url: agent.url, ...agentSettings },
      ...(judge && { judge: { url: judge.url, model: 'scripted' } }),
      ...settings,
    },
    cases,
    env,
  });
  const prompts = () => (judge?.requests ?? []).map(({ body }) => body.messages.at(-1).content);
  return { ...project, agent, prompts };
}

/** Runs one case beside one that passes, so that the verdict and the suite's validity do not hang on it. */
export async function runCase(testCase, answer, options) {
  const anchor = {
    id: 'anchor',
    input: 'anchor',
    must_contain: 'anchor',
    skip: options?.checks?.map(({ name }) => name),
  };
  const answerFor = (input, ...rest) => {
    if (input === 'anchor') return { answer: 'anchor', tools: [] };
    return typeof answer === 'function' ? answer(input, ...rest) : answer;
  };
  const written = testCase.turns ? testCase : { input: 'How long?', ...testCase };
  const suite = await suiteOf([written, anchor], answerFor, options);
  const run = await suite.run('--preview');
  if (!run.cases) throw new Error(`The run did not start: ${JSON.stringify(run)}`);
  const result = run.cases.find(({ id }) => id !== 'anchor');
  return { ...result, run, prompts: suite.prompts(), check: (name) => result.checks.find((one) => one.name === name) };
}
