// The root of the bundle. Each entry loads only its own chunks, and they share those of the engine.

export const startCli = (): Promise<unknown> => import('./cli/index.js');

export const startAction = async (step: 'main' | 'post'): Promise<void> =>
  (await import('./github/index.js')).startStep(step);
