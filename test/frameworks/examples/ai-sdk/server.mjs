import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';
import { answer } from './agent.mjs';

// The instrumentation patches the module when it is required.
const { createServer } = createRequire(import.meta.url)('node:http');

createServer(async (request, response) => {
  const reply = JSON.stringify({ answer: await answer(await json(request)) });
  response.setHeader('content-type', 'application/json').end(reply);
}).listen(Number(process.argv[2]), '127.0.0.1');
