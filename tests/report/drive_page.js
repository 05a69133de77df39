/* Uses two reports as a person would. Usage: drive_page.js REPORT THOUSAND_FINDINGS ROM_NAME
   Leaves in mark.sh the command that the page wrote, and screenshots in $SCREENSHOTS if set. */
"use strict";
const assert = require("assert").strict;
const fs = require("fs");
const {Browser} = require("./browser.js");

const [report, crowded, romName] = process.argv.slice(2);
const DESKTOP = {width: 1280, height: 900};
const PHONE = {width: 375, height: 740, density: 2, scheme: "dark"};
const browser = new Browser();

const visible = selector =>
  `[...document.querySelectorAll("${selector}")].filter(each => !each.closest("[hidden]"))`;
const count = selector => browser.value(`${visible(selector)}.length`);
const text = selector => browser.value(`${visible(selector)}[0].textContent`);
const screens = () => browser.value(`${visible(".stage canvas")}.map(each => each.toDataURL())`);
const frame = async () => Number((await text(".frame b")).replace("Frame ", ""));
const paintedThumbnails = `${visible(".row canvas")}.filter(each => each.width > 4).length`;

/* How many pixels of the first pane have the colour that marks a difference. */
const markedPixels = () => browser.value(`{
  const canvas = ${visible(".stage canvas")}[0];
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
  data.filter((red, at) => at % 4 === 0 && red === 0xff && data[at + 2] === 0xd6).length;
}`);

async function untilFindingShows(id) {
  await browser.until(`${visible("h1")}[0].textContent === ${JSON.stringify(id)}`);
  await browser.until(`${visible(".stage figcaption")}[0].textContent`);
}

async function openByKeyboard(id) {
  await browser.press("/", ...id, "Enter", "Enter");
  await untilFindingShows(id);
}

async function checkLayouts(name) {
  for (const [size, device] of Object.entries({phone: PHONE, desktop: DESKTOP})) {
    await browser.emulate(device);
    await browser.until("document.documentElement.scrollWidth <= innerWidth");
    if (process.env.SCREENSHOTS)
      await browser.screenshot(`${process.env.SCREENSHOTS}/${name}-${size}.png`);
  }
}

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
  await browser.click(".track input", 0.01);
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
  await browser.click(".marking input:last-child");
  await browser.press(..."it's $(fine)");
  fs.writeFileSync("mark.sh", await text(".marking + .command code"));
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
