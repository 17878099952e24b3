// Uses what `make test-release` built as its users do: far from the checkout, with an empty home and no PATH.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

const dist = resolve("build/release-test/dist");
const { version } = JSON.parse(readFileSync("wasm/js/package.json", "utf8"));
const release = `shiwake-${version}`;
const libtorch = realpathSync("bin/libtorch");
const readyMade = resolve("weights/failure-reports-ja.safetensors");
const sentence = "ベルトを新品に交換した。";

const work = mkdtempSync(join(tmpdir(), "shiwake release "));
after(() => rmSync(work, { recursive: true }));
const at = (...names) => join(work, ...names);
const read = (...names) => readFileSync(at(...names), "utf8");
const tool = (program, args, cwd = work) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

cpSync("trainer/testdata/encoders/bert", at("encoder"), { recursive: true });
writeFileSync(at("rows.jsonl"), readFileSync("build/corpus.jsonl", "utf8").split("\n").slice(0, 60).join("\n"));
const train = ["train", "rows.jsonl", "--out", "model.safetensors", "--encoder", "encoder", "--epochs", "1"];

const archive = readdirSync(dist).find((name) => name.endsWith(".tar.gz"));
const unpacked = archive.replace(".tar.gz", "");
tool("tar", ["-xzf", join(dist, archive)]);
const windows = `${release}-windows-amd64`;
tool(process.env.PYTHON, ["-m", "zipfile", "-e", join(dist, `${windows}.zip`), "."]);

const surroundings = (variables) => ({ cwd: work, env: { HOME: at("home"), OMP_NUM_THREADS: "1", ...variables } });
const attempt = (trainer, args, variables) => spawnSync(trainer, args, { ...surroundings(variables), encoding: "utf8", input: sentence });

function succeed(trainer, ...args) {
  const { status, stdout, stderr } = attempt(trainer, args);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function trainsClassifiesServesAndExports(trainer) {
  const model = ["--model", "model.safetensors"];
  rmSync(at(model[1]), { force: true });
  succeed(trainer, ...train);
  const { labels } = JSON.parse(succeed(trainer, "classify", "--format", "jsonl", ...model));
  assert.ok(labels.length > 0);

  const server = spawn(trainer, ["serve", "--addr", "127.0.0.1:0", ...model], surroundings());
  try {
    const address = String(await Promise.race([once(server.stdout, "data"), once(server, "exit")])).trim();
    assert.match(await (await fetch(address)).text(), /<title>Shiwake/);
    const answer = await fetch(`${address}v1/classify`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ text: sentence }) });
    assert.deepEqual((await answer.json()).results[0].labels, labels);
  } finally {
    server.kill("SIGKILL");
  }
  for (const kind of ["site", "worker"]) {
    succeed(trainer, "export", kind, kind, ...model);
    assert.match(read(kind, "shiwake-licences.txt"), /the encoder "encoder"/);
  }
}

/** Go records the modules that it linked in each program, which is a source apart from go-licenses. */
function assertCredits(licences, ...programs) {
  const modules = programs.flatMap((program) => [...program.toString("latin1").matchAll(/\ndep\t(\S+)\tv/g)].map((match) => match[1]));
  assert.ok(modules.length > 0);
  for (const name of ["Go", ...modules]) assert.ok(licences.includes(`======== ${name}/`), `${name} is not credited`);
}

test("every file has its checksum", () => {
  const checked = tool("sha256sum", ["--check", "SHA256SUMS"], dist).trim().split("\n");
  assert.deepEqual(checked.sort(), readdirSync(dist).filter((name) => name !== "SHA256SUMS").map((name) => `${name}: OK`).sort());
  assert.equal(checked.length, 4);
});

test("the archive needs nothing else, except to train", async () => {
  const trainer = at(unpacked, "trainer");
  assert.equal(succeed(trainer, "--version"), `Shiwake ${version}\n`);
  assert.match(succeed(trainer), /^Usage: trainer/);
  assert.match(succeed(trainer, "help", "train"), /^Usage: trainer train/);
  assert.match(succeed(trainer, "classify"), /措置/);
  assert.doesNotMatch(tool("readelf", ["--dynamic", `${trainer}-torch`]), /RPATH|RUNPATH|cuda/);

  symlinkSync(libtorch, at(unpacked, "libtorch"));
  await trainsClassifiesServesAndExports(trainer);
});

test("the install works wherever it is moved, and through a link", async () => {
  cpSync("build/release-test/staged here/opt/shiwake", at("moved here"), { recursive: true, verbatimSymlinks: true });
  symlinkSync(at("moved here/bin/trainer"), at("link"));
  mkdirSync(at("home/.cache/shiwake"), { recursive: true });
  const [, minor] = readFileSync(join(libtorch, "share/cmake/Torch/TorchConfigVersion.cmake"), "utf8").match(/PACKAGE_VERSION "(\d+\.\d+)/);
  symlinkSync(libtorch, at(`home/.cache/shiwake/libtorch-${minor}`));
  await trainsClassifiesServesAndExports(at("link"));
  assert.equal(read("moved here/share/doc/shiwake/THIRD-PARTY-LICENCES.txt"), read(unpacked, "THIRD-PARTY-LICENCES.txt"));

  rmSync(at("moved here/lib/shiwake/trainer-torch"));
  assert.match(attempt(at("link"), train).stderr, /^trainer: training needs trainer-torch beside .*`trainer adapt`.*\n$/);
});

test("a libtorch that does not load gives one message of ours", () => {
  cpSync(join(libtorch, "share/cmake/Torch"), at("hollow/share/cmake/Torch"), { recursive: true });
  mkdirSync(at("hollow/lib"));
  writeFileSync(at("hollow/lib/libtorch_cpu.so"), "");
  const { status, stderr } = attempt(at(unpacked, "trainer"), train, { LIBTORCH: at("hollow") });
  assert.equal(status, 1);
  assert.match(stderr, /^trainer: LIBTORCH=.* holds a libtorch that (lacks|has a damaged) lib\w+\.so\. Name the folder.*\n$/);
});

test("an encoder comes through a proxy, and afterwards from the cache alone", async () => {
  // The proxy answers for a hub that does not exist.
  const proxy = createServer((request, response) => {
    const name = basename(new URL(request.url).pathname);
    const files = readdirSync(at("encoder"));
    const listing = JSON.stringify({ sha: "a".repeat(40), siblings: files.map((rfilename) => ({ rfilename })) });
    const body = files.includes(name) ? readFileSync(at("encoder", name)) : Buffer.from(listing);
    response.writeHead(200, { ETag: `"${name}"`, "Content-Length": body.length }).end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const variables = { LIBTORCH: libtorch, HF_ENDPOINT: "http://hub.invalid", HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
  const trainFromHub = (more) => promisify(execFile)(at(unpacked, "trainer"), train.with(5, "acme/tiny"), surroundings({ ...variables, ...more }));
  try {
    await assert.rejects(trainFromHub({ HF_HUB_OFFLINE: "1" }), /acme\/tiny is not in/);
    await trainFromHub();
  } finally {
    proxy.close();
  }
  await trainFromHub();
  await trainFromHub({ HF_HUB_OFFLINE: "1" });
});

test("the classifier works as a library in another Go module, which needs neither gotch nor cgo", () => {
  mkdirSync(at("module"));
  writeFileSync(at("module/main.go"), `package main
    import ("fmt"; "os"; "shiwake/shared/classifier")
    func main() { model, err := classifier.Open(os.Args[1]); if err != nil { panic(err) }; fmt.Print(model.Info().Labels) }`);
  const go = (...args) => tool("env", ["CGO_ENABLED=0", "go", ...args], at("module"));
  go("mod", "init", "example");
  go("mod", "edit", "-replace", `shiwake=${resolve()}`);
  cpSync("go.sum", at("module/go.sum")); // spares asking the checksum database
  go("mod", "tidy");
  assert.doesNotMatch(read("module/go.sum"), /gotch|excelize|vugu|huggingface/);
  assert.match(go("run", "-trimpath", ".", readyMade), /措置/);
});

test("the tarball works in a new Node project", () => {
  mkdirSync(at("project"));
  writeFileSync(at("project/package.json"), `{"type": "module"}`);
  tool("npm", ["install", "--offline", "--no-audit", join(dist, `${release}.tgz`)], at("project"));
  const script = `import { load } from "shiwake"; console.log((await (await load(process.argv[1])).classify("${sentence}")).labels.join())`;
  assert.equal(tool("node", ["--input-type=module", "-e", script, readyMade], at("project")), "措置\n");
  assertCredits(read("project/node_modules/shiwake/LICENSE"), readFileSync(at("project/node_modules/shiwake/engine-mecab.wasm")));
});

test("the licences of all that is linked travel with it", () => {
  const trainer = at(unpacked, "trainer");
  succeed(trainer, "export", "site", "site");
  succeed(trainer, "export", "worker", "worker");
  const site = readdirSync(at("site/assets")).map((name) => gunzipSync(readFileSync(at("site/assets", name))));
  const worker = readFileSync(at("worker/src/worker.wasm"));
  assertCredits(read("site/shiwake-licences.txt"), ...site);
  assertCredits(read("worker/shiwake-licences.txt"), worker);
  assert.ok(readFileSync(join(dist, `${release}.html`), "utf8").includes(read("site/shiwake-licences.txt")));

  const [, encoder] = read("site/shiwake-licences.txt").match(/the encoder "(.+?)"/);
  for (const [folder, programs] of [[unpacked, ["trainer", "trainer-torch"]], [windows, ["trainer.exe"]]]) {
    const licences = read(folder, "THIRD-PARTY-LICENCES.txt");
    assertCredits(licences, worker, ...site, ...programs.map((name) => readFileSync(at(folder, name))));
    assert.ok(licences.includes(encoder), "release/notices.txt does not name the ready-made model's encoder");
    assert.ok(licences.includes(readFileSync("shared/ipadic/NOTICE.txt", "utf8")));
    assert.ok(existsSync(at(folder, "LICENSE")));
  }
});
