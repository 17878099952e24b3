// Takes the manual's picture of the page, with the model that MODEL names.
import { join } from "node:path";
import { launchChromium, root } from "../../wasm/test/chromium.js";
import { serveModel, settled } from "../test/harness.js";

const server = await serveModel();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ locale: "ja-JP", viewport: { width: 1280, height: 800 } });
  await page.goto(server.url);
  await page.waitForSelector("#offline");
  await page.click(".samples button");
  await settled(page);
  await page.click("#sentence-4");
  await page.waitForSelector(".words");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, "docs/page.png") });
} finally {
  await browser.close();
  await server.close();
}
