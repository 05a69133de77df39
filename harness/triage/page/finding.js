/* One finding's page: its screens, its story, its input and what to type next. */
/* global h, card, commandBox, counted, pictureSource, shellWord, tagsOf, valueView */
/* exported findingView */

const MARKS = {accepted: "Accepted", fixed: "Fixed", duplicate: "Duplicate"};

function paragraphs(sentences) {
  return sentences.map(sentence => h("p", {}, sentence));
}

function storyCard({what, trail, evidence, advice}) {
  const part = (heading, sentences, body) => sentences.length > 0 && [h("h3", {}, heading), body];
  return card("What happens", paragraphs(what),
    part("From cause to symptom", trail, h("ol.trail", {}, trail.map(step => h("li", {}, step)))),
    part("Evidence", evidence, paragraphs(evidence)),
    part("What to change", advice, paragraphs(advice)));
}

function figuresCard(figures = []) {
  return figures.length > 0 && card("Figures", figures.map(({picture, caption}) =>
    h("figure.figure", {},
      h("img", {src: pictureSource(picture), alt: ""}), h("figcaption", {}, caption))));
}

function inputCard(text) {
  if (!text) return null;
  const href = "data:application/json," + encodeURIComponent(text);
  return card("Input", valueView(JSON.parse(text).input),
              h("p", {}, h("a", {href, download: "case.json"}, "Save the case file")));
}

function commandsCard(finding, campaign) {
  const command = (purpose, name, options = "") =>
    [h("h3", {}, purpose), commandBox(`twinbeam ${name} ${shellWord(finding.case)}${options}`)];
  return card("Commands",
    command("Replay it", "replay"),
    command("Make an animation", "replay", " --animation finding.gif"),
    campaign.can_confirm && command("Ask other emulators", "confirm"),
    Object.entries(campaign.exports).map(([ending, description]) =>
      command(`Export it as ${description}`, "export", ` -o finding${ending}`)));
}

/* A file cannot change the known folder, so the form writes the command that does. */
function markCard(finding, campaign) {
  const reason = h("input", {placeholder: "Reason", "aria-label": "Reason"});
  const original = h("input", {placeholder: "Of which finding", "aria-label": "Duplicate of"});
  const buttons = Object.entries(MARKS).map(([mark, name]) =>
    h("button", {type: "button", "data-mark": mark, onclick: () => update(mark)}, name));
  const box = commandBox("");
  let chosen;
  function update(mark) {
    chosen = mark;
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.mark === mark);
    original.hidden = mark !== "duplicate";
    const words = ["twinbeam", "mark", finding.case, mark,
                   ...(original.hidden ? [] : ["--of", original.value || "ID"]),
                   "--known", campaign.known, "--reason", reason.value || "WHY"];
    box.firstChild.textContent = words.map(shellWord).join(" ");
  }
  update("accepted");
  return card("Mark it",
    h("p.faint", {}, "The command keeps the case for the gate, in ", h("code", {}, campaign.known)),
    h("div.marking", {oninput: () => update(chosen)},
      h("div.segments", {role: "group", "aria-label": "Mark"}, buttons), original, reason),
    box);
}

function notices(finding, detail) {
  const mark = finding.mark, original = mark && mark.of ? ` of ${mark.of}` : "";
  return [
    mark && `Marked ${mark.state}${original}: ${mark.reason}`,
    finding.advice,
    detail.notice,
  ].map(notice => notice && h("p.notice", {}, notice));
}

function facts(finding, campaign) {
  const place = `frame ${finding.frame}` + (finding.line >= 0 ? `, line ${finding.line}` : "");
  return [campaign.title, `${finding.symptom} on ${place}`,
          `seen in ${counted(finding.count, "run")}`];
}

function findingView(finding, detail, viewer, campaign) {
  return h("article", {},
    h("div.heading", {}, h("h1.cause", {tabindex: -1}, finding.id), tagsOf(finding)),
    h("p.facts", {}, facts(finding, campaign).join(" \u00b7 ")),
    notices(finding, detail), viewer && viewer.element,
    h("div.columns", {},
      h("div", {}, detail.story && storyCard(detail.story), figuresCard(detail.figures),
        inputCard(detail.case)),
      h("aside", {}, commandsCard(finding, campaign), markCard(finding, campaign))));
}
