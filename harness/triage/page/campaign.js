/* What one campaign did: its figures, its progress over time and the switches that it reached. */
/* global h, svg, card, number, counted, duration, pictureSource, shellWord, commandBox */
/* global tally */
/* exported campaignCard, recheckBox */

const PLOT = {width: 320, height: 56};

/* Two plots share a time axis, rather than two scales sharing one plot. */
function plot(history, key, name) {
  const end = Math.max(1, history[history.length - 1].milliseconds);
  const top = Math.max(1, ...history.map(moment => moment[key]));
  const steps = history.map(moment => `H${(PLOT.width * moment.milliseconds / end).toFixed(1)}` +
                                      `V${(PLOT.height * (1 - moment[key] / top)).toFixed(1)}`);
  const line = `M0 ${PLOT.height}${steps.join("")}`;
  const reading = h("b");
  const read = (moment, when = "") => (reading.textContent = number(moment[key]) + when);
  const readLast = () => read(history[history.length - 1]);
  const readUnder = event => {
    const box = event.currentTarget.getBoundingClientRect();
    const time = end * (event.clientX - box.left) / box.width;
    const moment = history.filter(each => each.milliseconds <= time).pop() || history[0];
    read(moment, ` at ${duration(moment.milliseconds)}`);
  };
  readLast();
  return h(`figure.plot.${key}`, {}, h("figcaption", {}, name, reading),
    svg("svg", {viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, preserveAspectRatio: "none",
                role: "img", "aria-label": `${name} over time`,
                onpointermove: readUnder, onpointerleave: readLast},
        svg("path", {class: "area", d: `${line}V${PLOT.height}Z`}),
        svg("path", {class: "line", d: line})));
}

/* The saved history is that of each search by itself, and lags on a running campaign. The plots
   end at what the folder holds now. */
function progress(campaign, findings) {
  const last = campaign.history[campaign.history.length - 1];
  if (!last) return null;
  const history = [...campaign.history,
                   {...last, findings, coverage: campaign.coverage || last.coverage}];
  return [plot(history, "coverage", "Coverage"), plot(history, "findings", "Findings"),
          h("div.axis", {}, h("span", {}, "0"),
            h("span", {}, duration(history[history.length - 1].milliseconds)))];
}

function switchList(switches, findings) {
  const causes = new Set(findings.flatMap(each => each.causes));
  if (switches.length === 0) return null;
  const list = (heading, reached) => {
    const chosen = switches.filter(each => (each.reached || causes.has(each.name)) === reached);
    return chosen.length > 0 && [
      h("h3", {}, `${heading}: ${chosen.length} of ${switches.length}`),
      h(reached ? "ul.switches" : "ul.switches.unreached", {},
        chosen.map(each => h("li", {}, each.name)))];
  };
  return [list("Switches reached", true), list("Never reached", false)];
}

function survey({sentence, picture}) {
  return sentence && [
    h("h3", {}, "How far the search got"), h("p", {}, sentence),
    picture && h("img.sheet", {src: pictureSource(picture), alt: "Screens that it reached"})];
}

function effort({has_figures, finished, runs, frame_pairs, milliseconds}) {
  if (!has_figures) return "Its figures are lost.";
  const figures = `${counted(runs, "run")} and ${counted(frame_pairs, "frame pair")} ` +
    `in ${duration(milliseconds)}`;
  if (finished) return `${figures}.`;
  return "It is still running, or was cut short. " +
    (frame_pairs > 0 ? `At its last save: ${figures}.` : "It has saved no figures yet.");
}

function recheckBox({folder, known}) {
  return commandBox(["twinbeam", "recheck", folder, "--known", known].map(shellWord).join(" "));
}

function campaignCard(campaign, findings) {
  const live = findings.filter(each => each.group !== "fixed");
  return card(campaign.label,
    h("p.faint", {}, h("code", {}, campaign.folder)),
    h("p.effort", {}, h("b", {}, `${tally(live)}.`), " ", effort(campaign)),
    progress(campaign, live.length), switchList(campaign.switches, live), survey(campaign.survey),
    campaign.has_figures && !campaign.is_gate &&
      [h("h3", {}, "After a change, see what is fixed"), recheckBox(campaign)]);
}
