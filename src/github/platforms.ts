// What hosting platforms mean by the names and addresses that they send.

const PRODUCTION_WORDS = ['prod', 'production', 'prd'];
const PREVIEW_WORDS = ['preview', 'previews', 'review', 'pr'];
const REHEARSAL_WORDS = ['staging', 'stage', 'stg', 'pre', 'non', 'dev', 'development', 'test', 'qa', 'uat', 'sandbox'];

function hasWord(name: string, wanted: string[]): boolean {
  const words = name.toLowerCase().split(/[^\p{L}]+/u);
  return words.some((word) => wanted.includes(word));
}

/** Railway writes `PROJECT / ENVIRONMENT`, Vercel `ENVIRONMENT – PROJECT`, and Render `BRANCH - SERVICE`. */
export function splitEnvironment(name: string): { stage: string; project?: string; branch?: string } {
  const [, left = '', separator, right = ''] = /^(.+?) ([/–-]) (.+)$/.exec(name) ?? [];
  if (separator === '/') return { stage: right, project: left };
  if (separator === '–') return { stage: left, project: right };
  if (separator === '-') return { stage: name, project: right.replace(/ PR #\d+$/, ''), branch: left };
  return { stage: name };
}

export const isNamedAsPreview = (name: string): boolean => hasWord(splitEnvironment(name).stage, PREVIEW_WORDS);

export const isNamedAsRehearsal = (name: string): boolean => hasWord(splitEnvironment(name).stage, REHEARSAL_WORDS);

export function isNamedAsProduction(name: string, defaultBranch: string): boolean {
  if (/^production/i.test(name)) return true;
  const { stage, branch } = splitEnvironment(name);
  if (hasWord(stage, [...PREVIEW_WORDS, ...REHEARSAL_WORDS])) return false;
  return hasWord(stage, PRODUCTION_WORDS) || stage.toLowerCase() === 'live' || branch === defaultBranch;
}

const DASHBOARD_HOSTS =
  /^((www\.)?(railway\.(com|app)|vercel\.com)|app\.netlify\.com|dashboard\.(render|heroku)\.com)$/;

/** Whether it is the platform's own page about a deployment, where no question and no key may go. */
export function isDashboard(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { hostname, pathname, searchParams } = new URL(address);
  // Railway has changed its domain before, and kept the path.
  return DASHBOARD_HOSTS.test(hostname) || (pathname.startsWith('/project/') && searchParams.has('environmentId'));
}

/** A commit status of Netlify's is named `netlify/SITE/KIND`, or without the site `netlify/KIND` or `deploy/netlify`. */
export function readNetlifyContext(context: string): { site?: string; isPreview: boolean } | undefined {
  const match = /^(?:netlify\/(?:([^/]+)\/)?(deploy[\w-]*)|deploy\/netlify)$/.exec(context);
  return match ? { site: match[1], isPreview: match[2] === 'deploy-preview' } : undefined;
}
