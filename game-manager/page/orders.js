// Direct orders by pointer: pick units with a click or a drag, then point at the map.

import { $, element } from "./dom.js";

const REACH_PX = 14;
const WAYS = { fight: "Fight to…", move: "Move to…", patrol: "Patrol to…" };
const JOBS = ["expand", "energy", "reclaim", "assist"];

export class Orders {
  // `send` takes a list of commands.
  constructor(viewer, send) {
    Object.assign(this, { viewer, map: viewer.map, send, listed: null });
    const { canvas } = this.map;
    canvas.onpointerdown = (event) => (this.start = this.isOn() && this.map.pointed(event));
    canvas.onpointermove = (event) => {
      if (!this.start || event.pointerType !== "mouse") return;
      this.map.box = [this.start, this.map.pointed(event)];
      viewer.redraw();
    };
    canvas.onpointercancel = canvas.onpointerleave = () => (this.start = this.map.box = null);
    canvas.onpointerup = (event) => {
      if (this.start) this.release(this.start, this.map.pointed(event));
      this.start = this.map.box = null;
      viewer.redraw();
    };
    $("halt").onclick = () => this.give({ type: "stop" });
    $("deselect").onclick = () => this.select([]);
    $("order").onchange = () => {
      const [type, name] = $("order").value.split(" ");
      if (type === "job") this.give({ type, jobs: [name] });
      if (type === "make") this.give({ type: "build", build_def_name: name });
      if (type === "job" || type === "make") $("order").selectedIndex = 0;
    };
  }

  isOn() {
    return !$("orders").hidden && this.viewer.t === null && this.map.shown;
  }

  give(command) {
    this.send([{ ...command, units: [...this.map.selected] }]);
  }

  select(samples) {
    this.map.selected = new Set(samples.map(([id]) => id));
    this.viewer.redraw();
  }

  release(from, to) {
    const { units, enemies } = this.map.shown;
    const pixels = (x, z) => Math.hypot(x - to.x, z - to.z) * this.map.scale;
    const nearest = (samples) => samples.filter(([, , x, z]) => pixels(x, z) < REACH_PX).sort((a, b) => pixels(a[2], a[3]) - pixels(b[2], b[3]))[0];
    const [[type, name], own, enemy] = [$("order").value.split(" "), nearest(units), nearest(enemies)];
    const at = { x: Math.round(to.x), z: Math.round(to.z) };
    if (pixels(from.x, from.z) > REACH_PX) {
      const inside = ([, def, x, z]) => this.kind(def).mobile && (x - from.x) * (x - to.x) <= 0 && (z - from.z) * (z - to.z) <= 0;
      this.select(units.filter(inside));
    } else if (this.map.selected.size && type === "build") {
      this.give({ type, build_def_name: name, queue: true, ...at });
    } else if (own) {
      // A second click takes all of that kind, which a finger cannot drag a box around.
      this.select(this.map.selected.has(own[0]) ? units.filter(([, def]) => def === own[1]) : [own]);
    } else if (this.map.selected.size) {
      this.give(enemy && type !== "rally" ? { type: "attack", target_id: enemy[0] } : { type, ...at });
    }
  }

  kind(def) {
    return this.viewer.match.kinds.get(def) ?? { builds: [] };
  }

  draw() {
    const chosen = (this.map.shown?.units ?? []).filter(([id]) => this.map.selected.has(id));
    const kinds = [...new Set(chosen.map(([, def]) => this.kind(def)))];
    const names = kinds.map((kind) => kind.title).join(", ");
    $("selection").textContent = chosen.length ? `${chosen.length} selected: ${names}` : "Pick your units on the map to order them.";
    $("order").hidden = $("halt").hidden = $("deselect").hidden = !chosen.length;
    if (names === this.listed) return;
    this.listed = names;
    const isMobile = kinds.some((kind) => kind.mobile);
    const builds = [...new Set(kinds.flatMap((kind) => kind.builds))].map((def) => this.kind(def));
    const options = [
      ...Object.entries(isMobile ? WAYS : { rally: "Rally at…" }),
      ...builds.map(({ name, title }) => (isMobile ? [`build ${name}`, `Build ${title} at…`] : [`make ${name}`, `Make ${title}`])),
      ...(isMobile && builds.length ? JOBS : []).map((job) => [`job ${job}`, `Job: ${job}`]),
    ];
    $("order").replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
  }
}
