/* Both screens of a finding, with views, zoom and a frame slider. */
/* global h, counted, MARK_COLOURS, loadSheet, marksOn, focusOf, paintScreen, paintMarks */
/* global colourAt, clamp, isOffScreen */
/* exported Viewer */

const VIEWS = {sides: "Side by side", blink: "Blink", difference: "Difference"};
const MAX_ZOOM = 16, PAN_PIXELS = 8, BLINK_MS = 450, PLAY_MS = 140;
const TWO_PANE_WIDTH = 560, PANE_GAP = 16, MAX_HEIGHT_SHARE = 0.62;

/* These carry over from one finding to the next. */
const viewing = {view: "sides", outlines: true};

/* Whole device pixels keep every pixel the same size; they win unless they waste much room. */
function fittingScale(room) {
  return Math.floor(room) / room > 0.65 ? Math.floor(room) : room;
}

class Viewer {
  constructor(detail, findingFrame) {
    this.detail = detail;
    this.sheet = detail.film || detail.still;
    this.shots = this.sheet.shots;
    const keyFrame = detail.still ? detail.still.shots[0].frame : findingFrame;
    this.wrong = detail.story.wrong || [false, false];
    this.key = Math.max(0, this.shots.findIndex(shot => shot.frame === keyFrame));
    this.index = this.key;
    this.width = Math.max(...this.shots.map(shot => shot.mask[2]));
    this.height = Math.max(...this.shots.map(shot => shot.mask[3]));
    this.zoom = 1;
    this.centre = focusOf(detail.story, this.shots[this.key]);
    this.blinkSide = 0;
    this.element = h("section.card.viewer", {}, this.buildToolbar(), this.buildStage(),
                     this.buildSlider(), this.buildLegend());
    this.blinker = setInterval(() => this.blink(), BLINK_MS);
    loadSheet(this.sheet).then(image => this.set({image}), () =>
      this.stage.replaceChildren("This finding's pictures are damaged."));
  }

  close() {
    clearInterval(this.blinker);
    clearInterval(this.player);
  }

  buildToolbar() {
    const button = (text, label, onclick) =>
      h("button", {type: "button", "aria-label": label, onclick}, text);
    this.viewButtons = Object.entries(VIEWS).map(([view, name]) =>
      h("button", {type: "button", "data-view": view, onclick: () => this.choose({view})}, name));
    this.zoomText = h("output.zoom");
    this.outlineButton = button("Outlines", undefined, () => this.toggleOutlines());
    return h("div.toolbar", {},
      h("div.segments", {role: "group", "aria-label": "View"}, this.viewButtons),
      h("div.segments", {role: "group", "aria-label": "Zoom"},
        button("\u2212", "Zoom out", () => this.zoomBy(0.5)), this.zoomText,
        button("+", "Zoom in", () => this.zoomBy(2))),
      this.outlineButton);
  }

  buildStage() {
    this.panes = [0, 1].map(() => {
      const caption = h("figcaption");
      const canvas = h("canvas", {
        role: "img",
        onpointerdown: event => canvas.setPointerCapture(event.pointerId),
        onpointermove: event => this.point(event),
        onpointerleave: () => this.probe.replaceChildren(),
        ondblclick: event => {
          this.centre = this.pixelUnder(event);
          this.zoomBy(2);
        },
      });
      return {caption, canvas, element: h("figure", {}, caption, canvas)};
    });
    this.stage = h("div.stage", {}, this.panes.map(pane => pane.element));
    return this.stage;
  }

  isMarked(shot) {
    return this.detail.story.marks.some(mark => mark.frame === shot.frame);
  }

  buildLegend() {
    this.legend = h("ul.legend");
    this.probe = h("span.probe");
    /* A cause often lies some frames before what it does, and its outlines with it. */
    const index = this.shots.findIndex(shot => this.isMarked(shot));
    const toCause = index >= 0 && index !== this.key &&
      h("button.link", {onclick: () => this.set({index})},
        `Go to the outlines on frame ${this.shots[index].frame}`);
    return h("div.under", {}, toCause, this.legend, this.probe);
  }

  /* A bar over each position of the slider shows how much of that frame differs. */
  buildSlider() {
    const most = Math.max(1, ...this.shots.map(shot => shot.differing));
    const bars = this.shots.map((shot, index) => h("span", {
      class: [shot.differing > 0 ? "differs" : "", this.isMarked(shot) ? "marked" : "",
              index === this.key ? "key" : ""].join(" "),
      style: `height: ${3 + 15 * Math.sqrt(shot.differing / most)}px`,
    }));
    this.slider = h("input", {type: "range", min: 0, max: this.shots.length - 1,
                              "aria-label": "Frame",
                              oninput: () => this.set({index: Number(this.slider.value)})});
    this.playButton = h("button.play", {type: "button", onclick: () => this.togglePlay()});
    this.frameText = h("output.frame");
    return h("div.film", {},
      this.shots.length > 1 &&
        [this.playButton, h("div.track", {}, h("div.bars", {}, bars), this.slider)],
      this.frameText);
  }

  set(state) {
    Object.assign(this, state);
    this.paint();
  }

  choose(choices) {
    Object.assign(viewing, choices);
    this.paint();
  }

  toggleOutlines() {
    this.choose({outlines: !viewing.outlines});
  }

  step(by) {
    this.set({index: clamp(this.index + by, 0, this.shots.length - 1)});
  }

  zoomBy(factor) {
    this.set({zoom: clamp(this.zoom * factor, 1, MAX_ZOOM)});
  }

  pan(right, down) {
    if (this.zoom === 1) return;
    const corner = this.corner();
    this.set({centre: {x: corner.x + this.width / this.zoom / 2 + right,
                       y: corner.y + this.height / this.zoom / 2 + down}});
  }

  togglePlay() {
    clearInterval(this.player);
    const advance = () => this.set({index: (this.index + 1) % this.shots.length});
    this.set({player: this.player ? null : setInterval(advance, PLAY_MS)});
  }

  blink() {
    if (viewing.view === "blink") this.set({blinkSide: 1 - this.blinkSide});
  }

  /* What a key does here, if anything. */
  actionFor(event) {
    const pan = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
    if (event.shiftKey && pan[event.key])
      return () => this.pan(...pan[event.key].map(sign => sign * PAN_PIXELS));
    return {
      "ArrowLeft": () => this.step(-1),
      "ArrowRight": () => this.step(1),
      "f": () => this.set({index: this.key}),
      " ": () => this.togglePlay(),
      "s": () => this.choose({view: "sides"}),
      "b": () => this.choose({view: "blink"}),
      "d": () => this.choose({view: "difference"}),
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(0.5),
      "o": () => this.toggleOutlines(),
    }[event.key];
  }

  /* The screen pixel at the panes' top left. */
  corner() {
    const start = (centre, whole) =>
      clamp(centre - whole / this.zoom / 2, 0, whole - whole / this.zoom);
    return {x: start(this.centre.x, this.width), y: start(this.centre.y, this.height)};
  }

  pixelUnder(event) {
    const perPoint = this.width / this.zoom / event.target.clientWidth, corner = this.corner();
    return {x: Math.floor(corner.x + event.offsetX * perPoint),
            y: Math.floor(corner.y + event.offsetY * perPoint)};
  }

  point(event) {
    const perPoint = this.width / this.zoom / event.target.clientWidth;
    if (event.buttons) this.pan(-event.movementX * perPoint, -event.movementY * perPoint);
    if (!this.image) return;
    const {x, y} = this.pixelUnder(event), shot = this.shots[this.index];
    const colours = [shot.a, shot.b].map(area => colourAt(this.image, area, x, y));
    this.probe.replaceChildren(`x ${x}, y ${y}`, ...colours.map(colour =>
      h("span", {}, colour && h("i.swatch", {style: `background: ${colour}`}), colour || "none")));
  }

  layers() {
    const [a, b] = this.detail.sides, sides = [["a", a], ["b", b]];
    if (viewing.view === "sides") return sides;
    if (viewing.view === "blink") return [sides[this.blinkSide]];
    return [["difference", "Pixels that differ"]];
  }

  paintPanes(shot, marks) {
    const layers = this.layers(), room = this.stage.clientWidth;
    const across = layers.length === 2 && room >= TWO_PANE_WIDTH ? (room - PANE_GAP) / 2 : room;
    const fit = fittingScale(devicePixelRatio *
      Math.min(across / this.width, Math.max(1, innerHeight * MAX_HEIGHT_SHARE / this.height)));
    const camera = {scale: fit * this.zoom, ...this.corner()};
    this.panes.forEach(({element, caption, canvas}, index) => {
      element.hidden = index >= layers.length;
      if (element.hidden) return;
      const [layer, name] = layers[index];
      const side = "ab".indexOf(layer), isWrong = Boolean(this.wrong[side]);
      const isRight = side >= 0 && !isWrong && this.wrong[1 - side];
      caption.replaceChildren(...(isWrong ? [h("b.wrong", {}, "Wrong"), " "] : []), name);
      canvas.setAttribute("aria-label", `${name}, frame ${shot.frame}`);
      canvas.width = Math.floor(this.width * fit);
      canvas.height = Math.floor(this.height * fit);
      element.style.width = `${canvas.width / devicePixelRatio}px`;
      canvas.classList.toggle("zoomed", this.zoom > 1);
      paintScreen(canvas, this.image, shot, layer, camera);
      if (viewing.outlines) paintMarks(canvas, shot, marks, camera, !isRight);
    });
  }

  paintControls(shot, marks) {
    for (const button of this.viewButtons)
      button.setAttribute("aria-pressed", button.dataset.view === viewing.view);
    this.outlineButton.setAttribute("aria-pressed", viewing.outlines);
    this.zoomText.textContent = `${this.zoom}\u00d7`;
    this.playButton.textContent = this.player ? "Pause" : "Play";
    this.slider.value = this.index;
    this.slider.setAttribute("aria-valuetext", `frame ${shot.frame}`);
    const differing = shot.differing ? counted(shot.differing, "differing pixel") : "same pixels";
    this.frameText.replaceChildren(h("b", {}, `Frame ${shot.frame}`), ` ${differing}`);
    const labels = new Map(marks.filter(mark => mark.label).map(mark =>
      [mark.label + (isOffScreen(mark, shot) ? ", off the screen" : ""), mark.style]));
    if (shot.differing > 0) labels.set("differing pixels", "difference");
    this.legend.hidden = !viewing.outlines;
    this.legend.replaceChildren(...[...labels].map(([label, style]) =>
      h("li", {}, h("i.swatch", {style: `background: ${MARK_COLOURS[style]}`}), label)));
  }

  paint() {
    const shot = this.shots[this.index], marks = marksOn(this.detail.story, shot);
    this.paintControls(shot, marks);
    if (this.image && this.element.isConnected) this.paintPanes(shot, marks);
  }
}
