import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_CONFIG } from '../../config/settings/settings.js';
import { FORMAT } from '../../history/record.js';
import type { Stage } from '../../scaffold/demo/story.js';
import type { CommandDefinition, Printout, Terminal } from '../command.js';
import { coverageCommand } from './coverage.js';
import { draftCommand } from './draft.js';
import { runCommand } from './run.js';
import { showCommand } from './show.js';

const EPILOGUE = `The demo has no key, so it used the free checks only. To have a model rate answers, give a case
a rubric and add a judge to agent-gate.yml:

  judge: { protocol: openai-chat, model: MODEL, api_key: "\${OPENAI_API_KEY}" }

To gate your own agent: agent-gate init --url URL`;

export const demoCommand: CommandDefinition = {
  name: 'demo',
  summary:
    'Gate four deploys of a small support agent, then draft a suite from its log; needs no key and leaves nothing behind',
  examples: ['agent-gate demo'],
  async execute(terminal, options) {
    const { AGENT_SETTINGS, CASES, DEPLOYS, LOG, onStage, SETTINGS, V4 } = await import('../../scaffold/demo/story.js');
    const say = (text: string): unknown => options.json || terminal.stdout.write(text);
    // Without the user's environment, so that no proxy comes between the gate and loopback.
    const { PATH, NO_COLOR, TERM } = terminal.env;
    const enter = ({ cwd, url }: Stage): Terminal => ({
      ...terminal,
      cwd,
      env: { PATH, NO_COLOR, TERM, DEPLOYMENT_URL: url },
      stderr: { write: say },
    });
    async function show(caption: string, command: string, execute: () => Promise<Printout>): Promise<Printout[]> {
      if (terminal.signal.aborted) return [];
      say(`━━ ${caption}\n$ agent-gate ${command}\n`);
      const result = await execute();
      say(`${result.text().trimEnd()}\n(exit code ${result.exitCode})\n\n`);
      return [result];
    }

    const runs: Printout[] = [];
    await onStage({ [DEFAULT_CONFIG]: SETTINGS, 'cases.yml': CASES }, async (stage) => {
      for (const { caption, build, credits = stage.state.credits, showsAnswers } of DEPLOYS) {
        Object.assign(stage.state, { build, credits });
        const command = `run --agent-version ${build.version}${showsAnswers ? ' && agent-gate show' : ''}`;
        const shown = await show(caption, command, async () => {
          const result = await runCommand.execute(enter(stage), { agentVersion: build.version }, []);
          return showsAnswers ? { ...result, text: (await showCommand.execute(enter(stage), {}, [])).text } : result;
        });
        runs.push(...shown);
      }
    });
    await onStage({ [DEFAULT_CONFIG]: AGENT_SETTINGS, 'chats.jsonl': LOG }, async (stage) => {
      const release = (caption: string, agentVersion: string): Promise<unknown> =>
        show(caption, `run --agent-version ${agentVersion}`, () =>
          runCommand.execute(enter(stage), { agentVersion }, []),
        );
      await show(
        'A team with no cases can start from a log of v3.',
        'draft chats.jsonl --cases 3 | tee cases.yml',
        async () => {
          const result = await draftCommand.execute(enter(stage), { cases: 3 }, ['chats.jsonl']);
          await writeFile(join(stage.cwd, 'cases.yml'), result.text());
          return result;
        },
      );
      await release('The drafted cases get their baseline.', 'v3');
      await show('Would they notice a spoiled answer?', 'coverage', () =>
        coverageCommand.execute(enter(stage), {}, []),
      );
      stage.state.build = V4;
      await release('They meet the wrong return window of v4.', 'v4');
    });
    return { document: { format: FORMAT, runs: runs.map(({ document }) => document) }, text: () => EPILOGUE };
  },
};
