import { invalid } from './error.js';

/** @import { Options } from './types.js' */

/**
 * Returns the addresses of the WebSockets that a client's options name, or throws if there are none, or an option is unknown.
 * @param {Pick<Options, 'url'>} options
 * @param {string[]} names of the options that there are
 */
export function checkOptions(options, names) {
  const stray = Object.keys(options ?? {}).find(name => !names.includes(name));
  if (stray) throw invalid(`there is no option "${stray}", only ${names.join(', ')}`);
  const urls = [options?.url ?? []].flat().map(socketURL);
  if (!urls.length) throw invalid('connect needs a url, such as wss://example.com/play');
  return urls;
}

/** @param {string | URL} url */
function socketURL(url) {
  const base = globalThis.location?.href;
  const socket = URL.canParse(url, base) ? new URL(url, base).href.replace(/^http/, 'ws') : '';
  if (!/^wss?:/.test(socket)) throw invalid(`the url is "${url}"; it must begin with ws, wss, http or https, or be relative to the page`);
  return socket;
}
