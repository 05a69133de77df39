/* Builds elements, and reads the data that the page carries. Strings only ever become text nodes,
   so nothing that a user named can turn into markup. */
/* exported byId, h, svg, readBlock, pictureSource, number, counted, duration, card */
/* exported shellWord, commandBox, clamp, prose, tally */

function byId(id) {
  return document.getElementById(id);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity))
    if (child || child === 0) element.append(child);
  return element;
}

/* `selector` is a tag with its classes, such as "p.faint". Empty children are left out. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/* Each finding has a block of its own, which is parsed only when it is looked at. */
function readBlock(id) {
  return JSON.parse(byId(id).textContent);
}

function pictureSource(id) {
  return "data:image/png;base64," + byId(id).textContent;
}

const numberFormat = new Intl.NumberFormat("en");

function number(value) {
  return numberFormat.format(value);
}

function counted(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/* Of findings that are not fixed. */
function tally(findings) {
  const bugs = findings.filter(each => each.severity === "bug").length;
  return `${counted(bugs, "bug")}, ${counted(findings.length - bugs, "note")}`;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/* One of our sentences, in which backticks enclose code. */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000), minutes = Math.round(seconds / 60);
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 120) return `${seconds} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function shellWord(text) {
  return /^[\w+./:,@%-]+$/.test(text) ? text : `'${text.split("'").join("'\\''")}'`;
}

function card(heading, ...children) {
  return h("section.card", {}, h("h2", {}, heading), children);
}

async function copyFrom(code, button) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch (refusal) {
    button.textContent = "Selected";
  }
  byId("announcement").textContent = button.textContent;
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function commandBox(text) {
  const code = h("code", {}, text);
  const button = h("button", {type: "button", onclick: () => copyFrom(code, button)}, "Copy");
  return h("div.command", {}, code, button);
}
