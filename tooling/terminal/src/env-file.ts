import { invalid } from '@jules-kit/core/internal';

// As dotenv reads one: a quoted value, such as a PEM key, may run over several lines.
const ASSIGNMENT =
  /^([ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*(?:=|: )(?:[ \t]*(['"`])(?:\\\3|(?!\3)[^])*\3[ \t]*(?:#.*)?|.*)$/gm;

function envLine(name: string, value: string): string {
  if (/^[\w@%+=:,./\\-]*$/.test(value)) return `${name}=${value}`;
  const quote = ["'", '`'].find((mark) => !value.includes(mark));
  // A final backslash would escape the closing quote.
  if (!quote || /[\r\n]|\\$/.test(value))
    throw invalid(`${name} cannot be written to a .env file as it is.`);
  return `${name}=${quote}${value}${quote}`;
}

/** The text of a `.env` file with some variables set. Every other line stays as it is. */
export function withVariables(text: string, variables: Record<string, string>): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  let result = text;
  for (const [name, value] of Object.entries(variables)) {
    const line = envLine(name, value);
    const isSet = [...result.matchAll(ASSIGNMENT)].some((match) => match[2] === name);
    if (isSet)
      result = result.replace(ASSIGNMENT, (old, lead: string, found) =>
        found === name ? lead + line : old,
      );
    else result += `${result === '' || result.endsWith('\n') ? '' : newline}${line}${newline}`;
  }
  return result;
}
