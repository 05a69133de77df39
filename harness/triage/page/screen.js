/* Paints one screen of a shot on a canvas. A frame sheet is one image that holds many screens, and
   a shot says where its own are. A camera is {scale, x, y}: the canvas pixels to one of the
   screen's, and the screen pixel at the canvas's top left. */
/* global h, pictureSource, clamp */
/* exported MARK_COLOURS, loadSheet, marksOn, focusOf, paintScreen, paintMarks, colourAt */
/* exported isOffScreen */

const MARK_COLOURS = {sprite: "#35e0ff", area: "#ffc233", line: "#7dff6b", difference: "#ff2bd6"};

function loadSheet(sheet) {
  return new Promise((resolve, reject) =>
    h("img", {onload: event => resolve(event.target), onerror: reject,
              src: pictureSource(sheet.picture)}));
}

/* Without one that only repeats the outline of the differing pixels. */
function marksOn(story, shot) {
  const repeats = ({style, x, y, width, height}) =>
    style === "area" && String([x, y, width, height]) === String(shot.bounds);
  return story.marks.filter(mark => [0, shot.frame].includes(mark.frame) && !repeats(mark));
}

function isOffScreen({x, y, width, height}, {mask}) {
  return x + width <= 0 || y + height <= 0 || x >= mask[2] || y >= mask[3];
}

/* The point to zoom in on: what differs or, where nothing visible does, what the story marks. */
function focusOf(story, shot) {
  const marks = marksOn(story, shot);
  const mark = marks.find(each => each.style === "sprite") || marks[0];
  const unseen = mark ? [mark.x, mark.y, mark.width, mark.height] : [0, 0, ...shot.mask.slice(2)];
  const [x, y, width, height] = shot.differing > 0 ? shot.bounds : unseen;
  return {x: x + width / 2, y: y + height / 2};
}

function onCanvas(camera, [x, y, width, height], margin = 0) {
  return [Math.round((x - camera.x) * camera.scale) - margin,
          Math.round((y - camera.y) * camera.scale) - margin,
          Math.round(width * camera.scale) + 2 * margin,
          Math.round(height * camera.scale) + 2 * margin];
}

function lineWidth() {
  return Math.max(1, Math.round(devicePixelRatio));
}

/* Outlines lie outside their area, so that they hide none of the pixels that they point at. What
   lies beyond an edge of the screen is outlined at that edge. */
function outline(context, camera, screen, area, colour, gap = 0) {
  const thickness = lineWidth(), [x, y, width, height] = onCanvas(camera, area, gap * thickness);
  const [left, top, across, down] = onCanvas(camera, screen, -thickness);
  const [x0, x1] = [x, x + width].map(each => clamp(each, left, left + across));
  const [y0, y1] = [y, y + height].map(each => clamp(each, top, top + down));
  context.fillStyle = colour;
  for (const edge of [y0 - thickness, y1])
    context.fillRect(x0 - thickness, edge, x1 - x0 + 2 * thickness, thickness);
  for (const edge of [x0 - thickness, x1]) context.fillRect(edge, y0, thickness, y1 - y0);
}

function dashes(context, camera, screen, [left, line, ...size], colour) {
  const area = [left, clamp(line, 0, screen[3] - 1), ...size];
  const [x, y, width, height] = onCanvas(camera, area), dot = lineWidth();
  context.fillStyle = colour;
  for (let along = 0; along < width; along += 8 * dot)
    context.fillRect(x + along, y + Math.floor((height - dot) / 2), 5 * dot, dot);
}

/* `layer` is "a", "b" or "difference". */
function paintScreen(canvas, image, shot, layer, camera) {
  const context = canvas.getContext("2d");
  const draw = area =>
    context.drawImage(image, ...area, ...onCanvas(camera, [0, 0, ...area.slice(2)]));
  context.save();
  context.imageSmoothingEnabled = camera.scale < 1;
  context.fillStyle = "#262a33"; /* where the other side's picture is larger */
  context.fillRect(0, 0, canvas.width, canvas.height);
  draw(shot[layer === "b" ? "b" : "a"]);
  if (layer === "difference") {
    for (const [operation, style] of [["saturation", "#000"], ["multiply", "#666"]]) {
      context.globalCompositeOperation = operation;
      context.fillStyle = style;
      context.fillRect(0, 0, canvas.width, canvas.height);
    }
    context.globalCompositeOperation = "lighten";
    draw(shot.mask);
  }
  context.restore();
}

/* `blames` is false on a side that is known to be right. */
function paintMarks(canvas, shot, marks, camera, blames) {
  const context = canvas.getContext("2d"), screen = [0, 0, ...shot.mask.slice(2)];
  if (shot.differing > 0 && blames)
    outline(context, camera, screen, shot.bounds, MARK_COLOURS.difference, 3);
  for (const {style, x, y, width, height} of marks) {
    const draw = style === "line" ? dashes : outline;
    draw(context, camera, screen, [x, y, width, height], MARK_COLOURS[style]);
  }
}

/* As "#rrggbb"; or null off the screen. */
function colourAt(image, [left, top, width, height], x, y) {
  if (x < 0 || y < 0 || x >= width || y >= height) return null;
  const context = h("canvas", {width: 1, height: 1}).getContext("2d");
  context.drawImage(image, left + x, top + y, 1, 1, 0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return "#" + channels.map(channel => channel.toString(16).padStart(2, "0")).join("");
}
