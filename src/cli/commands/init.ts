import { plainText } from '../../report/plain.js';
import type { Starter } from '../../scaffold/init/init.js';
import type { StarterChoices } from '../../scaffold/init/settings-text.js';
import type { CommandDefinition, CommonOptions } from '../command.js';

export const initCommand: CommandDefinition<CommonOptions & StarterChoices> = {
  name: 'init',
  summary: 'Write starter settings, a first case and a workflow; overwrites nothing',
  examples: [
    'agent-gate init --url http://localhost:3000/api/chat',
    'agent-gate init --url http://localhost:8000/v1 --protocol openai-chat --model support',
    'agent-gate init --start "uvicorn app:app --port 8000" --url http://localhost:8000/chat',
    'agent-gate init --run agent.py:answer',
  ],
  declare(command): void {
    command
      .option('--url <url>', 'where the agent answers; in CI the deployment replaces its host')
      .option('--start <command>', "starts the agent's server for each run, so that nothing has to be deployed")
      .option('--run <file:function>', 'the agent as a function, or as a command, with no server')
      .option(
        '--protocol <name>',
        'http (default), openai-chat, openai-responses, anthropic, ai-sdk, ag-ui, a2a, langgraph, adk or mastra',
      )
      .option('--model <model>', 'the model to ask for, with openai-chat, openai-responses and anthropic')
      .option('--platform <name>', 'github (default), vercel, railway, render, heroku, netlify or gitlab')
      .option('--name <name>', "the agent's name in the history, the comment and the check run");
  },
  async execute({ cwd }, options) {
    const { writeStarter } = await import('../../scaffold/init/init.js');
    const starter = await writeStarter(cwd, options.config, options);
    return { document: starter, text: () => describeStarter(starter) };
  },
};

function describeStarter({ wrote, kept, notes, next }: Starter): string {
  const paragraphs = [
    [...wrote.map((file) => `Wrote ${file}`), ...kept.map((file) => `Kept ${file} as it was`)],
    notes,
    ['Next:', ...next.map((step, index) => `${index + 1}. ${step}`)],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(plainText).join('\n'))
    .join('\n\n');
}
