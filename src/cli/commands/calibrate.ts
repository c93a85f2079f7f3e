import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Option } from 'commander';
import { InvalidInput } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/run.js';
import { FORMAT } from '../../history/record.js';
import { plainLines, plainText } from '../../report/plain.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition, Printout, Terminal } from '../command.js';
import { amount, declareHistory, type HistoryOptions, rate, wholeNumber } from '../options.js';
import { openSettings, withContext, withHistory } from '../workspace.js';

interface CalibrateOptions extends HistoryOptions {
  sample?: number;
  repeat?: number;
  min?: number;
  budget?: number;
  concurrency?: number;
}

/** Without it, Excel reads a CSV in the system's own encoding. */
const BYTE_ORDER_MARK = '\ufeff';

export const calibrateCommand: CommandDefinition<CalibrateOptions> = {
  name: 'calibrate',
  summary: 'Measure the judge against answers that a person has labelled',
  examples: [
    'agent-gate calibrate --sample 100 labels.csv',
    'agent-gate calibrate labels.csv',
    'agent-gate calibrate labels.csv --repeat 3 --min 80%',
  ],
  declare(command) {
    const sample = new Option('--sample <n>', 'instead, write this many stored answers as a CSV to label');
    command
      .argument('[file]', 'the labelled answers; with --sample, the CSV to write (default: standard output)')
      .option('--repeat <n>', 'rate each answer this many times, to see how often the judge flips', wholeNumber)
      .option('--min <rate>', 'exit 1 if a check catches fewer bad answers, or passes fewer good ones', rate)
      .option('--budget <amount>', 'the most that the calibration may spend', amount)
      .option('--concurrency <n>', 'how many answers are rated at once', wholeNumber)
      .addOption(sample.argParser(wholeNumber).conflicts(['repeat', 'min']));
    declareHistory(command);
  },
  async execute(terminal, options, [file]) {
    if (options.sample !== undefined) return writeSample(terminal, options, options.sample, file);
    if (file === undefined) {
      throw new InvalidInput(
        'Name a file of labelled answers. To start one: agent-gate calibrate --sample 100 labels.csv',
      );
    }
    const { calibrate } = await import('../../calibrate/calibrate.js');
    const { renderCalibration } = await import('../../calibrate/report.js');
    const settingsFile = openSettings(terminal, options);
    const calibration = await withContext(terminal, settingsFile, options, (context) =>
      calibrate(settingsFile, { ...options, file }, context),
    );
    return {
      document: { format: FORMAT, ...calibration },
      text: () => renderCalibration(calibration),
      exitCode: EXIT_CODES[calibration.verdict],
    };
  },
};

async function writeSample(
  terminal: Terminal,
  options: HistoryOptions,
  size: number,
  file?: string,
): Promise<Printout> {
  if (file !== undefined && !/\.csv$/i.test(file)) throw new InvalidInput('The sample is a CSV. End its name in .csv.');
  const { sampleAnswers } = await import('../../calibrate/sample.js');
  const { renderLabellingSheet } = await import('../../calibrate/report.js');
  const settingsFile = openSettings(terminal, options);
  const rows = await withHistory(terminal, settingsFile, options, (history) =>
    sampleAnswers(settingsFile, size, { cwd: terminal.cwd, history }),
  );
  const sheet = renderLabellingSheet(rows);
  const document = { format: FORMAT, file: file ?? null, rows };
  if (file === undefined) return { document, text: () => plainLines(sheet).join('\n') };

  await writeFile(resolve(terminal.cwd, file), BYTE_ORDER_MARK + sheet, { flag: 'wx' }).catch(({ code }) => {
    const message =
      code === 'EEXIST'
        ? 'This file exists, and may hold labels. Name a new one.'
        : `This cannot be written (${code}). Name a file in a folder that you may write to.`;
    throw new InvalidInput([{ file, message }]);
  });
  const written = `Wrote ${counted(rows.length, 'answer')} to ${file}${rows.length < size ? ', which is all there are' : ''}.`;
  const next = 'Put met or not_met in its label column, and then give the file to agent-gate calibrate.';
  return { document, text: () => `${plainText(written)} ${next}` };
}
