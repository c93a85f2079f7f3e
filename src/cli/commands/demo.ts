import type { CommandDefinition } from '../command.js';

export const demoCommand: CommandDefinition = {
  name: 'demo',
  summary: 'Gate four deploys of a small support agent on this machine; needs no key and leaves nothing behind',
  examples: ['agent-gate demo'],
  async execute(terminal, options) {
    const { tellStory } = await import('../demo/story.js');
    return tellStory(terminal, options.json !== true);
  },
};
