// Both entries import this first. Node's own code for a crash is 1, which here means that a regression blocked.
import { EXIT_CODES } from '../../core/run.js';
import { listCredentials } from '../../text/credentials.js';
import { createMask } from '../../text/secrets.js';

const NO_ADDRESS_SPACE =
  'Node reserves 10 GB of address space for WebAssembly. Raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler.';

// It stands until a command has a verdict, so that one whose work is left hanging does not exit 0.
process.exitCode = EXIT_CODES.incomplete;

process.on('uncaughtException', (error: unknown) => {
  const report = String(error instanceof Error ? error.stack : error);
  const advice = report.includes('Cannot allocate Wasm memory') ? `${NO_ADDRESS_SPACE}\n` : '';
  process.stderr.write(
    `agent-gate failed unexpectedly: ${createMask(listCredentials(process.env))(report)}\n${advice}`,
  );
  process.exit(EXIT_CODES.incomplete);
});
