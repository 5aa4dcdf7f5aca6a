import { unwrap } from '@jules-kit/core';
import { RunReportHandler, RunReportInputSchema } from '@jules-kit/dispatch/internal';
import { connectJules, defineCommand } from '@jules-kit/terminal';
import { ledgerOf } from '../services.js';
import { checkForm, printReport, ReportFormSchema } from '../views/report.js';

export default defineCommand({
  args: RunReportInputSchema.pick({ run: true }).extend(ReportFormSchema.shape),
  positionals: ['run'],
  details: 'It reads only what was recorded on this machine, and sends no request.',
  examples: ['jules-dispatch report', 'jules-dispatch report last --markdown'],
  async run({ run, markdown }, context) {
    checkForm(context, { markdown });
    const ledger = await ledgerOf(context, await connectJules(context));
    await printReport(context, unwrap(await new RunReportHandler(ledger).execute({ run })), {
      markdown,
    });
  },
});
