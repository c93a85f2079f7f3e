// Each agent draws the pass rate of one case. docs/evidence.md gives the sources of the five real ones.

/** How many cases passed 0, 1, 2… of their trials, and a Beta distribution fitted to those counts. */
const MEASURED = {
  'qa-claude': { counts: [18, 2, 4, 0, 1, 1, 1, 2, 2, 1, 68], beta: [0.115, 0.039] },
  'qa-llama': { counts: [17, 3, 3, 1, 6, 4, 0, 1, 7, 7, 51], beta: [0.264, 0.125] },
  'airline-gpt4o': { counts: [14, 12, 10, 4, 10], beta: [0.659, 0.846] },
  'retail-opus': { counts: [3, 9, 11, 32, 59], beta: [2.5, 0.659] },
  'telecom-gpt5': { counts: [0, 0, 2, 15, 97], beta: [28, 1.18] },
};

/** Marsaglia and Tsang's method. */
function drawGamma(shape, random) {
  if (shape < 1) return drawGamma(shape + 1, random) * random() ** (1 / shape);
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random()) < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube))) return scale * cube;
  }
}

const fromBeta =
  ({ beta }) =>
  (random) => {
    const [passing, failing] = beta.map((shape) => drawGamma(shape, random));
    return passing / (passing + failing);
  };

const fromList = (rates) => (random) => rates[Math.floor(random() * rates.length)];
const fromCounts = ({ counts }) =>
  fromList(counts.flatMap((cases, passes) => Array(cases).fill(passes / (counts.length - 1))));
const each = (draw) => Object.fromEntries(Object.entries(MEASURED).map(([name, agent]) => [name, draw(agent)]));

export const AGENTS = {
  fitted: each(fromBeta),
  counts: each(fromCounts),
  // No constant of the model was chosen by looking at these two sets. The first are Beta fits to five more real agents.
  unseen: Object.fromEntries(
    [
      [0.12, 0.044],
      [0.193, 0.136],
      [0.118, 0.167],
      [0.196, 0.202],
      [0.289, 0.513],
    ].map((beta) => [beta.join(), fromBeta({ beta })]),
  ),
  other: {
    'evenly spread': (random) => random(),
    'steady or a coin': fromList([1, 1, 1, 0.5]),
    'nearly all at 90%': fromList([0.99, 0.9, 0.9, 0.9, 0.9]),
    'three levels': fromList([0.05, 0.65, 0.98]),
    'rarely flaky': fromList([...Array(18).fill(0.999), 0.3, 0.7]),
  },
};
