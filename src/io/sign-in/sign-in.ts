import type { SignInSettings } from '../../config/settings/connection.js';
import type { Credential, HttpClient, Service } from '../http/client.js';
import type { Place } from '../process/program.js';

/** What signing in needs of the run. */
export interface SignInHost {
  http: HttpClient;
  /** Where commands run and files are read, and the variables that hold credentials. */
  place: Place;
  learnSecret(secret: string): void;
}

/**
 * The service with every way of signing in that its settings name, but for `api_key`, which is one of its headers.
 * Sends and runs nothing. Throws `InvalidInput` for a variable or a file that is missing.
 */
export async function addSignIn(service: Service, settings: SignInSettings, outer: SignInHost): Promise<Service> {
  const { oauth, token_command, aws, client_certificate } = settings;
  const secrets = new Set<string>();
  const host: SignInHost = {
    ...outer,
    learnSecret(secret) {
      secrets.add(secret);
      outer.learnSecret(secret);
    },
  };
  const credentials: Credential[] = [];
  if (client_certificate)
    credentials.push((await import('./certificate.js')).useCertificate(client_certificate, service, host));
  if (oauth) credentials.push((await import('./oauth.js')).useOAuth(oauth, service, host, [...credentials]));
  if (token_command) credentials.push((await import('./command.js')).useTokenCommand(token_command, service, host));
  // Last, since a signature covers what the others have added.
  if (aws) credentials.push((await import('./aws.js')).useAwsSignature(aws, service, host));
  return { ...service, credentials, secrets };
}
