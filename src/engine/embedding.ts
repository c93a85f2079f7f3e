import { type Calls, NO_CALLS } from '../budget/estimate.js';
import type { EmbeddingsSettings } from '../config/settings/models.js';
import { Fault } from '../core/errors.js';
import { connectEmbeddings, splitIntoBatches } from '../models/embeddings.js';
import type { Session } from './session.js';

/** For the estimate. */
export const countEmbeddingCalls = (texts: string[], settings: EmbeddingsSettings): Calls => ({
  ...NO_CALLS,
  embedding: splitIntoBatches(texts, settings).length,
});

/** A vector for each text, bought in a session that has started. Undefined when it has stopped, and `stop` says why. */
export async function embedTexts(
  texts: string[],
  settings: EmbeddingsSettings,
  session: Session,
): Promise<number[][] | undefined> {
  const { loop, prices, redaction } = session;
  const embed = await connectEmbeddings(settings, session.host);
  const jobs = splitIntoBatches(texts, settings).map((batch) => ({ batch, vectors: [] as number[][] }));
  await loop.forEach(jobs, (job) =>
    loop.pay({ calls: { ...NO_CALLS, embedding: 1 }, prices }, async ({ meters }) => {
      try {
        job.vectors = await embed(job.batch.map(redaction.mask), { meter: meters.embedding, signal: loop.signal });
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        // Vectors for only some of the texts are of no use.
        loop.stopOnFatalFault(fault);
        loop.halt({ cause: 'stopped', text: redaction.fault(fault) });
      }
    }),
  );
  const vectors = jobs.flatMap((job) => job.vectors);
  return vectors.length === texts.length ? vectors : undefined;
}
