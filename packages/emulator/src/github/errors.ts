import { STATUS_CODES } from 'node:http';
import { json, Refusal, type Reply } from '../http/exchange.js';

const MESSAGES: Record<number, string> = {
  401: 'Bad credentials',
  403: 'Resource not accessible by personal access token',
  422: 'Validation Failed',
  429: 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.',
};

export function githubError(status: number, message?: string, errors?: object[]): Reply {
  return json(status, {
    message: message ?? MESSAGES[status] ?? STATUS_CODES[status],
    errors,
    documentation_url: 'https://docs.github.com/rest',
    status: String(status),
  });
}

export function refuse(status: number, message?: string, errors?: object[]): never {
  throw new Refusal(githubError(status, message, errors));
}
