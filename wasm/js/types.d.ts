/** The answer for one unit of text. */
export interface Answer {
  /** The chosen labels, in the model's order. */
  labels: string[];
  /** From 0 to 1, for the chosen labels and the ten highest. Empty for blank text. */
  scores: Record<string, number>;
}

/** A stretch of the text as it was given. Offsets count code points, not UTF-16 units. */
export interface Stretch {
  text: string;
  start: number;
  end: number;
}

export interface Sentence extends Stretch, Answer {}

/** Where the text was split, `labels` is the union of the sentences' and `scores` their maximum. */
export interface Result extends Answer {
  /** Absent with a document model and with `noSplit`. */
  sentences?: Sentence[];
}

export interface Word extends Stretch {
  /** How far the label's log-odds fall when the word is left out. */
  weight: number;
}

export interface Info {
  labels: string[];
  /** A label is chosen when its score reaches the threshold at the same index. */
  thresholds: number[];
  /** Whether every text that is not blank gets at least one label. */
  neverEmpty: boolean;
  unit: "sentence" | "document";
  /** How common each label is, overall and at each place in a report. Both are empty where place does not count. */
  places: { priors: number[]; shares: number[]; lifts: number[] };
  /** The pretrained encoder's name and licence. */
  encoder: string;
  licence: string;
  /** The settings that the model was trained with. */
  training: Record<string, string>;
}

export interface ClassifyOptions {
  /** Take each text as one unit, even with a sentence model. */
  noSplit?: boolean;
  /** Give the score of every label. */
  allScores?: boolean;
}

export interface Model {
  readonly info: Info;
  /** The name of the kernel set in use. */
  readonly kernels: string;
  /** The size of this model's WebAssembly memory; 0 once freed. */
  readonly memoryBytes: number;
  classify(text: string, options?: ClassifyOptions): Promise<Result>;
  classify(texts: readonly string[], options?: ClassifyOptions): Promise<Result[]>;
  /** Weighs each word of `text`, read as one unit, for one label. "" stands for the one that scores highest. */
  explain(text: string, label: string): Promise<Word[]>;
  /** Reads each text alone, as one unit: the vector that the head sees, and a score for each of `info.labels`. */
  vectors(texts: readonly string[]): Promise<{ vector: number[]; scores: number[] }[]>;
  /** Cuts `text` into sentences as `classify` does with a sentence model, without labelling them. */
  split(text: string): Promise<Stretch[]>;
  /** Gives up the model's memory. Later calls fail with the code "freed". */
  free(): void;
}

/** An address, a path (in Node) or the bytes themselves, which are left as they are. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView | Blob | Response;

export interface Progress {
  loaded: number;
  /** Undefined where the server does not say. */
  total: number | undefined;
}

export interface LoadOptions {
  /** The package's engine.wasm (engine-mecab.wasm for a MeCab model), where it cannot be fetched from beside index.js. */
  engine?: Source | WebAssembly.Module;
  /** "simd128" forgoes relaxed SIMD, as Safari and Node 20 must. */
  kernels?: "auto" | "simd128";
  /** Called as the model's bytes arrive. */
  onProgress?: (progress: Progress) => void;
  /** Cancels the model's download. */
  signal?: AbortSignal;
}

export type ErrorCode =
  | "download"
  | "not-a-model"
  | "damaged"
  | "newer"
  | "unsupported"
  | "needs-mecab"
  | "too-long"
  | "bad-argument"
  | "freed"
  | "stopped";

export class ShiwakeError extends Error {
  constructor(code: ErrorCode, message: string, options?: ErrorOptions);
  readonly code: ErrorCode;
}

/** Loads a model file that `trainer train` wrote. */
export function load(model: Source, options?: LoadOptions): Promise<Model>;
