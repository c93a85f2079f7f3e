import { createProject } from './project.js';
import { startAgent } from './servers.js';

export const casesNamed = (ids, extra = {}) =>
  ids.map((id) => ({ id, input: id, must_contain: 'right', ...extra[id] }));

/**
 * A project whose agent follows a script. `deploy({ a: 'fp' }, ...flags)` runs the gate while case `a` fails once and
 * then passes: `p` is a right answer, `f` a wrong one, `e` an error, and the last letter repeats. Other cases pass.
 */
export async function scriptedProject({ ids = ['a', 'b', 'c', 'd', 'e'], cases = {}, settings = {}, env } = {}) {
  let script = {};
  const asked = (id) => agent.requests.filter(({ body }) => body.input === id).length;
  const agent = await startAgent((id) => {
    const letters = script[id] ?? 'p';
    const letter = letters[asked(id) - 1] ?? letters.at(-1);
    return { p: 'right', f: 'wrong', e: { unexpected: true } }[letter];
  });
  const settingsWith = (more) => ({ ...more, agent: { url: agent.url, ...more.agent } });
  const project = createProject({ settings: settingsWith(settings), cases: casesNamed(ids, cases), env });

  async function deploy(nextScript = {}, ...flags) {
    script = nextScript;
    agent.requests.length = 0;
    const run = await project.run(...flags);
    return { ...run, case: (id) => run.cases.find((result) => result.id === id) };
  }
  const configure = (more) => project.write({ 'agent-gate.yml': settingsWith(more) });
  return { ...project, agent, asked, deploy, configure };
}
