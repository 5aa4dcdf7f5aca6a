import { once } from 'node:events';

/** Starts `jules ui`, and signs in as its page does. */
export async function openPage(user, flags: string[] = []) {
  const process = user.run('jules', ['ui', ...flags]);
  const link = String((await once(process.stdout, 'data'))[0]).trim();
  const { origin, hash } = new URL(link);
  const secret = hash.replace('#secret=', '');
  const body = JSON.stringify({ secret });
  const signedIn = await fetch(`${origin}/api/sign-in`, {
    method: 'POST',
    headers: { origin },
    body,
  });
  const [cookie] = signedIn.headers.getSetCookie()[0].split(';');
  const { token } = JSON.parse(await signedIn.text()).data;
  const headers = { origin, cookie, 'x-jules-token': token };

  /** `text` is the input as it is sent, which need not be JSON. */
  const send = async (method, name, text) => {
    const query = method === 'GET' ? `?input=${encodeURIComponent(text)}` : '';
    const request = { method, headers, ...(method === 'POST' && { body: text }) };
    return JSON.parse(await (await fetch(`${origin}/api/${name}${query}`, request)).text());
  };
  return {
    process,
    keys: { secret, token, cookie: cookie.split('=')[1] },
    send,
    read: (name, input = {}) => send('GET', name, JSON.stringify(input)),
    act: (name, input) => send('POST', name, JSON.stringify(input)),
  };
}
