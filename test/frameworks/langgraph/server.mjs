import { startServer } from '@langchain/langgraph-api/server';

const graphs = {
  agent: './graphs.mjs:agent',
  approval: './graphs.mjs:approval',
  describing: './graphs.mjs:describing',
};
const { host } = await startServer({ host: '127.0.0.1', port: 0, nWorkers: 4, cwd: process.cwd(), graphs });
process.send(`http://${host}`);
process.on('disconnect', () => process.exit());
