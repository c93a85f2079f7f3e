import { stringify } from 'yaml';
import type { ProtocolName } from '../../config/settings/agent.js';
import { parseUrlFlag } from '../../config/settings/values.js';
import { InvalidInput } from '../../core/errors.js';

export interface StarterChoices {
  url?: string;
  protocol?: string;
  model?: string;
  name?: string;
  start?: string;
  run?: string;
  platform?: string;
}

interface ProtocolStarter {
  /** Where such an agent usually answers in development. */
  url: string;
  takesModel?: true;
  lines?: string[];
}

const PROTOCOLS: Record<ProtocolName, ProtocolStarter> = {
  http: {
    url: 'http://localhost:3000/chat',
    lines: [
      '# The request is { input, messages, conversation_id } unless you shape it:',
      '# body: { message: "{{input}}", session: "{{conversation_id}}" }',
      'reply: # JSONPaths into the reply',
      '  answer: $.answer',
      '  # tools: $.tool_calls # turns on expected_tools and forbidden_tools',
      '  # retrieved: $.sources[*].text # turns on the retrieval check',
    ],
  },
  'openai-chat': { url: 'http://localhost:8000/v1', takesModel: true },
  'openai-responses': { url: 'http://localhost:8000/v1', takesModel: true },
  anthropic: { url: 'http://localhost:8000', takesModel: true },
  'ai-sdk': { url: 'http://localhost:3000/api/chat' },
  'ag-ui': { url: 'http://localhost:8000' },
  a2a: { url: 'http://localhost:8000' },
  langgraph: { url: 'http://localhost:2024', lines: ["assistant_id: agent # the graph's name in langgraph.json"] },
  adk: { url: 'http://localhost:8000' },
  mastra: { url: 'http://localhost:4111/api/agents/AGENT_ID' },
};

/** A deployment never replaces these hosts, and must not be sent their keys. */
const PROVIDER_KEYS = new Map([
  ['https://api.openai.com', 'OPENAI_API_KEY'],
  ['https://api.anthropic.com', 'ANTHROPIC_API_KEY'],
  ['https://openrouter.ai', 'OPENROUTER_API_KEY'],
]);

export const writeScalar = (text: string): string =>
  text.includes('\n') ? JSON.stringify(text) : stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();

/** The variables of a command are the shell's, so the settings must not fill them in. */
const asCommand = (text: string): string => writeScalar(text.replaceAll('${', () => '$${'));

/** As in `--port 8000`, `-p 8000`, `PORT=8000` and `--bind 0.0.0.0:8000`. */
const PORT_IN_COMMAND = /(?:(?:--port|\s-p|\bPORT)[= ]+|(?:localhost|\d|\s):)(\d{2,5})\b/;

interface Described {
  /** The keys under `agent`, apart from its name. */
  lines: string[];
  notes: string[];
}

/** The text of a new settings file, and what its user has yet to supply. */
export function writeSettingsText(choices: StarterChoices): { text: string; notes: string[] } {
  const { name = 'agent', run } = choices;
  const { lines, notes } = run === undefined ? describeServer(choices) : describeFunction(run, choices);
  const agent = [`name: ${writeScalar(name)} # keys the history, the comment and the check run`, ...lines];
  return { text: `${HEAD}${agent.map((line) => `  ${line}\n`).join('')}${TAIL}`, notes };
}

function describeFunction(run: string, { url, start, model, protocol = 'http' }: StarterChoices): Described {
  if ((url ?? start ?? model) !== undefined || protocol !== 'http') {
    throw new InvalidInput('--run needs no server, so leave out --url, --start, --protocol and --model.');
  }
  const lines = [
    '# It returns the answer as text, or an object. The path is from the folder of this file.',
    `run: ${asCommand(run)}`,
    ...(PROTOCOLS.http.lines ?? []),
  ];
  return { lines, notes: [] };
}

function describeServer({ url, protocol = 'http', model, start }: StarterChoices): Described {
  if (!Object.hasOwn(PROTOCOLS, protocol)) {
    throw new InvalidInput(`There is no protocol "${protocol}". Use one of: ${Object.keys(PROTOCOLS).join(', ')}.`);
  }
  const starter = PROTOCOLS[protocol as ProtocolName];
  if (model !== undefined && !starter.takesModel) {
    throw new InvalidInput('--model goes with --protocol openai-chat, openai-responses or anthropic.');
  }
  const port = start?.match(PORT_IN_COMMAND)?.[1];
  const usual = port ? starter.url.replace(/:\d+/, `:${port}`) : starter.url;
  const { origin, rest, hasLogin, notes } = readAddress(url ?? usual);
  if (url === undefined) notes.push(`No --url was given: change agent.url if your agent is not at ${usual}.`);
  if (starter.takesModel && model === undefined)
    notes.push('No --model was given: change agent.model if your server reads it.');

  const providerKey = PROVIDER_KEYS.get(origin);
  const bearer = `headers: { Authorization: "Bearer \${${providerKey ?? 'AGENT_KEY'}}" }`;
  const credential = starter.takesModel ? `api_key: \${${providerKey ?? 'AGENT_KEY'}}` : bearer;
  const login = `headers: { Authorization: "Basic \${${LOGIN_VARIABLE}}" }`;
  const isDeployed = !providerKey && start === undefined;
  const lines = [
    `protocol: ${protocol}`,
    ...(start === undefined
      ? []
      : [`start: ${asCommand(start)}`, '# ready: /health # waits for this to answer, and not only for the port']),
    ...(isDeployed ? ['# In CI, DEPLOYMENT_URL is the address of the new deployment. `run --url` sets it too.'] : []),
    `url: ${writeScalar((isDeployed ? `\${DEPLOYMENT_URL:-${origin}}` : origin) + rest)}`,
    ...(starter.takesModel ? [`model: ${writeScalar(model ?? 'default')}`] : []),
    hasLogin ? login : `${providerKey ? '' : '# '}${credential}`,
    ...(starter.lines ?? []),
  ];
  return { lines, notes };
}

const HEAD = `# Settings for agent-gate. Keep secrets out of this file: \${NAME} reads the environment.
cases: agent-tests
# max_cases: 500 # a guard on spend: a larger suite is refused

agent:
`;

const TAIL = `
# A judge rates rubrics, and answers that are right in other words. To add one, uncomment
# this, name a model, and pass its key in the workflow.
# judge:
#   protocol: openai-chat # or anthropic
#   model: MODEL
#   api_key: \${OPENAI_API_KEY}

# credits:
#   budget: 200 # the most one run may spend; an answer costs 1 and a judge call 2

gate:
  fail_on: regression # or any (every failed case blocks), or never (report only)
`;

/** A URL taken apart, so that a deployment can replace its origin and no credential reaches a file. */
interface Address {
  origin: string;
  /** The path and the query, with a variable in place of each credential. */
  rest: string;
  hasLogin: boolean;
  /** What was taken out, and how to supply it. */
  notes: string[];
}

const LOGIN_VARIABLE = 'AGENT_BASIC_AUTH';

const SECRET_NAME = /key|token|secret|pass|pwd|auth|sig|code|credential|jwt|session/i;
const SECRET_LOOKING = /^(?=.*\d)(?=.*[a-z]).{20,}$|^(sk|pk)[-_]/i;

function readAddress(written: string): Address {
  const url = parseUrlFlag(written);
  const hasLogin = url.username !== '' || url.password !== '';
  const notes = hasLogin
    ? [`The URL's user name and password were not written down. Set ${LOGIN_VARIABLE} to USER:PASSWORD in Base64.`]
    : [];
  const query = url.search.replace(/([^?&=]+)=([^&]+)/g, (pair, name: string, value: string) => {
    if (!SECRET_NAME.test(name) && !SECRET_LOOKING.test(value)) return pair;
    const variable = `AGENT_${name.toUpperCase().replace(/[^A-Z0-9]+/g, '_')}`;
    notes.push(`The URL's "${name}" looks like a credential and was not written down. Set ${variable} to it.`);
    return `${name}=\${${variable}}`;
  });
  return { origin: url.origin, rest: (url.pathname === '/' ? '' : url.pathname) + query, hasLogin, notes };
}
