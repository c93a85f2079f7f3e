import { describeExample } from '../checks/labelled.js';
import type { JudgeSettings } from '../config/settings/models.js';
import type { Judge } from '../core/judge.js';
import type { ModelHost } from '../models/service.js';
import { createMask } from '../text/secrets.js';
import { createSetup, type Project } from './project.js';

/** The judge as the gate and `calibrate` both ask it: each call is shown the examples of its own check. */
export async function openJudge(
  judgeSettings: JudgeSettings,
  { settings, settingsFile, examples: rows }: Pick<Project, 'settings' | 'settingsFile' | 'examples'>,
  host: ModelHost,
): Promise<Judge> {
  const judge = await (await import('../models/judge/judge.js')).connectJudge(judgeSettings, host);
  const mask = createMask(settingsFile.secrets);
  const all = await Promise.all(rows.map((row) => describeExample(row, createSetup(settings), mask)));
  return {
    rate(request, call) {
      const examples = all.filter(({ check, evidence }) => check === request.check && evidence.length > 0);
      return judge.rate({ ...request, examples }, call);
    },
  };
}
