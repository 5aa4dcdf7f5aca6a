import type { App } from '@jules-kit/terminal';
import { version } from '../package.json';

export const app: App = {
  name: 'jules-dispatch',
  version,
  summary: 'Send tasks to Google Jules, once each, and follow them to their pull requests',
  globals: [
    {
      name: 'project',
      short: 'p',
      valueName: 'dir',
      description: 'Folder that holds .env, tasks/ and .dispatch-logs/',
    },
    { name: 'profile', valueName: 'name', description: 'Use the settings of a named profile' },
    { name: 'api-key', valueName: 'key', variable: 'JULES_API_KEY', description: 'Jules API key' },
    { name: 'llm-key', valueName: 'key', variable: 'LLM_API_KEY', description: "Planner's key" },
    {
      name: 'llm-base-url',
      valueName: 'url',
      variable: 'LLM_BASE_URL',
      description: "Planner's OpenAI-compatible address",
    },
    { name: 'llm-model', valueName: 'id', variable: 'LLM_MODEL', description: "Planner's model" },
    { name: 'verbose', short: 'v', description: 'Trace requests on stderr' },
  ],
  commands: {},
  errorJson: ({ code, message, suggestion }) => ({
    stream: 'stdout',
    value: {
      error: {
        code: code === 'UNKNOWN_ERROR' ? 'UNKNOWN' : code,
        message,
        details: suggestion && `Cause: ${message}\nFix: ${suggestion}`,
        hint: suggestion,
      },
    },
  }),
};
