// Runs Go tests in Chromium, which has relaxed SIMD and no file system. Use it like exec.mjs.
import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { launchChromium, serve } from "../../../wasm/test/chromium.js";

const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
const [program, ...args] = process.argv.slice(2);
const server = await serve({ go: join(goRoot, "lib/wasm"), kernel: import.meta.dirname, program: dirname(program) });
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text()));
  await page.goto(server.origin);
  await page.addScriptTag({ url: "/go/wasm_exec.js" });
  // To cache a result, go test asks for a log file, which a page cannot write.
  const argv = [basename(program), ...args.filter((arg) => !arg.startsWith("-test.testlogfile"))];
  process.exitCode = await page.evaluate(async (argv) => {
    const { runGo } = await import(`${location.origin}/kernel/run.js`);
    const urls = [`/program/${argv[0]}`, "/kernel/relaxed.wasm", "/kernel/simd128.wasm"];
    const [program, relaxed, simd128] = await Promise.all(urls.map(async (url) => (await fetch(url)).arrayBuffer()));
    return runGo({ argv, env: {}, program, relaxed, simd128 });
  }, argv);
} finally {
  await browser.close();
  server.close();
}
