// Runs every fenced block of the manual. A page's blocks run in order, as one shell script, in a
// folder that holds the files that the manual speaks of. commands.sh says which commands are only
// checked, and why. So is a block under the line `<!-- not run: REASON -->`. The report lists both.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pages, root } from "./pages.js";

/** @import { Block } from "./pages.js" */

const scratch = mkdtempSync(join(tmpdir(), "shiwake-manual-"));
after(() => rmSync(scratch, { recursive: true }));

/** Makes the reader's own files, from the bundled corpus. */
function makeFiles() {
  const folder = join(scratch, "files");
  mkdirSync(join(folder, "new-reports"), { recursive: true });
  const corpus = readFileSync(join(root, "weights/corpus/factories.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const rows = corpus.slice(0, 80).map(({ doc, text }) => JSON.stringify({ doc, text }));
  const report = corpus.slice(80, 86).map(({ text }) => text).join("");
  for (const name of ["report.txt", "new-reports/1.txt"]) writeFileSync(join(folder, name), report);
  cpSync(process.env.MODEL ?? assert.fail("Set MODEL, as `make test-manual` does."), join(folder, "model.safetensors"));

  const tables = { csv: ["reports", "held-out"], xlsx: ["reports", "train", "dev", "test", "mine", "報告書"], jsonl: ["confirmed"] };
  for (const [format, names] of Object.entries(tables)) {
    const args = ["classify", "--no-split", "--format", format];
    const table = execFileSync(join(root, "bin/trainer"), args, { input: rows.join("\n"), stdio: "pipe" });
    for (const name of names) writeFileSync(join(folder, `${name}.${format}`), table);
  }
  return folder;
}

const quote = (/** @type {string} */ text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** @type {Record<string, (code: string, file: string) => string>} the shell code that runs a block, which is also in a file */
const runners = {
  sh: (code) => code,
  powershell: (code) => code.replaceAll(/^\.\\trainer(\.exe)?/gm, "trainer"), // calls of trainer read the same in bash
  js: (_, file) => `cp ${file} sample.mjs; node sample.mjs`,
  go: (_, file) => `command go build -C "$ROOT" -o "$PWD/sample" ${file}; ./sample`,
  csv: (_, file) => `trainer inspect ${file}`,
  json: (code, file) => (code.includes('"scores"') ? `trainer classify --format jsonl report.txt | node "$ROOT/docs/test/same-shape.js" ${file}` : `trainer inspect ${file}`),
  text: () => "",
};

/** A line that starts with one of the project's own commands, as any system spells it. */
const ownCommand = /^(?:\w+=\S+ )*(?:\S*[\\/])?(trainer|make)(?:\.exe)?( [^|>&#\n]*)/gm;

/**
 * @param {Block} block
 * @param {string} name of a file for it, less the extension
 */
function script({ language, code, excuse }, name) {
  const file = `${name}.${language}`;
  writeFileSync(file, code);
  if (!excuse) {
    assert.ok(language in runners, `give this block one of the languages ${Object.keys(runners)}, or a reason not to run it:\n${code}`);
    return runners[language](code, quote(file));
  }
  return [
    `not_run ${quote(excuse)} ${quote(`${code.split("\n")[0]} …`)}`,
    { sh: `bash -n ${quote(file)}`, js: `node --input-type=module --check <${quote(file)}` }[language] ?? "",
    ...[...code.matchAll(ownCommand)].map(([, program, args]) => `check_${program}${args}`),
  ].join("\n");
}

const files = makeFiles();

/**
 * Returns the exit status, all output, and what was not run.
 * @param {Block[]} blocks
 */
async function run(blocks) {
  const own = mkdtempSync(join(scratch, "page-"));
  const [folder, log, notRun] = ["work", "log", "not-run"].map((name) => join(own, name));
  cpSync(files, folder, { recursive: true });
  writeFileSync(notRun, "");
  const steps = blocks.map((block, i) => `cd ${quote(folder)}\necho ${quote(`>>> ${block.code}`)}\n${script(block, join(own, `block${i}`))}`);
  const all = [`exec >${quote(log)} 2>&1`, '. "$ROOT/docs/test/commands.sh"', ...steps].join("\n");
  const shell = spawn("bash", ["-c", all], { env: { ...process.env, ROOT: root, OWN: own }, stdio: "ignore" });
  const [status] = await once(shell, "exit");
  return { status, output: readFileSync(log, "utf8"), notRun: readFileSync(notRun, "utf8").split("\n").filter(Boolean) };
}

for (const { path, blocks } of pages.filter((page) => page.blocks.length > 0)) {
  test(`the samples of ${path} work`, async (t) => {
    const { status, output, notRun } = await run(blocks);
    for (const line of notRun) t.diagnostic(line);
    assert.equal(status, 0, output.slice(output.lastIndexOf(">>> ")));
  });
}

test("a wrong sample is noticed", async () => {
  const wrong = [
    { language: "sh", code: "trainer inspect none.csv\ntrainer inspect reports.csv" },
    { language: "sh", code: "trainer serve --model model.safetensors\ncurl http://127.0.0.1:8080/v0/model" },
    { language: "sh", code: "make tset" },
    { language: "sh", code: "go test ./shared/none" },
    { language: "powershell", code: ".\\trainer.exe classify --modle x", excuse: "a test" },
    { language: "js", code: 'import { none } from "shiwake";' },
    { language: "json", code: '{"labels": ["a"], "scores": {"a": 1}, "none": 1}' },
  ];
  for (const block of wrong) assert.notEqual((await run([block])).status, 0, block.code);
});
