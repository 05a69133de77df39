/* Paints one screen of a shot on a canvas. A reel is one image that holds many screens, and a shot
   says where its own are. A camera is {scale, x, y}: the canvas pixels to one of the screen's, and
   the screen pixel at the canvas's top left. */
/* global h, pictureSource */
/* exported MARK_COLOURS, loadReel, marksOn, focusOf, paintScreen, paintMarks, colourAt */

const MARK_COLOURS = {sprite: "#35e0ff", area: "#ffc233", line: "#7dff6b", difference: "#ff2bd6"};

function loadReel(reel) {
  return new Promise((resolve, reject) =>
    h("img", {onload: event => resolve(event.target), onerror: reject,
              src: pictureSource(reel.picture)}));
}

function marksOn(story, shot) {
  return story.marks.filter(mark => mark.frame === 0 || mark.frame === shot.frame);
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

/* Outlines lie outside their area, so that they hide none of the pixels that they point at. */
function outline(context, camera, area, colour, gap = 0) {
  const width = lineWidth();
  context.lineWidth = width;
  context.strokeStyle = colour;
  context.strokeRect(...onCanvas(camera, area, gap * width + width / 2));
}

function dashes(context, camera, area, colour) {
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

function paintMarks(canvas, shot, marks, camera) {
  const context = canvas.getContext("2d");
  for (const mark of marks) {
    const draw = mark.style === "line" ? dashes : outline;
    draw(context, camera, [mark.x, mark.y, mark.width, mark.height], MARK_COLOURS[mark.style]);
  }
  if (shot.differing > 0) outline(context, camera, shot.bounds, MARK_COLOURS.difference, 3);
}

/* As "#rrggbb"; or null off the screen. */
function colourAt(image, [left, top, width, height], x, y) {
  if (x < 0 || y < 0 || x >= width || y >= height) return null;
  const context = h("canvas", {width: 1, height: 1}).getContext("2d");
  context.drawImage(image, left + x, top + y, 1, 1, 0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return "#" + channels.map(channel => channel.toString(16).padStart(2, "0")).join("");
}
