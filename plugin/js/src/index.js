/** @import { Answer, Data, Fields, Operation, QueryResponse, ResultFile } from "./shapes.js" */

import instantiate, { Core } from "#core";
import { locateWasm } from "#wasm";

import { ReplicastError } from "./error.js";

export { ReplicastError };

/** @typedef {Response | AsyncIterable<Uint8Array | string>} ByteSource */

const CHUNK_BYTES = 1 << 20;

/** @type {Promise<unknown> | undefined} */
let instantiated;

/** Loaded data, and the operations on it. Only what reads files is asynchronous. */
export class Session {
  /** Every decision of every autoscaler, as `replicast replay --json` gives them. */
  replay = this.#operation("replay");
  /** The YAML and its install steps, as `replicast generate --json` gives them. */
  generate = this.#operation("generate");
  /** The metric guide, as `replicast explain --json` gives it. */
  explain = this.#operation("guide");
  /** Findings and traces for `settings.configs`, as `replicast check --json` gives them. */
  check = this.#operation("check");
  /** The same documents with one fix applied, or all of them. */
  fix = this.#operation("fix");
  /** The model of one replica. */
  capacity = this.#operation("capacity");
  /** Latency and cost in the closed loop, as `replicast simulate --json` gives them. */
  simulate = this.#operation("simulate");
  /** The cheapest config that meets a goal, as `replicast tune --json` gives it. */
  tune = this.#operation("tune");
  /** Every metric of the workload, replayed side by side. */
  compareMetrics = this.#operation("guideComparison");
  /** Published queries that measured the wrong thing, replayed beside their corrections. */
  contrastQueries = this.#operation("guideContrasts");

  /** @type {Core | undefined} */
  #held = new Core();
  /** @type {Promise<unknown>} */
  #lastLoad = Promise.resolve();

  /**
   * @param {{wasm?: string | URL | BufferSource | WebAssembly.Module}} [options]
   *   `wasm` is for hosts that keep `replicast/core.wasm` elsewhere. The first session's counts.
   */
  static async create({ wasm } = {}) {
    instantiated ??= instantiate({ module_or_path: wasm ?? locateWasm() }).catch((error) => {
      instantiated = undefined;
      throw error;
    });
    await instantiated;
    return new Session();
  }

  /** @private */
  constructor() {}

  /**
   * Reads Prometheus data in any format that the command line takes. After a failure the earlier data stays.
   *
   * @param {Data} data
   * @param {{name?: string, replace?: boolean}} [options] Errors cite `name`. Data is added unless `replace` is set.
   * @returns {Promise<void>}
   */
  load(data, { name = "data", replace = false } = {}) {
    const source = asByteSource(data);
    const loaded = this.#lastLoad.then(() => this.#read(source, name, () => this.#core.beginLoad(name, replace)));
    this.#lastLoad = loaded.catch(() => {});
    return loaded;
  }

  /**
   * PromQL on the loaded data, as `replicast query --json` answers it.
   *
   * @param {Fields<"query">} fields
   * @returns {QueryResponse}
   */
  query(fields) {
    return JSON.parse(this.#operation("query")(fields));
  }

  /**
   * Whether a release made a replica slower, as `replicast compare --json` gives it. The loaded data plays no part.
   *
   * @param {{baseline: ResultFile[], candidate: ResultFile[], options?: Fields<"compare">["options"]}} fields
   * @returns {Promise<Answer<"compare">>}
   */
  async compare({ baseline, candidate, options }) {
    const scratch = new Session();
    try {
      const files = [...baseline, ...candidate];
      for (const { name, data } of files) {
        await scratch.#read(asByteSource(data), name, () => scratch.#core.beginResults(name));
      }
      // A new session numbers its results from 0.
      const ids = [...files.keys()];
      const sides = { baseline: ids.slice(0, baseline.length), candidate: ids.slice(baseline.length) };
      return scratch.#operation("compare")({ ...sides, options });
    } finally {
      scratch.free();
    }
  }

  /** Gives the data's memory back now, rather than at some garbage collection. */
  free() {
    this.#held?.free();
    this.#held = undefined;
  }

  get #core() {
    if (this.#held) return this.#held;
    throw new ReplicastError({ message: "This session has been freed; create another.", file: null, line: null });
  }

  /**
   * @param {ByteSource} source
   * @param {string} name
   * @param {() => void} begin
   */
  async #read(source, name, begin) {
    try {
      begin();
      if (source instanceof Response) await source.body?.pipeTo(new WritableStream({ write: (bytes) => this.#push(bytes) }));
      else for await (const chunk of source) this.#push(typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk);
      if (this.#core.finishLoad()) return;
    } catch (thrown) {
      if (typeof thrown !== "string") throw thrown;
      const fault = JSON.parse(thrown);
      const status = source instanceof Response && !source.ok ? `The server answered with HTTP status ${source.status}. ` : "";
      throw new ReplicastError({ ...fault, message: status + fault.message });
    }
    const message = "This is configuration, not Prometheus data; give it in `settings.configs`.";
    throw new ReplicastError({ message, file: name, line: null });
  }

  /**
   * WebAssembly's memory never shrinks, so it is not made to hold a whole file.
   *
   * @param {Uint8Array} bytes
   */
  #push(bytes) {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      this.#core.push(bytes.subarray(start, start + CHUNK_BYTES));
    }
  }

  /**
   * @template {Operation} Op
   * @param {Op} op
   * @returns {(fields?: Fields<Op>) => Answer<Op>}
   */
  #operation(op) {
    return (fields) => {
      const request = JSON.stringify({ [op]: fields ?? {} }, refuseNonFinite);
      const { ok, error } = JSON.parse(this.#core.handle(request));
      if (error) throw new ReplicastError(error);
      return ok[op];
    };
  }
}

/**
 * A stream is read as it is, because a `Response` would copy every chunk.
 *
 * @param {Data} data
 * @returns {ByteSource}
 */
function asByteSource(data) {
  if (data instanceof Response || Symbol.asyncIterator in Object(data)) return /** @type {ByteSource} */ (data);
  const isParsed = Array.isArray(data) || data?.constructor === Object;
  return isParsed ? Response.json(data) : new Response(/** @type {BodyInit} */ (data));
}

/**
 * JSON would make `null` of these numbers, which asks for the default.
 *
 * @param {string} key
 * @param {unknown} value
 */
function refuseNonFinite(key, value) {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  throw new ReplicastError({ message: `\`${key}\` is ${value}; give a finite number.`, file: null, line: null });
}
