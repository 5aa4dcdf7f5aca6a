import { oneLine } from '@jules-kit/core/internal';
import type { Answer, PersonRequest } from '@jules-kit/land';
import { askText, type Context, confirm, style, wrapFrom } from '@jules-kit/terminal';

const INDENT = 4;

export async function askAtTerminal(
  request: PersonRequest,
  context: Context,
): Promise<Answer | undefined> {
  const { kind, task, message, steps = [], sessionUrl = '' } = request;
  // One column less than the terminal has, as in the live area.
  const width = context.out.widthOf(context.out.stderr) - 1;
  const item = (label: string, text: string): string =>
    label.padStart(INDENT) + wrapFrom(INDENT, text, width);
  const title = oneLine(task.title, 80);
  const heading = (verb: string): string =>
    `\n${style.bold(title)} ${verb}\n${style.dim(sessionUrl)}`.trimEnd();
  const askForText = async (wanted: string, about?: string): Promise<Answer | undefined> => {
    const question = `${wanted} (empty to leave it for later)`;
    const reply = (await askText(context, question, '', { about })).trim();
    return reply ? { message: reply } : undefined;
  };
  // A long text scrolls away, so each question names its task.
  const name = `"${oneLine(title, 36)}"`;
  if (kind !== 'plan')
    return askForText(`Answer ${name}`, `${heading('asks:')}\n${item('', message)}`);

  const lines = steps.flatMap((step, index) => [
    item(`${index + 1}. `, step.title),
    ...(step.description ? [style.dim(item('', step.description))] : []),
  ]);
  const about = [heading('has a plan:'), ...lines].join('\n');
  if (await confirm(context, `Approve the plan of ${name}?`, { about })) return { approve: true };
  return askForText('What should change?');
}
