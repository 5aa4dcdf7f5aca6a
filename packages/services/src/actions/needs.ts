import { AGENT_VARIABLES, type AgentSettings, keyVariablesOf } from '@jules-kit/agents/internal';
import { TOKEN_SECRET } from './names.js';

/** What a repository must be given before its workflows can work. */
export interface ActionsNeeds {
  /** Of each entry's `names`, one will do. */
  secrets: { names: string[]; holds: string }[];
  variables: { name: string; value: string }[];
  /** Of the token that the run has, as GitHub's settings name them. */
  permissions: string[];
  /** Absent where only sessions run on Actions, which also need no token. */
  label?: string;
}

const PERMISSIONS = [
  'Actions: write',
  'Commit statuses: read',
  'Contents: write',
  'Issues: write',
  'Pull requests: write',
];

const TOKEN = {
  names: [TOKEN_SECRET],
  holds: 'a personal access token of someone with write access',
};

function modelSecretsOf(agent: AgentSettings): ActionsNeeds['secrets'] {
  const names = keyVariablesOf(agent).toReversed();
  return names.length > 0 ? [{ names, holds: "the key of the agent's model" }] : [];
}

export function actionsNeeds(agent: AgentSettings, label?: string): ActionsNeeds {
  const { baseUrl } = agent;
  return {
    secrets: [...(label === undefined ? [] : [TOKEN]), ...modelSecretsOf(agent)],
    variables: baseUrl ? [{ name: AGENT_VARIABLES.baseUrl, value: baseUrl }] : [],
    permissions: PERMISSIONS,
    label,
  };
}
