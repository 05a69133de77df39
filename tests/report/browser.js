/* Just enough of a client for Chromium's DevTools protocol, over its pipe: keys, clicks, scripts
   and screenshots, with a record of every error and request. */
"use strict";
const {spawn} = require("child_process");
const {once} = require("events");
const fs = require("fs");
const {pathToFileURL} = require("url");

const PATIENCE_MS = 120000;
const KEY_CODES = {Enter: 13, Escape: 27, End: 35, Home: 36, ArrowLeft: 37, ArrowRight: 39};

class Browser {
  constructor() {
    this.errors = [];
    this.requests = [];
    this.waiting = new Map();
    this.nextId = 1;
    this.child = spawn("chromium", [
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
      "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
      "--host-resolver-rules=MAP * ~NOTFOUND", `--user-data-dir=${fs.mkdtempSync("profile-")}`,
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
      "--disable-extensions", "--disable-component-extensions-with-background-pages",
      "about:blank", /* in place of the new-tab page */
    ], {stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"]});
    this.child.on("exit", status => {
      for (const {reject} of this.waiting.values()) reject(new Error(`Chromium ended: ${status}`));
    });
    let unread = "";
    this.child.stdio[4].setEncoding("utf8").on("data", chunk => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive({id, result, error, method, params}) {
    if (this.waiting.has(id)) {
      const {resolve, reject} = this.waiting.get(id);
      this.waiting.delete(id);
      if (error) reject(new Error(error.message));
      else resolve(result);
    } else if (method === "Network.requestWillBeSent") {
      this.requests.push(params.request.url);
    } else if (["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
                "Page.javascriptDialogOpening"].includes(method)) {
      this.errors.push(`${method} ${JSON.stringify(params)}`);
    }
  }

  send(method, params = {}) {
    const id = this.nextId++;
    this.child.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
    return new Promise((resolve, reject) => this.waiting.set(id, {resolve, reject}));
  }

  async open(path, hash = "") {
    if (!this.session) {
      const {targetId} = await this.send("Target.createTarget", {url: "about:blank"});
      const attached = await this.send("Target.attachToTarget", {targetId, flatten: true});
      this.session = attached.sessionId;
      for (const domain of ["Runtime", "Log", "Network", "Page"])
        await this.send(`${domain}.enable`);
      await this.emulate({width: 1280, height: 900});
    }
    const url = pathToFileURL(path).href + hash;
    /* By way of another page, or a new hash alone would not read the file again. */
    await this.send("Page.navigate", {url: "about:blank"});
    await this.until("location.href === 'about:blank'");
    await this.send("Page.navigate", {url});
    await this.until(`location.href === ${JSON.stringify(url)} && ` +
                     `document.readyState === "complete"`);
    return url;
  }

  async reload() {
    await this.value("window.isOld = true");
    await this.send("Page.reload");
    await this.until(() =>
      this.value("!window.isOld && document.readyState === 'complete'").catch(() => false));
  }

  async emulate({width, height, density = 1, scheme = "light"}) {
    await this.send("Emulation.setDeviceMetricsOverride",
                    {width, height, deviceScaleFactor: density, mobile: false});
    await this.send("Emulation.setEmulatedMedia",
                    {features: [{name: "prefers-color-scheme", value: scheme}]});
    await this.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
  }

  async value(expression) {
    const {result, exceptionDetails} =
      await this.send("Runtime.evaluate", {expression, returnByValue: true, awaitPromise: true});
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  /* Waits until an expression in the page, or a function here, gives something true. */
  async until(condition) {
    const test = typeof condition === "string" ? () => this.value(condition) : condition;
    for (const start = Date.now(); !await test();) {
      if (this.errors.length > 0 || Date.now() - start > PATIENCE_MS)
        throw new Error(`never came true: ${condition}\n${this.errors.join("\n")}`);
      await new Promise(resolve => setTimeout(resolve, 20));
    }
  }

  async press(...keys) {
    for (const key of keys) {
      const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      await this.send("Input.dispatchKeyEvent", {type: "keyDown", text, ...event});
      await this.send("Input.dispatchKeyEvent", {type: "keyUp", ...event});
    }
  }

  /* `across` is how far from the element's left edge to its right. */
  async click(selector, across = 0.5) {
    const point = await this.value(`{
      const element = document.querySelector(${JSON.stringify(selector)});
      element.scrollIntoView({block: "center"});
      const box = element.getBoundingClientRect();
      ({x: box.x + box.width * ${across}, y: box.y + box.height / 2});
    }`);
    for (const type of ["mousePressed", "mouseReleased"])
      await this.send("Input.dispatchMouseEvent", {type, button: "left", clickCount: 1, ...point});
  }

  async screenshot(path) {
    fs.writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
  }

  async close() {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.session = undefined;
    this.send("Browser.close").catch(() => {});
    await once(this.child, "exit");
  }
}

module.exports = {Browser};
