/** What `trainer export worker` writes as settings.js; see trainer/worker. */
declare const settings: {
  public: boolean;
  origins: string[];
  maxBodyBytes: number;
  /** The model file's pieces, in order, among the static assets. */
  parts: { name: string; size: number }[];
};
export default settings;
