import { invalid } from '@jules-kit/core';

function envLine(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return `${name}=${value}`;
  const quote = ["'", '`'].find((mark) => !value.includes(mark));
  if (!quote || /[\r\n]/.test(value))
    throw invalid(`${name} cannot be written to a .env file as it is.`);
  return `${name}=${quote}${value}${quote}`;
}

/** The text of a `.env` file with some variables set. Every other line stays as it is. */
export function withVariables(text: string, variables: Record<string, string>): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  let result = text;
  for (const [name, value] of Object.entries(variables)) {
    const line = envLine(name, value);
    const assignment = new RegExp(`^([ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*(?:=|: ).*$`, 'gm');
    if (assignment.test(result))
      result = result.replace(assignment, (_old, lead: string) => lead + line);
    else result += `${result === '' || result.endsWith('\n') ? '' : newline}${line}${newline}`;
  }
  return result;
}
