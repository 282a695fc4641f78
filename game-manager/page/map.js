// Draws what the seat knew at one moment.

import { colour, fresh } from "./dom.js";
import { countUntil } from "./match.js";
import { fogPicture, groundPicture } from "./terrain.js";

const SECTORS = 8;
const BLAST_FRAMES = 240;

export class MapView {
  constructor(canvas) {
    Object.assign(this, { canvas, selected: new Set(), box: null, shown: null });
  }

  // From a pointer event to elmos.
  pointed({ clientX, clientY }) {
    const corner = this.canvas.getBoundingClientRect();
    return { x: (clientX - corner.left - this.left) / this.scale, z: (clientY - corner.top - this.top) / this.scale };
  }

  draw(match, t, { from, to, share }) {
    const { pen, width, height } = fresh(this.canvas);
    this.shown = share < 0.5 ? from : to;
    if (!match.board || !from) return;
    const { size } = match.board;
    this.scale = Math.min(width / size.x, height / size.z);
    const [wide, high] = [size.x * this.scale, size.z * this.scale];
    [this.pen, this.left, this.top, this.dot] = [pen, (width - wide) / 2, (height - high) / 2, Math.max(2, wide / 230)];
    pen.translate(this.left, this.top);
    pen.roundRect(0, 0, wide, high, 8);
    pen.clip();
    if (this.board !== match.board) [this.board, this.ground] = [match.board, groundPicture(match.board.relief)];
    if (this.sight !== this.shown.sight) [this.sight, this.fog] = [this.shown.sight, fogPicture(this.shown.sight)];
    pen.drawImage(this.ground, 0, 0, wide, high);
    pen.drawImage(this.fog, 0, 0, wide, high);
    this.drawSectors(wide, high);
    match.board.spots.forEach(({ pos }, index) => {
      this.ring(pos.x, pos.z, this.dot * 2, "#e9dd8f99", 1.2);
      if (wide > 500) this.label(`M${index + 1}`, pos.x * this.scale + this.dot * 2.6, pos.z * this.scale + 3, "#e9dd8f88", 9);
    });
    pen.globalAlpha = 0.45;
    this.drawUnits(match, this.shown.remembered, [], 0, colour("theirs"));
    pen.globalAlpha = 1;
    this.drawUnits(match, this.shown.allies.map(([def, x, z]) => [null, def, x, z]), [], 0, colour("good"));
    this.drawUnits(match, from.enemies, to.enemies, share, colour("theirs"));
    this.drawUnits(match, from.units, to.units, share, colour("ours"));
    this.drawBlasts(match, t);
    this.shown.squads.forEach((squad) => this.drawSquad(squad, wide));
    if (this.box) {
      const [{ x, z }, other] = this.box;
      Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1 });
      pen.strokeRect(x * this.scale, z * this.scale, (other.x - x) * this.scale, (other.z - z) * this.scale);
    }
  }

  drawSectors(wide, high) {
    this.pen.fillStyle = "#ffffff12";
    for (let index = 0; index < SECTORS; index++) {
      const [x, y] = [(wide * index) / SECTORS, (high * index) / SECTORS];
      this.pen.fillRect(x, 0, 1, high);
      this.pen.fillRect(0, y, wide, 1);
    }
    for (let index = 0; index < SECTORS; index++) {
      this.label("ABCDEFGH"[index], (wide * (index + 0.5)) / SECTORS - 3, 13, "#ffffff88", 10);
      this.label(String(index + 1), 5, (high * (index + 0.5)) / SECTORS + 4, "#ffffff88", 10);
    }
  }

  // Each unit slides from where one sample has it to where the next does.
  drawUnits(match, before, after, share, paint) {
    const { pen, scale, dot } = this;
    const later = new Map(after.map((sample) => [sample[0], sample]));
    const known = new Set(before.map(([id]) => id));
    const newcomers = share < 0.5 ? [] : after.filter(([id]) => !known.has(id));
    for (const [id, def, oldX, oldZ] of [...before, ...newcomers]) {
      if (share >= 0.5 && !later.has(id)) continue;
      const [, , newX = oldX, newZ = oldZ] = later.get(id) ?? [];
      const [x, y] = [(oldX + (newX - oldX) * share) * scale, (oldZ + (newZ - oldZ) * share) * scale];
      const kind = match.kinds.get(def);
      const isCommander = kind?.role === "commander";
      pen.beginPath();
      if (kind && !kind.mobile) {
        const half = Math.max(dot, (kind.size * scale) / 2);
        pen.rect(x - half, y - half, 2 * half, 2 * half);
      } else {
        pen.arc(x, y, dot * (isCommander ? 2 : 0.9 + Math.min((kind?.cost ?? 0) / 700, 0.7)), 0, 7);
      }
      const isMarked = isCommander || this.selected.has(id);
      pen.fillStyle = kind ? paint : "#ffab3d";
      pen.strokeStyle = this.selected.has(id) ? colour("energy") : isCommander ? "#fff" : "#0b0f14";
      pen.lineWidth = isMarked ? 3.5 : 1.5;
      pen.stroke();
      pen.fill();
    }
  }

  drawBlasts(match, t) {
    const since = Math.max(t - BLAST_FRAMES, match.branchAt(t).t);
    for (const death of match.deaths.slice(countUntil(match.deaths, since), countUntil(match.deaths, t))) {
      const age = (t - death.t) / BLAST_FRAMES;
      this.pen.globalAlpha = 0.9 * (1 - age);
      this.ring(death.x, death.z, this.dot * (2 + 4 * age + Math.sqrt(death.value) / 10), death.ours ? "#ff8a5c" : "#fff0b3", 1.5);
    }
    this.pen.globalAlpha = 1;
  }

  drawSquad({ name, pos, goal, units }, wide) {
    if (!pos) return;
    const { pen, scale } = this;
    if (goal && Math.hypot(goal.x - pos.x, goal.z - pos.z) * scale > 12) {
      pen.beginPath();
      pen.moveTo(pos.x * scale, pos.z * scale);
      pen.lineTo(goal.x * scale, goal.z * scale);
      pen.setLineDash([4, 5]);
      Object.assign(pen, { strokeStyle: "#ffffffaa", lineWidth: 1.2 }).stroke();
      pen.setLineDash([]);
      this.ring(goal.x, goal.z, 5, "#ffffffcc", 1.5);
    }
    const text = `${name} · ${units}`;
    const [x, y] = [Math.min(pos.x * scale + 10, wide - text.length * 7 - 4), Math.max(pos.z * scale - 12, 26)];
    this.label(text, x + 1, y + 1, "#000", 12);
    this.label(text, x, y, "#fff", 12);
  }

  ring(x, z, radius, strokeStyle, lineWidth) {
    this.pen.beginPath();
    this.pen.arc(x * this.scale, z * this.scale, radius, 0, 7);
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
  }

  label(text, x, y, fillStyle, size) {
    Object.assign(this.pen, { fillStyle, font: `600 ${size}px system-ui, sans-serif` }).fillText(text, x, y);
  }
}
