import { FORMAT } from '../../history/record.js';
import type { CommandDefinition } from '../command.js';
import { runCommand } from './run.js';
import { showCommand } from './show.js';

const EPILOGUE = `The demo has no key, so it used the free checks only. To have a model rate answers, give a case
a rubric and add a judge to agent-gate.yml:

  judge: { protocol: openai-chat, model: MODEL, api_key: "\${OPENAI_API_KEY}" }

To gate your own agent: agent-gate init --url URL`;

export const demoCommand: CommandDefinition = {
  name: 'demo',
  summary: 'Gate four deploys of a small support agent on this machine; needs no key and leaves nothing behind',
  examples: ['agent-gate demo'],
  async execute(terminal, options) {
    const { deployVersions } = await import('../../scaffold/demo/story.js');
    const say = (text: string): unknown => options.json || terminal.stdout.write(text);
    // Without the user's environment, so that no proxy comes between the gate and loopback.
    const { PATH, NO_COLOR, TERM } = terminal.env;
    const runs: object[] = [];
    for await (const { caption, version, showsAnswers, cwd, url } of deployVersions()) {
      if (terminal.signal.aborted) break;
      const inside = { ...terminal, cwd, env: { PATH, NO_COLOR, TERM, DEPLOYMENT_URL: url }, stderr: { write: say } };
      say(`━━ ${caption}\n$ agent-gate run --agent-version ${version}${showsAnswers ? ' && agent-gate show' : ''}\n`);
      const result = await runCommand.execute(inside, { agentVersion: version }, []);
      const shown = showsAnswers ? await showCommand.execute(inside, {}, []) : result;
      say(`${shown.text().trimEnd()}\n(exit code ${result.exitCode})\n\n`);
      runs.push(result.document);
    }
    return { document: { format: FORMAT, runs }, text: () => EPILOGUE };
  },
};
