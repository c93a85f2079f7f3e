import { setFlagsFromString } from 'node:v8';

/** For both entries, before they do any work. */
export function tuneV8(): void {
  // Optimising undici's WebAssembly parser takes longer than a small run, and the process waits for it before it exits.
  setFlagsFromString('--liftoff-only');
  // Room for new objects saves collections. Node 20 stops at 16 MB, but Node 24 would take a third of a large run's memory.
  const growth = Number.parseInt(process.versions.node, 10) < 24 ? 16 : 1;
  setFlagsFromString(`--semi-space-growth-factor=${growth}`);
}
