// One instance of the WebAssembly, which holds one replica. The Go package internal/bridge is its other half.

import { invalid, textOf } from './error.js';
import { Reader, Writer } from './value.js';
import { importsOf } from './wasi.js';

/**
 * @import { Course, Notice, Refusal, State } from './protocol.js'
 * @import { Point, RaceEvent, Rule, View, Wasm } from './types.js'
 */

/**
 * @typedef {{kind: 'dial' | 'write' | 'datagram' | 'hang up' | 'fetch', url: string, data: Uint8Array<ArrayBuffer>}} Task
 * @typedef {{state: {to: State | null} | null, course: {to: Course | null} | null}} Shared
 * @typedef {{
 *   error: Refusal | null, tasks: Task[], notices: Notice[], changed: boolean,
 *   joining: boolean, refusal: Refusal | null, closed: Refusal | null,
 *   view: Omit<View, 'state' | 'course'>, shared: Shared | null,
 *   events: RaceEvent[], rules: {kind: string, rule: Rule}[], point: Point | null,
 *   mesh: {positions: Uint8Array, surfaces: Uint8Array, resets: Uint8Array} | null,
 * }} Reply
 * @typedef {{
 *   memory: WebAssembly.Memory, _initialize(): void, racekit1_reserve(size: number): number, racekit1_call(): number,
 * }} Exports
 */

/**
 * @param {Wasm} wasm
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (typeof wasm === 'string' || wasm instanceof URL) {
    const files = globalThis.process?.getBuiltinModule?.('node:fs/promises');
    if (files && !/^https?:/.test(String(wasm))) return compile(await files.readFile(/^file:/.test(String(wasm)) ? new URL(wasm) : wasm));
    return compile(await fetch(wasm));
  }
  if (!(wasm instanceof Response)) return WebAssembly.compile(wasm);
  if (!wasm.ok) throw new Error(`the status is ${wasm.status}`);
  if (wasm.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(wasm);
  return WebAssembly.compile(await wasm.arrayBuffer());
}

export class Engine {
  #exports;
  #writer = new Writer();
  #reader = new Reader();

  /** @param {Wasm} wasm */
  static async start(wasm) {
    const module = await compile(wasm).catch(thrown => {
      const place = wasm instanceof Response ? wasm.url : wasm;
      const at = typeof place === 'string' || place instanceof URL ? ` at "${place}"` : '';
      const why = thrown instanceof WebAssembly.CompileError ? `it does not compile: ${thrown.message}` : textOf(thrown);
      throw invalid(`the WebAssembly${at} could not be loaded: ${why}`);
    });
    const names = WebAssembly.Module.exports(module).map(exported => exported.name);
    if (!names.includes('racekit1_call')) throw invalid('the WebAssembly is not a racekit client, or is from another release than these modules');
    if (!names.includes('_initialize')) throw invalid('the WebAssembly must be built with GOOS=wasip1 and -buildmode=c-shared');
    const instance = await WebAssembly.instantiate(module, importsOf(module, () => exports.memory.buffer));
    const exports = /** @type {Exports} */ (instance.exports);
    exports._initialize();
    if (!exports.racekit1_reserve(0)) throw invalid('the WebAssembly must call wasm.Export from init, as its main never runs');
    return new Engine(exports);
  }

  /** @param {Exports} exports */
  constructor(exports) { this.#exports = exports; }

  /** @param {object} request */
  call(request) {
    const go = this.#exports, bytes = this.#writer.encode(request);
    // Any call may grow the memory, which replaces its buffer.
    const requestAt = go.racekit1_reserve(bytes.length) >>> 0;
    new Uint8Array(go.memory.buffer, requestAt).set(bytes);
    const replyAt = go.racekit1_call() >>> 0;
    return /** @type {Reply} */ (this.#reader.decode(go.memory.buffer, replyAt));
  }
}
