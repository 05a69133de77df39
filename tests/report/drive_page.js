/* Uses two reports as a person would. Usage: drive_page.js REPORT THOUSAND_FINDINGS ROM_NAME
   Leaves in mark.sh the command that the page wrote, and screenshots in $SCREENSHOTS if set. */
"use strict";
const assert = require("assert").strict;
const fs = require("fs");
const {browser, visible, count, text, frame, markedPixels, untilFindingShows, openByKeyboard,
       checkLayouts} = require("./page.js");

const [report, crowded, romName] = process.argv.slice(2);

const screens = () => browser.value(`${visible(".stage canvas")}.map(each => each.toDataURL())`);
const paintedThumbnails = `${visible(".thumbnail")}.filter(each => each.firstChild).length`;

async function checkOverview() {
  await browser.until(`${paintedThumbnails} > 1`);
  assert.ok((await text("#overview")).includes(romName));
  assert.equal(await count("script[src], img[onerror], #overview script"), 0);
  assert.ok(await count(".plot .line") >= 2);
  assert.ok(await count(".switches li") > 0);
  await checkLayouts("overview");
}

async function checkSlider() {
  const [key, atKey] = [await frame(), await screens()];
  await browser.press("ArrowLeft");
  assert.equal(await frame(), key - 1);
  assert.notDeepEqual(await screens(), atKey);
  await browser.click(".track input", 0);
  assert.equal(await frame(), 1);
  await browser.press("ArrowRight");
  assert.equal(await frame(), 2);
  await browser.press("f");
  assert.deepEqual(await screens(), atKey);
  await browser.press(" ");
  await browser.until(async () => await frame() !== key);
  await browser.press(" ", "f");
}

async function checkViews() {
  await browser.press("o");
  const sides = await screens();
  assert.equal(sides.length, 2);
  assert.notEqual(sides[0], sides[1]);
  assert.equal(await markedPixels(), 0);

  await browser.click("[data-view=blink]");
  const blinked = new Set();
  await browser.until(async () => blinked.add((await screens()).join()).size === 2);

  await browser.press("d");
  const differing = Number(/([\d,]+) differing/.exec(await text(".frame"))[1].replace(",", ""));
  const scale = await browser.value(`${visible(".stage canvas")}[0].width / viewer.width`);
  assert.equal(await markedPixels(), differing * scale * scale);
  await browser.press("+");
  assert.equal(await text(".zoom"), "2\u00d7");
  assert.notEqual(await markedPixels(), differing * scale * scale);

  await browser.press("-", "s");
  assert.deepEqual(await screens(), sides);
  await browser.press("o");
  assert.notDeepEqual(await screens(), sides);
}

async function writeMark() {
  await browser.press("Escape");
  await browser.until(`${visible(".filter")}.length`);
  await browser.press("/", ..."<script>", "Enter");
  const id = await browser.value("document.activeElement.querySelector('b').textContent");
  await browser.press("Enter");
  await untilFindingShows(id);
  assert.ok((await text(".facts")).includes(romName));
  await browser.click(".marking [name=reason]");
  await browser.press(..."it's $(fine)");
  fs.writeFileSync("mark.sh", await text(".mark-command code"));
}

async function checkThousand() {
  await browser.until(`${paintedThumbnails} > 1`);
  assert.equal(await count(".row"), 1000);
  assert.ok(await browser.value(paintedThumbnails) < 100);
  await openByKeyboard("copy-1999");
  assert.equal(await count(".stage canvas"), 2);
}

async function main() {
  const pages = [await browser.open(report)];
  await checkOverview();
  await openByKeyboard("buffer-fold");
  await checkSlider();
  await checkViews();
  await checkLayouts("finding");
  await writeMark();
  pages.push(await browser.open(crowded));
  await checkThousand();
  assert.deepEqual(browser.errors, []);
  assert.deepEqual(browser.requests.filter(url => !url.startsWith("data:")), pages);
}

main().catch(error => {
  console.error(error);
  process.exitCode = 1;
}).finally(() => browser.close());
