/* Reports on campaigns that change: added, damaged, merged, running, fixed. Run it in a project
   that has the campaigns which browser_campaigns_test.sh makes. */
"use strict";
const assert = require("assert").strict;
const {spawnSync} = require("child_process");
const fs = require("fs");
const path = require("path");
const {browser, visible, count, text, texts, frame, pixelsOf, countColour, markedPixels,
       untilFindingShows, untilOverviewShows, openByKeyboard, checkLayouts} = require("./page.js");

const ELSEWHERE = path.resolve("../elsewhere");
const [A, B, GHOST, GAME] = ["a", "b", "ghost", "game"].map(name => `twinbeam-out/${name}`);

function shell(status, command, cwd = ".") {
  const result = spawnSync("bash", ["-c", `twinbeam() { "$TWINBEAM" "$@"; }; ${command}`],
                           {cwd, encoding: "utf8"});
  assert.equal(result.status, status, `${command}: ${result.stdout}${result.stderr}`);
  return result;
}

const triage = (status, words) => shell(status, `twinbeam triage ${words} -o page.html`);
const open = hash => browser.open("page.html", hash);
const rowIds = () => texts(".row b");
const linkTo = id => browser.value(
  `${visible(".row")}.find(row => row.querySelector("b").textContent === "${id}").hash`);
const numberIn = words => Number(/[\d,]+/.exec(words)[0].replace(/,/g, ""));

function copy(campaign, name) {
  fs.cpSync(campaign, name, {recursive: true});
  return name;
}

function editJson(file, edit) {
  const document = JSON.parse(fs.readFileSync(file));
  edit(document);
  fs.writeFileSync(file, JSON.stringify(document));
}

async function linksLast() {
  triage(1, B);
  await open();
  const id = (await rowIds()).find(each => fs.existsSync(`${A}/findings/${each}`));
  const link = await linkTo(id);
  triage(1, `${A} ${GAME} ${B}`);
  await open(link);
  await untilFindingShows(id);
  assert.match(await text(".command code"), /twinbeam-out\/b\/findings/);

  triage(1, `${A} ${GAME}`);
  for (const lost of [link, `#0/${id}`, "#finding=%"]) {
    await open(lost);
    assert.match(await text(".lost"), /this report does not have it/);
    assert.equal(await count(".lost a") > 0, lost.includes(id));
  }
  await open(link);
  await checkLayouts("lost");

  const joined = await browser.value(`${visible(".row")}.find(row => row.hash.includes("+")).hash`);
  for (const spelling of [joined, joined.replace("+", "%2B").replace(":", "%3A")]) {
    await open(spelling);
    assert.match(await text("#finding h1"), /\+ram:/);
  }
}

async function damageIsNamed() {
  const all = JSON.parse(triage(1, `${A} ${GHOST} --json`).stdout).findings.length;
  for (const name of ["story.json", "case.json", "screens.png", "film.png", "reference.png",
                      "../../campaign.json"]) {
    const file = path.join(copy(GHOST, "damaged"), "findings/buffer-fold", name);
    fs.truncateSync(file, fs.statSync(file).size >> 1);
    assert.ok(triage(1, `damaged ${A}`).stderr.includes(file), file);
    await open();
    assert.ok((await text(".damage")).includes(file));
    assert.equal(await count(".row"), name === "case.json" ? all - 1 : all);
    if (name === "case.json") {
      await checkLayouts("damage");
      triage(2, "damaged");
      await open();
      assert.equal(await text("h1"), "Could not tell");
      continue;
    }
    await openByKeyboard("buffer-fold");
    assert.equal(await count("#finding .damage"), name.includes("campaign") ? 0 : 1);
    assert.equal(await count(".stage canvas"), name === "story.json" ? 0 : 2);
    assert.equal(await count(".track"), ["story.json", "film.png"].includes(name) ? 0 : 1);
    assert.ok(await browser.value(`[...document.querySelectorAll("script[id^=picture]")].every(
      each => atob(each.textContent).slice(-8, -4) === "IEND")`));
  }
}

async function checkFigures(findings, coverage) {
  await open();
  assert.equal(await count(".row"), findings);
  assert.ok((await text("h1")).startsWith((await text(".effort b")).slice(0, -1)));
  assert.equal(numberIn(await text(".plot.findings b")), findings);
  assert.equal(numberIn(await text(".plot.coverage b")), coverage);
  const unreached = await texts(".switches.unreached li");
  assert.deepEqual((await rowIds()).filter(id => unreached.includes(id)), []);
}

async function figuresAgree() {
  const merged = JSON.parse(shell(1, `twinbeam merge ${A} ${B} -o merged --json`).stdout);
  for (const shard of [A, B]) {
    const last = JSON.parse(fs.readFileSync(`${shard}/campaign.json`)).searches[0].history.pop();
    assert.ok(last.coverage < merged.coverage && last.findings < merged.findings.length);
  }
  triage(1, "merged");
  await checkFigures(merged.findings.length, merged.coverage);

  /* As a campaign is between its first findings and its second save. */
  editJson(`${copy("merged", "running")}/campaign.json`, state => {
    state.finished = false;
    state.searches = [{fuzzer: "random", history: [{milliseconds: 1}]}];
  });
  assert.match(triage(1, "running").stdout, /at least 1 run /);
  await checkFigures(merged.findings.length, merged.coverage);
  assert.match(await text(".effort"), /still running.*no figures yet/);
}

async function silenceIsNoAgreement() {
  fs.mkdirSync("idle");
  fs.copyFileSync(`${A}/campaign.json`, "idle/campaign.json");
  triage(0, "idle");
  await open();
  assert.match(await text(".nothing"), /agreed in \d+ runs/);
  editJson("idle/campaign.json", state => (state.searches = []));
  assert.match(triage(2, "idle").stdout, /no run/);
  await open();
  assert.equal(await text("h1"), "Could not tell");
  assert.doesNotMatch(await text("#overview"), /agreed/);
  assert.match(await text(".notice"), /no run/);
  await checkLayouts("no-run");
}

async function typeReason(reason) {
  await browser.click(".marking [name=reason]");
  await browser.press(...reason, "Escape");
}

async function commandsWorkAnywhere() {
  const page = path.resolve("page.html");
  shell(1, `twinbeam triage '${path.resolve(GHOST)}' -o '${page}'`, ELSEWHERE);
  await open();
  shell(1, await text("aside .command code"), ELSEWHERE);
  await openByKeyboard("buffer-fold");
  shell(1, await text("#finding .command code"), ELSEWHERE);
  assert.equal(await count(".mark-command code"), 0);
  await typeReason("old news");
  await browser.click("[data-mark=duplicate]");
  assert.equal(await count(".mark-command code"), 0);
  await browser.click("[data-mark=accepted]");
  shell(0, await text(".mark-command code"), ELSEWHERE);
  shell(0, "twinbeam gate scroll-ghost --runs 200 --jobs 1");

  const gate = "twinbeam gate scroll-ghost --runs 200 --jobs 1 --known marks";
  const [printed] = /twinbeam mark .*/.exec(shell(1, gate).stdout);
  shell(2, printed, ELSEWHERE);
  shell(0, printed.replace("WHY", "as printed"), ELSEWHERE);
  shell(0, gate);
  shell(0, `twinbeam triage '${path.resolve("twinbeam-out/scroll-ghost.gate")}'`, ELSEWHERE);
  assert.deepEqual(fs.readdirSync(ELSEWHERE), []);
  fs.rmSync("twinbeam-known", {recursive: true});
}

async function ghostCanBeSeen() {
  triage(1, GHOST);
  await open();
  await openByKeyboard("buffer-fold");
  assert.deepEqual((await texts(".stage figcaption")).map(each => /^Wrong STe/.test(each)),
                   [false, true]);
  assert.equal(await markedPixels(0), 0);
  assert.ok(await markedPixels(1) > 0);
  const [, , width, height] = await browser.value("viewer.shots[viewer.index].bounds");
  assert.ok(width >= 8 && height >= 8, `${width}x${height}`);
  assert.ok(await browser.value("viewer.index < viewer.shots.length - 5"));
  assert.match(await text(".lead"), /The STe is wrong/);
  await checkLayouts("ghost", async () => assert.ok(await browser.value(
    `${visible(".lead")}[0].getBoundingClientRect().bottom < innerHeight`)));
  assert.doesNotMatch(await text("#finding"), /`/);
  assert.ok((await texts("#finding p code")).includes("twinbeam margins"));
}

async function stacksShow() {
  triage(1, "zoom");
  await open();
  await openByKeyboard("sprite-zoom");
  assert.match(await text(".lead b"), /at game\.c:\d+$/);
  assert.equal(await count(".stack .own"), await count(".stack"));
  assert.ok((await texts(".stack li")).some(each => /^start_level at .*ZOOMED_LEVEL/.test(each)));
  await browser.value(`${visible(".stack")}[0].scrollIntoView({block: "center"})`);
  await checkLayouts("stack");
}

async function legendIsDrawn() {
  editJson(`${copy(GHOST, "edges")}/findings/buffer-fold/story.json`, ({story}) =>
    story.marks.push(...[[-90, 50, 32, 32], [0, 0, 320, 200], [400, 300, 8, 8]].map(
      ([x, y, width, height], index) =>
        ({style: "area", label: "edge", frame: 2 + index, x, y, width, height}))));
  triage(1, "edges");
  await open();
  await openByKeyboard("buffer-fold");
  await browser.click(".track input", 0);
  for (let expected = 1; expected <= 8; expected++) {
    assert.equal(await frame(), expected);
    const colours = await browser.value(
      `${visible(".legend i")}.map(each => each.style.background.match(/\\d+/g).map(Number))`);
    assert.ok(colours.length > 0 || expected > 4);
    for (const colour of colours) assert.ok(await countColour(1, colour) > 0, `frame ${expected}`);
    await browser.press("ArrowRight");
  }
}

async function thumbnailsTell() {
  triage(1, "twinbeam-out");
  await open();
  await browser.emulate({width: 1280, height: 4000});
  await browser.until(`${visible(".thumbnail")}.every(each => each.firstChild)`);
  const kinds = await browser.value(`${visible(".thumbnail")}.map(each => each.textContent ||
    String(${pixelsOf("each.firstChild")}) !== String(${pixelsOf("each.lastChild")}))`);
  assert.deepEqual(new Set(kinds), new Set([true, "No difference to see"]));
  await checkLayouts("all");
}

async function filtered(words) {
  await browser.press("Escape", "/", ...words);
  return rowIds();
}

async function filterFindsWords() {
  assert.equal(new Set(await texts(".row .name")).size, await count(".row"));
  assert.deepEqual(await filtered("scroll-ghost"), ["buffer-fold"]);
  assert.ok((await filtered("alf")).length > 0);
  assert.deepEqual(await filtered("rame"), []);
  assert.deepEqual(await filtered("(["), []);
  const kept = await filtered("ram");
  assert.ok(kept.length > 0);
  for (const row of await texts(".row")) assert.match(row, /\bram/i);
  await browser.reload();
  assert.deepEqual(await rowIds(), kept);
  await browser.press("j", "Enter");
  await untilFindingShows(kept[0]);
  await browser.reload();
  assert.equal(await text("#trail span"), `1 of ${kept.length}`);
}

async function historyKeepsItsPlace() {
  await open();
  const ids = await rowIds();
  await browser.press("j", "Enter");
  await untilFindingShows(ids[0]);
  await typeReason("half a thought");
  await browser.press("j");
  await untilFindingShows(ids[1]);
  assert.equal(await count(".mark-command code"), 0);
  await browser.press("k");
  await untilFindingShows(ids[0]);
  assert.match(await text(".mark-command code"), /'half a thought'$/);
  await browser.value("history.go(-3)");
  await untilOverviewShows();
  assert.ok(!(await filtered("buffer-fold")).includes(ids[0]));
  await browser.value("history.forward()");
  await untilFindingShows(ids[0]);
  assert.equal(await text("#trail span"), `1 of ${ids.length}`);
}

async function statesShow() {
  const [fixed, unreached, returned] = fs.readdirSync(`${copy(A, "states")}/findings`);
  triage(1, "states");
  await open();
  const link = await linkTo(fixed);
  for (const [part, id] of Object.entries({fixed, unreached})) {
    fs.mkdirSync(`states/${part}`);
    fs.renameSync(`states/findings/${id}`, `states/${part}/${id}`);
  }
  editJson("states/campaign.json", state => (state.returned = [returned]));
  triage(1, "states");
  await open();
  assert.equal(await text(".group:last-of-type h2"), "Fixed1");
  for (const state of ["fixed", "unreached", "returned"])
    assert.equal(await count(`.tag.${state}`), 1);
  await checkLayouts("states");
  await open(link);
  await untilFindingShows(fixed);

  await open();
  await openByKeyboard(unreached, "unreached");
  assert.doesNotMatch(await text("#finding"), /WHY/);
  await checkLayouts("unreached");
  await browser.click("#finding .notice button");
  await browser.press(..."cut");
  await browser.click(".marking [type=checkbox]");
  shell(0, await text(".mark-command code"), ELSEWHERE);
  const after = JSON.parse(triage(1, "states --json").stdout);
  assert.deepEqual(after.fixed.map(each => each.id).sort(), [fixed, unreached]);
}

async function vanishedCanBeSettled() {
  shell(0, `twinbeam mark ${A}/findings/text-mode accepted --reason old --known lapsed`);
  editJson("lapsed/text-mode/case.json", stored => (stored.input = {}));
  fs.rmSync("lapsed/text-mode/original.json", {force: true});
  shell(1, "twinbeam gate sms --runs 1 --jobs 1 --known lapsed --out lapsed.gate");
  triage(1, "lapsed.gate");
  await open();
  await openByKeyboard("text-mode", "vanished");
  await checkLayouts("vanished");
  await typeReason("cured");
  shell(0, await text(".mark-command code"), ELSEWHERE);
  assert.equal(JSON.parse(fs.readFileSync("lapsed/text-mode/mark.json")).state, "fixed");
}

async function main() {
  for (const check of [linksLast, damageIsNamed, figuresAgree, silenceIsNoAgreement, ghostCanBeSeen,
                       legendIsDrawn, thumbnailsTell, filterFindsWords, historyKeepsItsPlace,
                       commandsWorkAnywhere, statesShow, stacksShow, vanishedCanBeSettled])
    await check();
  assert.deepEqual(browser.errors, []);
}

main().catch(error => {
  console.error(error);
  process.exitCode = 1;
}).finally(() => browser.close());
