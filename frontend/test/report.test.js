// Pasting, typing and reading a report.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { megabyte, model, paste, serveModel, settled, trainer } from "./harness.js";
import { report, reportText, rows, visit } from "./suite.js";

const server = await serveModel();
after(server.close);

const classify = (text, ...options) =>
  trainer(["classify", "--model", model, "--format", "jsonl", "--all-scores", ...options], text).trim().split("\n").map(JSON.parse);

/** Every runtime computes the same scores, so the page's may differ by their rounding alone. */
async function agreesWithCommandLine(page) {
  const [{ sentences }] = classify(await page.inputValue("#text"));
  assert.deepEqual(await rows(page), sentences.map(({ text, labels }) => ({ text, labels })));
  for (const [i, { scores }] of sentences.entries()) {
    const pills = await page.$$eval(`#row-${i} .pill`, (all) => all.map((pill) => [...pill.children].map((part) => part.textContent)));
    for (const [label, shown] of pills) assert.ok(Math.abs(parseInt(shown) - 100 * scores[label]) < 0.6, `sentence ${i}, ${label}: ${shown}`);
  }
}

test("scores depend on a sentence's place in the report, and follow it when it moves", async (t) => {
  const page = await visit(t, server.url);
  const texts = ["ポンプを点検した。", ...report.map(({ text }) => text)];
  const scoresOfFirst = (some) => classify(some.join(""))[0].sentences[0].scores;
  assert.notDeepEqual(scoresOfFirst(texts), scoresOfFirst(texts.slice(0, 1)));
  for (const some of [texts, [...texts.slice(1), texts[0]], texts.slice(0, 1)]) {
    await paste(page, some.join(""));
    await settled(page);
    await agreesWithCommandLine(page);
  }
});

test("a pasted report comes back with the right labels, in place and in the list", async (t) => {
  const page = await visit(t, server.url);
  await paste(page, reportText);
  await settled(page);
  assert.deepEqual(await rows(page), report);

  await agreesWithCommandLine(page);
  const marks = await page.$$eval(".mark", (all) => all.map((mark) => [mark.textContent, mark.firstChild.dataset.tag]));
  for (const [i, { text, labels: [label] }] of report.entries()) {
    assert.equal(marks[i][0], text);
    assert.match(marks[i][1], new RegExp(`${label} \\d+%`));
  }

  await page.click("#by-label");
  await page.click("#copy-all");
  await page.waitForSelector("#copy-all:has-text('Copied')");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.deepEqual(copied.trim().split("\n\n").sort(), report.map(({ text, labels }) => `[${labels}]\n${text}`).sort());
  assert.deepEqual((await page.locator("#gathered li").allTextContents()).sort(), report.map(({ text }) => text).sort());
});

test("typing and IME input are labelled as they come, and disturb neither text nor corrections", async (t) => {
  const page = await visit(t, server.url);
  await paste(page, report[0].text);
  await settled(page);
  await page.click("#row-0 .pill:has-text('措置')");
  await page.focus("#text");
  const ime = await page.context().newCDPSession(page);
  for (const text of ["こ", "こうかん", "交換した"]) {
    await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await page.waitForSelector(`#sentence-1:text-is("${text}"), #sentence-1 :text-is("${text}")`);
    await settled(page);
  }
  await ime.send("Input.insertText", { text: "交換した" });
  await page.keyboard.type("。");
  await settled(page);
  assert.equal(await page.inputValue("#text"), `${report[0].text}交換した。`);
  const [first, second] = await rows(page);
  assert.deepEqual(first.labels.sort(), ["措置", "状況"]);
  assert.equal(second.text, "交換した。");

  await page.click("#clear");
  await page.waitForSelector(".result-pane .empty");
  assert.equal(await page.locator(".mark").count(), 0);
  await page.keyboard.press("Control+Z");
  assert.equal(await page.inputValue("#text"), `${report[0].text}交換した。`);
});

test("samples are a click away, marks lie under their text, and unsure sentences stand out", async (t) => {
  const page = await visit(t, server.url, { viewport: { width: 900, height: 500 } });
  let unsure = 0;
  for (const sample of await page.locator(".samples button").all()) {
    await sample.click();
    await settled(page);
    const text = await page.inputValue("#text");
    await agreesWithCommandLine(page);
    const [copy, marksHeight, textHeight] = await page.evaluate(() => {
      const [marks, area] = [document.querySelector(".marks"), document.querySelector("#text")];
      area.style.height = "0";
      const height = area.scrollHeight;
      area.style.height = "";
      return [marks.textContent, marks.offsetHeight, height];
    });
    assert.equal(copy, `${text}\u200b`);
    assert.ok(Math.abs(marksHeight - textHeight) <= 1, "the marks wrap as the text does");

    const flagged = await page.locator(".row.unsure:has-text('Unsure')").count();
    assert.equal(await page.locator('.mark.unsure [data-tag^="?"]').count(), flagged);
    if (flagged) assert.match(await page.textContent("#summary"), new RegExp(`${flagged} unsure`));
    unsure += flagged;
  }
  assert.ok(unsure > 0);
});

test("the words shown matter more to the score than random ones", async (t) => {
  const page = await visit(t, server.url);
  await page.click(".samples button");
  await settled(page);
  let seed = 1;
  const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const draws = 10;
  let [topFall, randomFall] = [0, 0];
  for (const [i, { text }] of (await rows(page)).entries()) {
    await page.click(`#sentence-${i}`);
    await page.waitForSelector(`#row-${i} #reasons[aria-busy="false"]`);
    const label = await page.inputValue("#reasons select");
    const top = (await page.locator(".words .name").allTextContents()).slice(0, 2);
    const marked = await page.locator(".reason").allTextContents();
    assert.ok(top.length > 0 && top.every((word) => marked.includes(word)));

    // The rivals remove as many characters, from anywhere.
    const cut = (from, word) => from.toSpliced(random(from.length - word.length + 1), word.length);
    const rivals = Array.from({ length: draws }, () => top.reduce(cut, [...text]).join(""));
    const lines = [text, top.reduce((rest, word) => rest.replace(word, ""), text), ...rivals];
    const [whole, without, ...others] = classify(lines.join("\n"), "--lines", "--no-split").map(({ scores }) => scores[label]);
    topFall += whole - without;
    randomFall += whole - others.reduce((a, b) => a + b) / draws;
  }
  t.diagnostic(`summed fall of the score: top words ${topFall.toFixed(2)}, random ${randomFall.toFixed(2)}`);
  assert.ok(topFall > 0 && topFall > 1.5 * randomFall);

  await page.click("#text", { position: { x: 60, y: 40 } });
  await page.waitForSelector("#row-0.selected #reasons");
});

test("a megabyte is labelled to its last sentence, and a text past the limit is refused", async (t) => {
  const page = await visit(t, server.url);
  const { text, sentences } = megabyte();
  await paste(page, `\ufeff😀${text}`); // both count differently in Go and in JavaScript
  await settled(page);
  assert.match(await page.textContent("#summary"), new RegExp(`^${sentences.toLocaleString("en")} sentences`));
  await page.focus("#sentence-0");
  await page.keyboard.press("End");
  const last = (await rows(page)).at(-1);
  assert.equal(last.text, text.trim().split("\n").at(-1));
  assert.notDeepEqual(last.labels, []);

  await page.click(".pager button");
  assert.notEqual((await rows(page)).at(-1).text, last.text);
  await page.$eval("#text", (area) => {
    area.hidden = true; // laying it out would only take time
    area.value = "a".repeat(5 << 20);
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
  await page.waitForSelector("#too-long");
  assert.deepEqual(await rows(page), []);
});

test("a sentence longer than vugu's buffer stays whole", async (t) => {
  const page = await visit(t, server.url);
  const text = `${"軸受の摩耗😀".repeat(1100)}。`;
  await paste(page, text);
  await settled(page);
  assert.equal(await page.textContent(".mark"), text);
});
