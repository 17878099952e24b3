// Reads the manual's pages into what the tests check.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import GithubSlugger from "github-slugger";
import { marked } from "marked";

export const root = join(import.meta.dirname, "../..");

/**
 * @typedef {object} Block
 * @property {string} language
 * @property {string} code
 * @property {string} [excuse] from a line `<!-- not run: REASON -->` just above the fence
 */

/** @param {string} path from the root */
export function readPage(path) {
  const page = {
    path,
    blocks: /** @type {Block[]} */ ([]),
    /** @type {string[]} code within a line of text */
    spans: [],
    links: /** @type {string[]} */ ([]),
    anchors: /** @type {string[]} */ ([]),
  };
  const slugger = new GithubSlugger();
  /** @type {string | undefined} */
  let excuse;
  marked.walkTokens(marked.lexer(readFileSync(join(root, path), "utf8")), (token) => {
    if (token.type === "code") page.blocks.push({ language: token.lang ?? "", code: token.text, excuse });
    if (token.type === "codespan") page.spans.push(token.text);
    if (token.type === "link" || token.type === "image") page.links.push(token.href);
    if (token.type === "heading") page.anchors.push(slugger.slug(token.text));
    if (token.type !== "space") excuse = token.type === "html" ? token.text.match(/^<!-- not run: (.+) -->/)?.[1] : undefined;
  });
  return page;
}

const topics = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

export const pages = ["README.md", "CHANGELOG.md", "weights/README.md", ...topics.map((name) => `docs/${name}`)].map(readPage);
