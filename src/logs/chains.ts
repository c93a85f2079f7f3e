import { sum } from '../core/lists.js';
import { IDENTICAL, type Matrix } from './likeness.js';

/** Each text is linked to this many of the nearest, itself among them. */
const NEIGHBOURS = 11;
/** How many links a chain has. It must be even, so that no two texts come out more alike than a text and itself. */
const STEPS = 4;
/** The share that direct likeness keeps. It alone joins texts with no chain between them. */
const DIRECT_SHARE = 0.25;

interface Link {
  to: number;
  weight: number;
}

function findNearest(row: Uint8ClampedArray): Link[] {
  const nearest: Link[] = [];
  row.forEach((weight, to) => {
    if (weight <= (nearest[NEIGHBOURS - 1]?.weight ?? 0)) return;
    nearest.push({ to, weight });
    nearest.sort((a, b) => b.weight - a.weight).splice(NEIGHBOURS);
  });
  return nearest;
}

/** Links go both ways. Those of a much-linked text weigh less, or a vague question would join every topic. */
function linkNeighbours({ size, values }: Matrix): Link[][] {
  const links = Array.from({ length: size }, (): Link[] => []);
  for (const [from, own] of links.entries()) {
    for (const { to, weight } of findNearest(values.subarray(from * size, (from + 1) * size))) {
      own.push({ to, weight });
      links[to]?.push({ to: from, weight });
    }
  }
  const totals = links.map((own) => sum(own, ({ weight }) => weight));
  return links.map((own, from) =>
    own.map(({ to, weight }) => ({
      to,
      weight: weight / Math.sqrt((totals[from] as number) * (totals[to] as number)),
    })),
  );
}

/** How strongly the chains of `steps` links join `start` to each text. */
function followLinks(links: Link[][], start: number, steps: number): Float32Array {
  let reached = new Float32Array(links.length);
  let before = new Float32Array(links.length);
  reached[start] = 1;
  for (let step = 0; step < steps; step++) {
    [before, reached] = [reached, before.fill(0)];
    for (let from = 0; from < links.length; from++) {
      const share = before[from] as number;
      if (share > 0) for (const { to, weight } of links[from] as Link[]) (reached[to] as number) += share * weight;
    }
  }
  return reached;
}

/**
 * Diffusion over the graph of nearest neighbours. Two wordings of one topic may share little, but many short chains of
 * similar texts lead from one to the other.
 */
export function compareByChains(direct: Matrix): Matrix {
  const { size } = direct;
  const links = linkNeighbours(direct);
  const lengths = links.map((_, row) => Math.sqrt(followLinks(links, row, STEPS)[row] as number));
  const values = new Uint8ClampedArray(size * size);
  for (const [row, length] of lengths.entries()) {
    followLinks(links, row, STEPS).forEach((strength, column) => {
      const chained = (IDENTICAL * strength) / (length * (lengths[column] as number));
      const place = row * size + column;
      values[place] = (1 - DIRECT_SHARE) * chained + DIRECT_SHARE * (direct.values[place] as number);
    });
  }
  return { size, values };
}
