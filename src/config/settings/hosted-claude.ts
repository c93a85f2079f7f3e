import { unescape as decode } from 'node:querystring';
import type { Keys } from '../../schema/collections.js';
import { UNSET } from '../../schema/values.js';

// Bedrock and Vertex serve Claude at one address for each model, and want the API's version in the body.

const CLOUDS = [
  { ending: /(?<=\/)([^/]*)(?=\/invoke\/*$)/, version: 'bedrock-2023-05-31', takesStream: false },
  { ending: /(?<=\/)([^/]*)(?=:(?:raw|streamRaw)Predict\/*$)/, version: 'vertex-2023-10-16', takesStream: true },
];

type HostedClaude = (typeof CLOUDS)[number] & { model: string };

/** Undefined for any other address. */
export function findHostedClaude(url: unknown): HostedClaude | undefined {
  const path = typeof url === 'string' && URL.canParse(url) ? new URL(url).pathname : '';
  const cloud = CLOUDS.find(({ ending }) => ending.test(path));
  return cloud && { ...cloud, model: decode(cloud.ending.exec(path)?.[1] ?? '') };
}

/** Whether a section can do without `model`. An address whose variable is unset gets a message of its own. */
export const hasModelInUrl = ({ protocol, url }: Keys): boolean =>
  /^\s*anthropic\s*$/i.test(String(protocol)) && (url === UNSET || findHostedClaude(url) !== undefined);

/** The address of another model at the same service. */
export function pointAtModel(address: string, model: string): string {
  const hosted = findHostedClaude(address);
  if (!hosted) return address;
  const url = new URL(address);
  url.pathname = url.pathname.replace(hosted.ending, () => model.replaceAll('/', '%2F'));
  return url.href;
}
