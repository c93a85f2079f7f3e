import type { ModelSettings } from '../config/settings/models.js';
import type { Meter } from '../core/credits.js';
import type { HttpClient, Service } from '../io/http/client.js';
import { RateLimiter } from '../io/http/rate-limiter.js';
import { Retrier } from '../io/http/retry.js';
import type { Workers } from '../io/process/workers.js';
import { addSignIn, type SignInHost } from '../io/sign-in/sign-in.js';
import type { Protocol } from '../targets/protocols/protocol.js';
import { describeService } from '../targets/request.js';

/** What the gate's own models need of the run. */
export interface ModelHost extends SignInHost {
  workers: Workers;
}

/** The credits set aside for a call, and the run's signal. */
export interface PaidCall {
  meter: Meter;
  signal: AbortSignal;
}

/** A model's server, signed in to. `name` starts the sentences of its faults. */
export function openService(
  name: string,
  settings: ModelSettings,
  host: ModelHost,
  protocol: Pick<Protocol, 'keyHeaders'> = {},
): Promise<Service> {
  return addSignIn({ ...describeService(settings.section ?? 'judge', settings, protocol), name }, settings, host);
}

/** Makes one model's calls under one rate limit, with retries. The caller charges the reply that it gets. */
export function createRetrying(
  http: HttpClient,
): <Reply>(call: PaidCall, send: () => Promise<Reply>) => Promise<Reply> {
  const limiter = new RateLimiter(http);
  return ({ meter, signal }, send) =>
    new Retrier({ limiter, meter, signal, prepare: ({ details }) => meter.extend(details.billing ? 1 : 0) }).run(send);
}
