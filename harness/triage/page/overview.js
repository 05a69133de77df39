/* The list of findings, beside the campaigns that found them. */
/* global h, counted, number, prose, tally, campaignCard, fillThumbnail, addressOf */
/* global overviewAddress */
/* exported Overview, tagsOf, damageNotice */

const GROUPS = {first: "New and unexplained", bugs: "Bugs", notes: "Notes", fixed: "Fixed"};
const SHOWN_DAMAGE = 5;

function tagsOf(finding) {
  const tag = (kind, text = kind) => h("span", {class: `tag ${kind}`}, text);
  return h("span.tags", {},
    tag(finding.severity), finding.provisional && tag("unexplained"), tag(finding.state));
}

function damageNotice(messages) {
  const list = some => h("ul", {}, some.map(message => h("li", {}, message)));
  const more = messages.slice(SHOWN_DAMAGE);
  return messages.length > 0 && h("div.notice.damage", {},
    h("b", {}, `${counted(messages.length, "file")} could not be read`),
    list(messages.slice(0, SHOWN_DAMAGE)),
    more.length > 0 &&
      h("details", {}, h("summary", {}, `${number(more.length)} more`), list(more)));
}

/* As many of the last parts of each campaign's folder as tell it from the others. */
function labelCampaigns(campaigns) {
  const tail = (campaign, count) => campaign.folder.split("/").slice(-count).join("/");
  for (const campaign of campaigns) {
    const isShared = count =>
      campaigns.some(other => other !== campaign && tail(other, count) === tail(campaign, count));
    let count = 1;
    while (isShared(count) && count < campaign.folder.length) count++;
    const folder = tail(campaign, count);
    campaign.label = folder === campaign.title || campaigns.length === 1 ? campaign.title :
      `${folder} \u00b7 ${campaign.title}`;
  }
}

/* A word of the filter must start a word: "ram" is not found in "frame". */
function startsAWord(word) {
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp((/^[\p{L}\p{N}]/u.test(word) ? "(?<![\\p{L}\\p{N}])" : "") + escaped, "iu");
}

function searchText(finding, campaign) {
  return [finding.id, finding.alias, finding.site, finding.severity, finding.state, finding.symptom,
          finding.provisional ? "unexplained" : "", finding.summary, campaign.label,
          ...campaign.names].join("\n");
}

class Overview {
  constructor(report, element) {
    this.report = report;
    this.live = report.findings.filter(each => each.group !== "fixed");
    labelCampaigns(report.campaigns);
    this.thumbnails = new Map();
    this.watcher = new IntersectionObserver(entries => this.reveal(entries), {rootMargin: "400px"});
    this.rows = new Map(report.findings.map(finding => [finding, this.buildRow(finding)]));
    this.filter = h("input.filter", {type: "search", "aria-label": "Filter",
                                     placeholder: "Filter by cause, state, target or words",
                                     oninput: () => this.onFilter()});
    this.groups = Object.entries(GROUPS).map(([group, name]) => {
      const members = report.findings.filter(finding => finding.group === group), count = h("span");
      const rows = h("div.rows", {}, members.map(each => this.rows.get(each)));
      return {members, count, element: h("section.group", {}, h("h2", {}, name, count), rows)};
    });
    this.nothing = h("p.nothing");
    this.lost = h("div.notice.lost", {role: "alert", hidden: ""});
    const doubtful = report.campaigns.filter(each => each.caution);
    element.append(h("div", {},
      h("div.heading", {}, h("h1", {}, this.headline()), report.findings.length > 0 && this.filter),
      this.lost, damageNotice(report.damage),
      doubtful.map(({label, caution}) =>
        h("p.notice", {}, `${label}: finding no bug proves little, as `, prose(caution), ".")),
      h("div.columns", {},
        h("div", {}, this.groups.map(group => group.element), this.nothing),
        h("aside", {}, report.campaigns.map((campaign, index) =>
          campaignCard(campaign, report.findings.filter(each => each.campaign === index)))))));
    this.applyFilter();
  }

  isInDoubt() {
    return this.report.is_partial || this.report.campaigns.some(each => each.caution);
  }

  headline() {
    const fresh = this.live.filter(each => each.state === "new").length;
    const fixed = this.report.findings.length - this.live.length;
    const small = [this.live.length > 0 && `${fresh ? number(fresh) : "none"} new`,
                   fixed > 0 && `${number(fixed)} fixed`].filter(Boolean).join(", ");
    const none = this.isInDoubt() ? "Could not tell" : fixed > 0 ? "None left" : "No findings";
    return [this.live.length > 0 ? tally(this.live) : none, small && h("small", {}, small)];
  }

  /* Says that a link leads nowhere, and offers the findings with its id; null takes that back. */
  showLost(id) {
    this.lost.hidden = id === null;
    const others = this.report.findings.filter(each => each.id === id);
    this.lost.replaceChildren(h("div", {},
      "That link leads to ", h("code", {}, id), " in a campaign, and this report does not have it.",
      others.length > 0 && [" It has these, which may be other faults:", h("ul", {}, others.map(
        each => h("li", {}, h("a", {href: addressOf(each)},
                              `${id} in ${this.report.campaigns[each.campaign].label}`))))]));
  }

  buildRow(finding) {
    const campaigns = this.report.campaigns, thumbnail = h("span.thumbnail");
    const row = h("a.row", {href: addressOf(finding)}, thumbnail,
      h("span.words", {},
        h("span.name", {}, h("b", {}, finding.id),
          campaigns.length > 1 && h("span.faint", {}, ` in ${campaigns[finding.campaign].label}`)),
        h("span.summary", {}, prose(finding.summary))),
      h("span.standing", {}, tagsOf(finding),
        campaigns[finding.campaign].has_figures &&
          h("span.faint", {}, counted(finding.count, "run"))));
    this.thumbnails.set(row, () => fillThumbnail(thumbnail, finding));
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

  /* The address holds the filter, so that it outlasts a reload. */
  onFilter() {
    history.replaceState(null, "", overviewAddress(this.filter.value));
    this.showLost(null);
    this.applyFilter();
  }

  setFilter(text) {
    this.filter.value = text;
    this.applyFilter();
  }

  applyFilter() {
    const words = this.filter.value.split(/\s+/).map(startsAWord);
    for (const [finding, row] of this.rows) {
      const text = searchText(finding, this.report.campaigns[finding.campaign]);
      row.hidden = !words.every(word => word.test(text));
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
    const runs = this.report.campaigns.reduce((sum, each) => sum + each.runs, 0);
    return this.isInDoubt() ? "Nothing was found, and that proves nothing." :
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
