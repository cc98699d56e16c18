/** @import { Agent, Limits, State } from "../module/awale.js" */
import { byId } from "./dom.js";

/** @typedef {{ method: "bestMove" | "analyze", rules: string, moves: string, limits: Limits }} Question */

/** The agent in its worker. It answers one question at a time. */
export class Thinker {
  #script;
  /** @type {Worker | null} A worker that has nothing to do. */
  #idle = null;

  constructor() {
    const parts = ["engine-source", "worker-source"].map((id) => byId(id).textContent ?? "");
    this.#script = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
  }

  /**
   * An abort stops the search, and the answer never comes.
   * @template {Question["method"]} Method
   * @param {Method} method
   * @param {State} state Of a game from the usual start.
   * @param {Limits} limits
   * @param {AbortSignal} signal
   * @returns {Promise<ReturnType<Agent[Method]>>}
   */
  ask(method, { rules, moves }, limits, signal) {
    return new Promise((resolve, reject) => {
      const worker = this.#idle ?? new Worker(this.#script);
      const stop = () => worker.terminate();
      this.#idle = null;
      signal.addEventListener("abort", stop);
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }) => {
        if (signal.aborted) return;
        signal.removeEventListener("abort", stop);
        this.#idle = worker;
        resolve(data);
      };
      worker.postMessage({ method, rules, moves, limits });
    });
  }
}
