// Shows one match at one moment: now, or wherever the timeline has been put.

import { drawCharts, drawMarks } from "./charts.js";
import { $, clockTime } from "./dom.js";
import { Feed } from "./feed.js";
import { MapView } from "./map.js";
import { Match, countUntil } from "./match.js";

const PLAYBACK_FRAMES_PER_MS = (8 * 30) / 1000;
const GLIDE_MS = 1000;

export class Viewer {
  constructor(canBeLive) {
    Object.assign(this, { canBeLive, map: new MapView($("map")), feed: new Feed(), isDue: false, onDraw: () => {} });
    this.show(new Match(null));
    $("scrub").oninput = () => this.seek(Number($("scrub").value));
    $("previous").onclick = () => this.skip(-1);
    $("next").onclick = () => this.skip(1);
    $("live").onclick = () => this.seek(null);
    $("play").onclick = () => {
      const wasPlaying = this.playedAt;
      this.seek(this.t === null || this.t >= this.match.end ? 0 : this.t);
      this.playedAt = wasPlaying ? null : performance.now();
    };
    addEventListener("resize", () => this.redraw());
    addEventListener("keydown", ({ key, target }) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (way && !target.matches("input, select")) this.skip(way);
    });
  }

  // `t` is null while it follows the live game.
  show(match) {
    Object.assign(this, { match, glide: null, marked: null });
    this.map.selected.clear();
    this.seek(this.canBeLive ? null : 0);
  }

  seek(t) {
    [this.t, this.playedAt] = [t, null];
    this.redraw();
  }

  skip(way) {
    const { decisions, end } = this.match;
    const now = this.t ?? end;
    const next = way > 0 ? decisions[countUntil(decisions, now)] : decisions[countUntil(decisions, now - 1) - 1];
    this.seek(next?.t ?? (way > 0 ? end : 0));
  }

  // The present, which is newer than the record's last sample.
  update(state) {
    const to = this.match.measured(state);
    const before = this.glide?.to;
    this.glide = { from: before?.frame < to.frame ? before : to, to, began: performance.now() };
    this.redraw();
  }

  redraw() {
    if (!this.isDue) requestAnimationFrame(() => this.draw());
    this.isDue = true;
  }

  draw() {
    const [{ match }, now] = [this, performance.now()];
    this.isDue = false;
    if (this.playedAt) {
      this.t = Math.min(match.end, this.t + (now - this.playedAt) * PLAYBACK_FRAMES_PER_MS);
      this.playedAt = this.t < match.end ? now : null;
    }
    const isLive = this.t === null;
    const glide = isLive && this.glide;
    const t = this.t ?? Math.max(match.end, glide ? glide.to.frame + match.branches.at(-1).offset : 0);
    const moment = glide ? { ...glide, share: Math.min(1, (now - glide.began) / GLIDE_MS) } : match.around(t);
    this.map.draw(match, t, moment);
    this.feed.draw(match, t, isLive);
    const state = glide ? glide.to : moment.from;
    const marked = [match.end, match.decisions.length, innerWidth].join();
    if (marked !== this.marked) drawMarks(match);
    if (marked !== this.marked || state !== this.charted) drawCharts(match, t, state);
    [this.marked, this.charted] = [marked, state];
    Object.assign($("scrub"), { max: match.end, value: t });
    $("clock").textContent = clockTime(match.frameAt(t));
    $("play").textContent = this.playedAt ? "Hold" : isLive ? "Replay" : "Play";
    $("live").hidden = isLive || !this.canBeLive;
    $("empty").hidden = Boolean(moment.from);
    this.onDraw();
    if (this.playedAt || (glide && glide.from !== glide.to && moment.share < 1)) this.redraw();
  }
}

export function showStatus(text, tone) {
  $("status").textContent = text;
  $("status").dataset.tone = tone;
}
