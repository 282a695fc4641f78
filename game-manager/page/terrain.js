// The ground and the fog, each as a small picture that the map stretches.

import { bytesOf, element } from "./dom.js";

const IMPASSABLE = 128;
const SIGHT_CELLS = 64;

function picture(width, height, colourAt) {
  const canvas = element("canvas", { width, height });
  const pixels = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell++) pixels.data.set(colourAt(cell), cell * 4);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

export function groundPicture({ columns, lowest, highest, cells }) {
  const bytes = bytesOf(cells);
  const level = (cell) => lowest + ((bytes[Math.max(0, Math.min(cell, bytes.length - 1))] % IMPASSABLE) / 127) * (highest - lowest);
  return picture(columns, bytes.length / columns, (cell) => {
    const rise = (level(cell) - lowest) / Math.max(highest - lowest, 200);
    const slope = cell % columns > 1 && cell % columns < columns - 2 ? level(cell + 2 * columns + 2) - level(cell - 2 * columns - 2) : 0;
    const light = 1 + Math.max(-0.35, Math.min(0.35, slope / 140));
    const land = bytes[cell] >= IMPASSABLE ? [112, 92, 72] : [72 + 62 * rise, 104 + 36 * rise, 74 + 26 * rise];
    return [...(level(cell) < 0 ? [40, 78, 116] : land).map((part) => part * light), 255];
  });
}

export function fogPicture(sight) {
  const bits = bytesOf(sight);
  return picture(SIGHT_CELLS, SIGHT_CELLS, (cell) => [8, 12, 20, (bits[cell >> 3] >> (cell & 7)) & 1 ? 0 : 140]);
}
