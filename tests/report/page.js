/* One browser, and what a person sees of the report in it. */
"use strict";
const {Browser} = require("./browser.js");

const DESKTOP = {width: 1280, height: 900};
const PHONE = {width: 375, height: 740, density: 2, scheme: "dark"};
const browser = new Browser();

const visible = selector =>
  `[...document.querySelectorAll("${selector}")].filter(each => !each.closest("[hidden]"))`;
const count = selector => browser.value(`${visible(selector)}.length`);
const texts = selector => browser.value(`${visible(selector)}.map(each => each.textContent)`);
const text = async selector => (await texts(selector))[0];
const frame = async () => Number((await text(".frame b")).replace("Frame ", ""));

/* An expression for a canvas's pixels, as numbers 0xAABBGGRR. */
const pixelsOf = canvas => `(canvas => {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
})(${canvas})`;

function countColour(pane, [red, green, blue]) {
  const colour = (0xff << 24 | blue << 16 | green << 8 | red) >>> 0;
  const pixels = pixelsOf(`${visible(".stage canvas")}[${pane}]`);
  return browser.value(`${pixels}.filter(each => each === ${colour}).length`);
}

/* How many pixels of a pane have the colour that marks a difference. */
const markedPixels = (pane = 0) => countColour(pane, [0xff, 0x2b, 0xd6]);

async function untilFindingShows(id) {
  await browser.until(`${visible("h1")}[0].textContent === ${JSON.stringify(id)}`);
  await browser.until(`!viewer || ${visible(".stage figcaption")}[0].textContent`);
}

const untilOverviewShows = () => browser.until(`${visible("#overview")}.length`);

async function openByKeyboard(id, filter = id) {
  await browser.press("/", ...filter, "Enter", "Enter");
  await untilFindingShows(id);
}

async function checkLayouts(name, check = () => {}) {
  for (const [size, device] of Object.entries({phone: PHONE, desktop: DESKTOP})) {
    await browser.emulate(device);
    await browser.until("document.documentElement.scrollWidth <= innerWidth");
    await check();
    if (process.env.SCREENSHOTS)
      await browser.screenshot(`${process.env.SCREENSHOTS}/${name}-${size}.png`);
  }
}

module.exports = {browser, visible, count, text, texts, frame, pixelsOf, countColour, markedPixels,
                  untilFindingShows, untilOverviewShows, openByKeyboard, checkLayouts};
