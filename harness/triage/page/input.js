/* Lays out any decoded input: objects as rows, and lists of like objects as tables. */
/* global h, counted */
/* exported valueView */

const SHOWN_ROWS = 24, SHOWN_LETTERS = 96;

function isScalar(value) {
  return value === null || typeof value !== "object";
}

/* What is long is built only when it is opened. */
function folded(summary, build) {
  const details = h("details", {}, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(build()), {once: true});
  return details;
}

function textView(text) {
  if (text.length <= SHOWN_LETTERS) return h("code", {}, text);
  const start = `${text.slice(0, SHOWN_LETTERS / 3)}\u2026`;
  return folded(h("code", {}, start), () => h("code", {}, text));
}

function tableView(items) {
  const keys = [...new Set(items.flatMap(Object.keys))];
  return h("div.scrolls", {}, h("table", {},
    h("tr", {}, keys.map(key => h("th", {}, key))),
    items.map(item =>
      h("tr", {}, keys.map(key => h("td", {}, key in item && valueView(item[key])))))));
}

function listView(items) {
  if (items.every(isScalar)) return textView(items.join(", "));
  const isFlat = item => !isScalar(item) && !Array.isArray(item) && Object.values(item).every(
    value => isScalar(value) || (Array.isArray(value) && value.every(isScalar)));
  const build = () => (items.every(isFlat) ? tableView(items) :
    h("ol", {}, items.map(item => h("li", {}, valueView(item)))));
  return items.length > SHOWN_ROWS ? folded(counted(items.length, "item"), build) : build();
}

function valueView(value) {
  if (isScalar(value)) return textView(String(value));
  if (Object.keys(value).length === 0) return h("span.faint", {}, "none");
  if (Array.isArray(value)) return listView(value);
  return h("dl.values", {}, Object.entries(value).map(([key, inner]) =>
    [h("dt", {}, key), h("dd", {}, valueView(inner))]));
}
