import { AwsV4Signer } from 'aws4fetch';
import type { SignInSettings } from '../../config/settings/connection.js';
import { InvalidInput } from '../../core/errors.js';
import type { Credential, Service } from '../http/client.js';
import type { SignInHost } from './sign-in.js';

/** Signature Version 4. Credentials come from the variables alone: no profile is read and no metadata address asked. */
export function useAwsSignature(
  settings: NonNullable<SignInSettings['aws']>,
  { setting }: Service,
  { place: { env }, http, learnSecret }: SignInHost,
): Credential {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  function need(variable: string, fix: string): string {
    const value = read(variable);
    if (value !== undefined) return value;
    const message = `${setting}.aws needs the variable ${variable}, which is unset or empty. ${fix}`;
    throw new InvalidInput([{ message, variable }]);
  }
  const fix =
    'In a workflow, aws-actions/configure-aws-credentials sets it; elsewhere, eval "$(aws configure export-credentials --format env)".';
  const keys = {
    accessKeyId: need('AWS_ACCESS_KEY_ID', fix),
    secretAccessKey: need('AWS_SECRET_ACCESS_KEY', fix),
    sessionToken: read('AWS_SESSION_TOKEN'),
  };
  const region =
    settings.region ??
    read('AWS_REGION') ??
    read('AWS_DEFAULT_REGION') ??
    need('AWS_REGION', `Or set ${setting}.aws.region.`);
  for (const secret of Object.values(keys)) if (secret) learnSecret(secret);
  const signing = { ...keys, service: settings.service, region, cache: new Map<string, ArrayBuffer>() };

  return {
    async authorize(request) {
      const { url, method } = request;
      const body = request.body as string | Uint8Array<ArrayBuffer> | undefined;
      // Only AWS's own headers must be signed, and a proxy on the way may rewrite any other.
      const headers = Object.entries(request.headers).filter(([name]) => name.startsWith('x-amz'));
      const datetime = new Date(http.clock.now()).toISOString().replace(/[:-]|\.\d+/g, '');
      const signed = await new AwsV4Signer({ ...signing, url: url.href, method, headers, body, datetime }).sign();
      return { ...request, headers: { ...request.headers, ...Object.fromEntries(signed.headers) } };
    },
  };
}
