/* The list of findings, beside the campaigns that found them. */
/* global h, readBlock, counted, number, campaignCard, loadReel, marksOn, paintScreen, paintMarks */
/* exported Overview, tagsOf, addressOf */

const GROUPS = {first: "New and unexplained", bugs: "Bugs", notes: "Notes", fixed: "Fixed"};
const THUMBNAIL_WIDTH = 104;

function addressOf(finding) {
  const part = finding.group === "fixed" ? "fixed/" : "";
  return `#${finding.campaign}/${part}${encodeURIComponent(finding.id)}`;
}

function tagsOf(finding) {
  const tag = (kind, text = kind) => h("span", {class: `tag ${kind}`}, text);
  return h("span.tags", {},
    tag(finding.severity), finding.provisional && tag("unexplained"), tag(finding.state));
}

async function paintThumbnail(canvas, finding) {
  const {still, story} = readBlock(finding.detail);
  const image = still && await loadReel(still).catch(() => null);
  if (!image) return;
  const shot = still.shots[0], scale = THUMBNAIL_WIDTH * devicePixelRatio / shot.mask[2];
  const camera = {scale, x: 0, y: 0};
  canvas.width = shot.mask[2] * scale;
  canvas.height = shot.mask[3] * scale;
  paintScreen(canvas, image, shot, "b", camera);
  paintMarks(canvas, shot, marksOn(story, shot), camera);
}

class Overview {
  constructor(report, element) {
    this.report = report;
    this.thumbnails = new Map();
    this.watcher = new IntersectionObserver(entries => this.reveal(entries), {rootMargin: "400px"});
    this.rows = new Map(report.findings.map(finding => [finding, this.buildRow(finding)]));
    this.filter = h("input.filter", {type: "search", placeholder: "Filter by cause, state or words",
                                     "aria-label": "Filter", oninput: () => this.applyFilter()});
    this.groups = Object.entries(GROUPS).map(([group, name]) => {
      const members = report.findings.filter(finding => finding.group === group), count = h("span");
      const rows = h("div.rows", {}, members.map(each => this.rows.get(each)));
      return {members, count, element: h("section.group", {}, h("h2", {}, name, count), rows)};
    });
    this.nothing = h("p.nothing");
    element.append(
      h("div.heading", {}, h("h1", {}, this.headline()), report.findings.length > 0 && this.filter),
      h("div.columns", {},
        h("div", {}, this.groups.map(group => group.element), this.nothing),
        h("aside", {}, report.campaigns.map(campaignCard))));
    this.applyFilter();
  }

  headline() {
    const live = this.report.findings.filter(each => each.group !== "fixed");
    const count = test => live.filter(test).length;
    const bugs = count(each => each.severity === "bug"), notes = live.length - bugs;
    const fresh = count(each => each.state === "new");
    if (bugs + notes === 0) return "No findings";
    return [`${counted(bugs, "bug")}, ${counted(notes, "note")}`,
            h("small", {}, `${fresh ? number(fresh) : "none"} new`)];
  }

  buildRow(finding) {
    const campaigns = this.report.campaigns, canvas = h("canvas", {width: 4, height: 3});
    const row = h("a.row", {href: addressOf(finding)}, canvas,
      h("span.words", {},
        h("span.name", {}, h("b", {}, finding.id),
          campaigns.length > 1 && h("span.faint", {}, ` in ${campaigns[finding.campaign].title}`)),
        h("span.summary", {}, finding.summary)),
      h("span.standing", {}, tagsOf(finding), h("span.faint", {}, counted(finding.count, "run"))));
    this.thumbnails.set(row, () => paintThumbnail(canvas, finding));
    this.watcher.observe(row);
    return row;
  }

  /* Thumbnails are painted as they come into sight. */
  reveal(entries) {
    for (const {target} of entries.filter(entry => entry.isIntersecting)) {
      this.watcher.unobserve(target);
      this.thumbnails.get(target)();
    }
  }

  applyFilter() {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    for (const row of this.rows.values()) {
      const text = row.textContent.toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
    }
    for (const {members, count, element} of this.groups) {
      const shown = members.filter(finding => !this.rows.get(finding).hidden).length;
      count.textContent = number(shown);
      element.hidden = shown === 0;
    }
    this.nothing.hidden = this.listed().length > 0;
    this.nothing.textContent = this.rows.size > 0 ? "No finding matches the filter." :
      this.silence();
  }

  /* What it means that nothing was found. */
  silence() {
    const campaigns = this.report.campaigns, doubtful = campaigns.find(each => each.caution);
    const runs = campaigns.reduce((sum, each) => sum + each.runs, 0);
    return doubtful ? `This says little, as ${doubtful.caution}.` :
      `The two sides agreed in ${counted(runs, "run")}.`;
  }

  /* The findings that the filter lets through, in order. */
  listed() {
    return this.report.findings.filter(finding => !this.rows.get(finding).hidden);
  }

  moveFocus(by) {
    const rows = this.listed().map(finding => this.rows.get(finding));
    const next = rows[Math.max(0, rows.indexOf(document.activeElement) + by)];
    if (next) next.focus();
  }

  actionFor(event) {
    return {
      "j": () => this.moveFocus(1),
      "k": () => this.moveFocus(-1),
      "/": () => this.filter.select(),
    }[event.key];
  }
}
