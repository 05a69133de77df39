/* Shows the overview or the finding that the address names, and hands out the keys. */
/* global byId, h, readBlock, number, Overview, Viewer, findingView */
/* global addressOf, overviewAddress, readAddress, nameFindings */

const report = readBlock("report");
nameFindings(report);
const overview = new Overview(report, byId("overview"));
let current = null, viewer = null;

/* Those that the filter lets through, unless it hides the one that is open. */
function walked() {
  const listed = overview.listed();
  return listed.includes(current) ? listed : report.findings;
}

function neighbour(by) {
  const listed = walked();
  return listed[listed.indexOf(current) + by];
}

function go(finding) {
  if (finding) location.hash = addressOf(finding);
}

function showTrail() {
  const listed = walked();
  const button = (text, by) =>
    h("button.quiet", {disabled: !neighbour(by), onclick: () => go(neighbour(by))}, text);
  byId("trail").replaceChildren(
    h("a", {href: overviewAddress(overview.filter.value)}, "Overview"), button("Previous", -1),
    h("span.faint", {}, `${number(listed.indexOf(current) + 1)} of ${number(listed.length)}`),
    button("Next", 1));
}

function showFinding() {
  const detail = readBlock(current.detail), campaign = report.campaigns[current.campaign];
  viewer = detail.still || detail.film ? new Viewer(detail, current.frame) : null;
  byId("finding").replaceChildren(findingView(current, detail, viewer, campaign));
  showTrail();
  scrollTo(0, 0);
  byId("finding").querySelector("h1").focus();
}

function route(isLoading) {
  const before = current;
  if (viewer) viewer.close();
  viewer = null;
  const {finding, filter = "", lost = null} = readAddress(location.hash, report.findings);
  current = finding;
  /* A link to a finding leaves out the filter, so a reload gets it from the history. */
  if (!current) overview.setFilter(filter);
  else if (isLoading && history.state) overview.setFilter(history.state.filter);
  if (current) history.replaceState({filter: overview.filter.value}, "");
  overview.showLost(lost);
  byId("overview").hidden = Boolean(current);
  byId("finding").hidden = byId("trail").hidden = !current;
  const titles = report.campaigns.map(campaign => campaign.title).join(", ");
  document.title = `${current ? current.id : titles} \u00b7 twinbeam`;
  if (current) showFinding();
  else if (lost !== null) scrollTo(0, 0);
  else if (before) overview.rows.get(before).focus();
}

function actionFor(event) {
  if (event.target.matches("input:not([type=range], [type=checkbox])")) {
    const leave = () => (current ? event.target.blur() : overview.moveFocus(1));
    return {Escape: () => event.target.blur(), Enter: leave}[event.key];
  }
  if (event.key === " " && event.target.matches("button, summary, [type=checkbox]")) return null;
  if (event.key === "?") return () => byId("keys").showModal();
  if (!current) return overview.actionFor(event);
  return {
    j: () => go(neighbour(1)),
    k: () => go(neighbour(-1)),
    Escape: () => (location.hash = overviewAddress(overview.filter.value)),
  }[event.key] || (viewer && viewer.actionFor(event));
}

addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", () => route(false));
addEventListener("resize", () => viewer && viewer.paint());
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
route(true);
