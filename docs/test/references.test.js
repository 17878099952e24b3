// Whatever the manual names exists: pages, headings, source files, make targets and options.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pages, readPage, root } from "./pages.js";

/** Options that the text names by themselves, and that belong to other programs. */
const foreignOptions = ["--experimental-wasm-relaxed-simd", "--every-character"];

const help = (/** @type {string[]} */ command) => execFileSync(join(root, "bin/trainer"), [...command, "--help"], { encoding: "utf8" });
const optionsIn = (/** @type {string} */ text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The options of each command, such as "export site". */
const options = new Map(
  [...help([]).matchAll(/^ {2}([a-z]+(?: [a-z]+)?)(?= [-<[]|$)/gm)].map(([, command]) => [command, optionsIn(help(command.split(" ")))]),
);
const everyOption = [...optionsIn(help([])), ...[...options.values()].flat(), ...foreignOptions];

const rules = spawnSync("make", ["--print-data-base", "--question", "FORCE"], { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 }).stdout;
const targets = [...rules.matchAll(/^([^\s#:]+):(?!=)/gm)].map(([, target]) => target);

/**
 * @param {string} page
 * @param {string} link
 */
function leadsSomewhere(page, link) {
  if (link.startsWith("https://")) return true; // tests have no network
  const [file, anchor] = decodeURIComponent(link).split("#");
  const path = file ? join(dirname(page), file) : page;
  return existsSync(join(root, path)) && (!anchor || readPage(path).anchors.includes(anchor));
}

/** @param {string} span */
function exists(span) {
  const [first, ...words] = span.split(" ");
  if (first === "make") return words.every((word) => !/^[a-z][^=]*$/.test(word) || targets.includes(word));
  if (first.startsWith("--")) return optionsIn(span).every((option) => everyOption.includes(option));
  if (/^(bin\/)?trainer$/.test(first) && /^[a-z]/.test(words[0] ?? "")) {
    const commands = [...options].filter(([command]) => `${command} `.startsWith(`${words[0]} `));
    return commands.some(([, known]) => optionsIn(span).every((option) => known.includes(option)));
  }
  return !/^(bench|docs|frontend|release|scripts|shared|trainer|wasm|weights)\/[\w./-]*$/.test(span) || existsSync(join(root, span));
}

for (const { path, links, spans } of pages) {
  test(`${path} names only what exists`, () => {
    assert.deepEqual([...links.filter((link) => !leadsSomewhere(path, link)), ...spans.filter((span) => !exists(span))], []);
  });
}

test("the README links to every page", () => {
  const [readme, ...others] = pages;
  assert.deepEqual(others.map(({ path }) => path).filter((path) => !readme.links.includes(path)), []);
});

test("a wrong name is noticed", () => {
  for (const span of ["make tset", "--modle x", "trainer clasify", "trainer serve --epochs 1", "shared/none"]) assert.ok(!exists(span), span);
  for (const link of ["none.md", "docs/page.md#none", "#none"]) assert.ok(!leadsSomewhere("README.md", link), link);
});
