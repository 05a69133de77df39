/* One finding's page: its screens, its story, its input and what to type next. */
/* global h, card, commandBox, counted, pictureSource, shellWord, tagsOf, valueView */
/* global prose, damageNotice, recheckBox */
/* exported findingView */

const MARKS = {accepted: "Accepted", fixed: "Fixed", duplicate: "Duplicate"};
const LEAD_SENTENCES = 2;

/* By finding: what has been typed into its form. */
const drafts = new Map();

function paragraphs(sentences) {
  return sentences.map(sentence => h("p", {}, prose(sentence)));
}

function whereOf(frame) {
  const place = frame.file ? `${frame.file}:${frame.line}` : frame.place;
  return frame.function ? `${frame.function} at ${place}` : place;
}

function stackView({role, frame, frames, lead}) {
  const ways = {jump: "jumped", interrupt: "interrupted"};
  return [
    h("h3", {}, `The ${role}, on frame ${frame}`),
    h("ol.stack", {}, frames.map((each, index) => h(index === lead ? "li.own" : "li", {},
      h("span", {}, whereOf(each), ways[each.left_by] && h("i", {}, ` (${ways[each.left_by]})`),
        each.skips_callers && h("i", {}, " (some callers are left out)")),
      each.text && h("code", {}, each.text))))];
}

function leadView({what, stacks: [first] = []}) {
  return h("p.lead", {}, prose(what.slice(0, LEAD_SENTENCES).join(" ")),
    first && [` The ${first.role} is in `, h("b", {}, whereOf(first.frames[first.lead])), "."]);
}

function storyCard({what, trail, evidence, advice, stacks = []}) {
  const part = (heading, sentences, body) => sentences.length > 0 && [h("h3", {}, heading), body];
  const rest = what.slice(LEAD_SENTENCES);
  if ([rest, stacks, trail, evidence, advice].flat().length === 0) return null;
  return card("What happens", paragraphs(rest), stacks.map(stackView),
    stacks[0] && stacks[0].advice && h("p.faint", {}, prose(stacks[0].advice)),
    part("From cause to symptom", trail,
         h("ol.trail", {}, trail.map(step => h("li", {}, prose(step))))),
    part("Evidence", evidence, paragraphs(evidence)),
    part("What to change", advice, paragraphs(advice)));
}

function figuresCard(figures = []) {
  return figures.length > 0 && card("Figures", figures.map(({picture, caption}) =>
    h("figure.figure", {},
      h("img", {src: pictureSource(picture), alt: ""}), h("figcaption", {}, prose(caption)))));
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
  const isAbsent = ["vanished", "unreached"].includes(finding.state);
  if (!drafts.has(finding))
    drafts.set(finding, {mark: isAbsent ? "fixed" : "accepted", reason: "", of: "", gone: false});
  const draft = drafts.get(finding);
  const field = (key, name) => h("input", {
    name: key, value: draft[key], placeholder: name, "aria-label": name,
    oninput: event => update({[key]: event.target.value})});
  const reason = field("reason", "Reason"), original = field("of", "Of which finding");
  const gone = h("label", {}, h("input", {type: "checkbox", checked: draft.gone,
                                          onchange: event => update({gone: event.target.checked})}),
                 " That code is gone, so no play can get there");
  const buttons = Object.entries(MARKS).map(([mark, name]) =>
    h("button", {type: "button", "data-mark": mark, onclick: () => update({mark})}, name));
  const result = h("div.mark-command");
  function update(change) {
    const {mark} = Object.assign(draft, change), of = draft.of.trim(), why = draft.reason.trim();
    for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.mark === mark);
    original.hidden = mark !== "duplicate";
    gone.hidden = mark !== "fixed" || finding.state !== "unreached";
    const words = ["twinbeam", "mark", (isAbsent && finding.marked_case) || finding.case, mark,
                   ...(original.hidden ? [] : ["--of", of]),
                   ...(draft.gone && !gone.hidden ? ["--gone"] : []),
                   "--known", campaign.known, "--reason", why];
    const lacking = !original.hidden && !of ? "the id of the other finding" : !why && "a reason";
    result.replaceChildren(lacking ? h("p.faint", {}, `Type ${lacking} to get the command.`) :
      commandBox(words.map(shellWord).join(" ")));
  }
  update({});
  return card("Mark it",
    h("p.faint", {}, "The command keeps the case for the gate, in ", h("code", {}, campaign.known)),
    h("div.marking", {},
      h("div.segments", {role: "group", "aria-label": "Mark"}, buttons), original, gone, reason),
    result);
}

function hintNotice({hint, state}, campaign) {
  const toForm = () => document.querySelector(".marking [name=reason]").focus();
  return hint && h("div.notice", {}, state === "doubtful" ?
    [h("p", {}, hint, ":"), recheckBox(campaign)] :
    [hint, ", ", h("button.link", {type: "button", onclick: toForm}, "mark it"), "."]);
}

function notices(finding, detail, campaign) {
  const mark = finding.mark, original = mark && mark.of ? ` of ${mark.of}` : "";
  const notice = text => text && h("p.notice", {}, text);
  return [notice(mark && `Marked ${mark.state}${original}: ${mark.reason}`),
          hintNotice(finding, campaign), damageNotice(detail.damage), notice(detail.notice)];
}

function facts(finding, campaign) {
  const place = `frame ${finding.frame}` + (finding.line >= 0 ? `, line ${finding.line}` : "");
  return [campaign.label, `${finding.symptom} on ${place}`,
          ...(campaign.has_figures ? [`seen in ${counted(finding.count, "run")}`] : [])];
}

function findingView(finding, detail, viewer, campaign) {
  return h("article", {},
    h("div.heading", {}, h("h1.cause", {tabindex: -1}, finding.id), tagsOf(finding)),
    h("p.facts", {}, facts(finding, campaign).join(" \u00b7 ")),
    notices(finding, detail, campaign),
    detail.story && leadView(detail.story),
    viewer && viewer.element,
    h("div.columns", {},
      h("div", {}, detail.story && storyCard(detail.story), figuresCard(detail.figures),
        inputCard(detail.case)),
      h("aside", {}, commandsCard(finding, campaign), markCard(finding, campaign))));
}
