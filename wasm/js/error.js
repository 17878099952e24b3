export class ShiwakeError extends Error {
  name = "ShiwakeError";

  /**
   * @param {import("./types.js").ErrorCode} code
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.code = code;
  }
}
