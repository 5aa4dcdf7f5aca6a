import { digest, headerSecret, invalid, serviceUrl, toFailure } from '@jules-kit/core/internal';
import { RequestError } from './errors.js';

export const DEFAULT_JULES_BASE_URL = 'https://jules.googleapis.com/v1alpha';

const ANNOUNCEMENT =
  ' Google announced that Jules ends on 2026-12-31. To run sessions with your own coding agent, run "jules init --agent claude" (or codex, gemini, opencode).';

export interface ServerLocation {
  baseUrl: string;
  apiKey: string;
}

/** `stale`: the last location gave no answer, or refused its key. */
export type Locate = (options: {
  signal?: AbortSignal | undefined;
  stale: boolean;
}) => Promise<ServerLocation>;

/** Give `apiKey`, or else `account` and `locate`. */
export interface AddressOptions {
  apiKey?: string | undefined;
  baseUrl?: string | undefined;
  /** With `locate`: the name that the ledger and the cache go by, wherever the server is. */
  account?: string | undefined;
  /** Finds the embedded server, whose port and key can change. Awaited before every request. */
  locate?: Locate | undefined;
}

export interface Address {
  account: string;
  isEmbedded: boolean;
  /** What to append to the message of a failure there. Empty for any address but Google's. */
  notice: string;
  locate: Locate;
}

function checked({ baseUrl, apiKey }: ServerLocation): ServerLocation {
  return {
    baseUrl: serviceUrl(baseUrl, 'JULES_BASE_URL'),
    apiKey: headerSecret(apiKey, 'The Jules API key'),
  };
}

function embeddedAddress(account: string, find: Locate): Address {
  const locate: Locate = async (options) => {
    try {
      return checked(await find(options));
    } catch (cause) {
      options.signal?.throwIfAborted();
      const failure = toFailure(cause);
      throw new RequestError(failure.code, failure.message, {
        ...failure,
        cause,
        mayHaveActed: false,
      });
    }
  };
  return { account, isEmbedded: true, notice: '', locate };
}

export function addressOf(options: AddressOptions): Address {
  const { apiKey = '', baseUrl = DEFAULT_JULES_BASE_URL, account = '', locate } = options;
  if (locate) {
    if (/^\w[\w.-]*$/.test(account)) return embeddedAddress(account, locate);
    throw invalid('With "locate", "account" must be a name that is fit for a folder.');
  }
  const location = checked({ baseUrl, apiKey });
  return {
    account: digest(location.baseUrl, location.apiKey),
    isEmbedded: false,
    notice: location.baseUrl === DEFAULT_JULES_BASE_URL ? ANNOUNCEMENT : '',
    locate: async () => location,
  };
}
