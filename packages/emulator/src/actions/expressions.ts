import { data, Evaluator, Lexer, Parser } from '@actions/expressions';

const EXPRESSION = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;
const STATUS_CALL = /\b(success|failure|cancelled|always)\s*\(/i;

export type Status = 'success' | 'failure' | 'cancelled' | 'skipped';

/** The contexts that an expression may name, and the status that `success()` and `failure()` test. */
export class Scope {
  constructor(
    private readonly contexts: Record<string, unknown>,
    private readonly status: Status = 'success',
  ) {}

  with(contexts: Record<string, unknown>, status = this.status): Scope {
    return new Scope({ ...this.contexts, ...contexts }, status);
  }

  text(template: string): string {
    return template.replace(EXPRESSION, (_, source: string) =>
      this.evaluate(source).coerceString(),
    );
  }

  texts(templates: Record<string, string>): Record<string, string> {
    return Object.fromEntries(
      Object.entries(templates).map(([name, template]) => [name, this.text(template)]),
    );
  }

  /** Evaluates an `if`. One that calls no status function also needs `success()`. */
  isTrue(condition = 'success()'): boolean {
    const source = condition.trim().replace(/^\$\{\{(.*)\}\}$/s, '$1');
    const whole = STATUS_CALL.test(source) ? source : `success() && (${source})`;
    return this.evaluate(`!!(${whole})`).coerceString() === 'true';
  }

  private evaluate(source: string): data.ExpressionData {
    const functions = ['success', 'failure', 'cancelled', 'always'].map((name) => ({
      name,
      minArgs: 0,
      maxArgs: 0,
      call: () => new data.BooleanData(name === 'always' || name === this.status),
    }));
    const { tokens } = new Lexer(source).lex();
    const tree = new Parser(tokens, Object.keys(this.contexts), functions).parse();
    const values = JSON.parse(JSON.stringify(this.contexts), data.reviver) as data.Dictionary;
    return new Evaluator(tree, values, new Map(functions.map((one) => [one.name, one]))).evaluate();
  }
}
