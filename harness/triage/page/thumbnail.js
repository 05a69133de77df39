/* A finding's picture in the list: both sides, close up, where they differ. */
/* global h, readBlock, loadSheet, paintScreen, clamp */
/* exported fillThumbnail */

const THUMBNAIL_SIZE = 64, CLOSEST_CROP = 16;

/* The differing pixel nearest the middle of them all, which may itself be none of them. */
function centralDifference(image, {mask, bounds: [left, top, width, height]}) {
  const context = h("canvas", {width, height}).getContext("2d", {willReadFrequently: true});
  context.drawImage(image, mask[0] + left, mask[1] + top, width, height, 0, 0, width, height);
  const {data} = context.getImageData(0, 0, width, height);
  let best = {away: Infinity};
  for (let at = 0; at < width * height; at++) {
    const x = at % width, y = Math.floor(at / width);
    const away = (x - width / 2) ** 2 + (y - height / 2) ** 2;
    if (data[4 * at] > 0 && away < best.away) best = {away, x: left + x, y: top + y};
  }
  return best;
}

/* The opening frame or, if its pixels are the same, the one that differs most. */
function tellingShot({still, film}) {
  if (still && still.shots[0].differing > 0) return {sheet: still, shot: still.shots[0]};
  const sheet = film || still;
  return {sheet, shot: sheet.shots.reduce((a, b) => (b.differing > a.differing ? b : a))};
}

async function fillThumbnail(element, finding) {
  const detail = readBlock(finding.detail);
  const say = text => element.replaceChildren(h("span", {}, text));
  if (!detail.still && !detail.film) return say("No picture");
  const {sheet, shot} = tellingShot(detail);
  if (shot.differing === 0) return say("No difference to see");
  const image = await loadSheet(sheet).catch(() => null);
  if (!image) return say("No picture");
  const extent = Math.max(shot.bounds[2], shot.bounds[3]);
  const crop = [CLOSEST_CROP, 2 * CLOSEST_CROP].find(size => extent <= size * 0.75) ||
    THUMBNAIL_SIZE;
  const size = THUMBNAIL_SIZE * Math.ceil(devicePixelRatio);
  const centre = centralDifference(image, shot);
  const camera = {scale: size / crop, x: clamp(centre.x - crop / 2, 0, shot.mask[2] - crop),
                  y: clamp(centre.y - crop / 2, 0, shot.mask[3] - crop)};
  return element.replaceChildren(...["a", "b"].map((layer, side) => {
    const canvas = h("canvas", {width: size, height: size, title: detail.sides[side]});
    paintScreen(canvas, image, shot, layer, camera);
    return canvas;
  }));
}
