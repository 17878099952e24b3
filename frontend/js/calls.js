// Calls between the page and its workers, as promises.

/** An error with a code that the page turns into a message; frontend/app lists the codes. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * In a worker: answers calls to these methods.
 * @param {Record<string, (...args: any[]) => unknown>} methods
 */
export function answer(methods) {
  self.onmessage = async ({ data: { id, method, args } }) => {
    try {
      self.postMessage({ id, result: await methods[method](...args) });
    } catch (/** @type {any} */ error) {
      self.postMessage({ id, error: { code: typeof error.code === "string" ? error.code : "stopped", message: error.message } });
    }
  };
}

/**
 * Starts a worker. One made from a blob inherits the page's content security policy as it is at
 * that moment; one loaded from an address would have none.
 * @param {Blob | string} script
 * @param {string} name
 */
export function startWorker(script, name) {
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address, { name });
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Failure) => void}>} */
  const waiting = new Map();
  let calls = 0;
  /** @type {Failure | undefined} */
  let stopped;

  /** @param {string} reason */
  function stop(reason) {
    stopped ??= new Failure("stopped", reason);
    worker.terminate();
    URL.revokeObjectURL(address);
    for (const { reject } of waiting.values()) reject(stopped);
    waiting.clear();
  }

  worker.onerror = (event) => {
    event.preventDefault();
    stop(event.message ?? "the worker did not start");
  };
  worker.onmessage = ({ data }) => {
    const call = waiting.get(data.id);
    waiting.delete(data.id);
    if (data.id === undefined) handle.onNews?.(data);
    else if (data.error) call?.reject(new Failure(data.error.code, data.error.message));
    else call?.resolve(data.result);
  };

  const handle = {
    stop,
    /** @type {((news: any) => void) | undefined} receives what the worker posts unasked */
    onNews: undefined,
    /**
     * @param {string} method
     * @param {unknown[]} args
     * @returns {Promise<any>}
     */
    call: (method, ...args) =>
      new Promise((resolve, reject) => {
        if (stopped) throw stopped;
        waiting.set(++calls, { resolve, reject });
        worker.postMessage({ id: calls, method, args });
      }),
  };
  return handle;
}
