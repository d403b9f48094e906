// Gets the meshes that a replica asks for.

import { textOf } from './error.js';

/** @import { FetchMesh } from './types.js' */

/** How long a download may take, in ms. */
const fetchTime = 120_000;

/**
 * The browser's own cache keeps each mesh, as the server says that it never changes.
 * @type {FetchMesh}
 */
async function download(url, _hash, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/**
 * Returns the answer to a task that fetches, which is the file or else why there is none.
 * @param {string} url which ends with the mesh's hash
 * @param {AbortSignal} closed
 * @param {FetchMesh} [get]
 */
export async function fetchMesh(url, closed, get = download) {
  const over = new AbortController(), stop = () => over.abort();
  const timer = setTimeout(stop, fetchTime);
  closed.addEventListener('abort', stop);
  try {
    return { file: new Uint8Array(await get(url, url.slice(-64), over.signal)) };
  } catch (thrown) {
    return { failure: textOf(thrown) };
  } finally {
    clearTimeout(timer);
    closed.removeEventListener('abort', stop);
  }
}
