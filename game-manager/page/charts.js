// The graphs, the list of squads, and the marks on the timeline.

import { $, colour, element, fresh, grouped } from "./dom.js";

// For each graph: the field of a state, its colour and its word.
const GRAPHS = {
  economy: [["metal", "metal", "metal"], ["energy", "energy", "energy"]],
  army: [["ours", "ours", "ours"], ["theirs", "theirs", "in view"]],
  trade: [["killed", "ours", "killed"], ["lost", "theirs", "lost"]],
};

function drawGraph(canvas, series, match, t) {
  const { pen, width, height } = fresh(canvas);
  const stride = Math.ceil(match.states.length / width);
  const states = match.states.filter((_, index) => index % stride === 0);
  const top = Math.max(1, ...states.flatMap((state) => series.map(([field]) => state[field])));
  const across = (time) => (time / Math.max(match.end, 1)) * (width - 1);
  for (const [field, paint] of states.length ? series : []) {
    pen.beginPath();
    for (const state of states) pen.lineTo(across(state.t), height - 1 - (state[field] / top) * (height - 14));
    Object.assign(pen, { strokeStyle: colour(paint), lineWidth: 1.5, lineJoin: "round" }).stroke();
    pen.lineTo(across(states.at(-1).t), height);
    pen.lineTo(across(states[0].t), height);
    Object.assign(pen, { fillStyle: `${colour(paint)}18` }).fill();
  }
  Object.assign(pen, { fillStyle: colour("dim"), font: "10px system-ui, sans-serif" }).fillText(grouped(top), 0, 9);
  if (t < match.end) pen.fillRect(across(t), 0, 1, height);
}

export function drawCharts(match, t, state) {
  for (const [id, series] of Object.entries(GRAPHS)) {
    drawGraph($(id), series, match, t);
    for (const [field, , word] of series) $(field).textContent = state ? `${grouped(state[field])} ${word}` : "";
  }
  const describe = ({ name, task, state, units, value }) => {
    const detail = element("span", {}, `${state.replace("_", " ")}, ${units} units worth ${grouped(value)}`);
    return element("li", {}, element("b", {}, name), ` ${task}`, detail);
  };
  $("squads").replaceChildren(...(state?.squads ?? []).map(describe));
}

export function drawMarks(match) {
  const { pen, width, height } = fresh($("marks"));
  const across = (t) => 2 + (t / Math.max(match.end, 1)) * (width - 4);
  Object.assign(pen, { fillStyle: colour("raised") }).fillRect(0, 0, width, height);
  const fights = new Map();
  for (const { t, value } of match.deaths) {
    const column = Math.floor(across(t) / 4) * 4;
    fights.set(column, (fights.get(column) ?? 0) + value);
  }
  const fiercest = Math.max(300, ...fights.values());
  pen.fillStyle = colour("theirs");
  for (const [x, value] of fights) pen.fillRect(x, height, 3, -Math.max(2, Math.sqrt(value / fiercest) * (height - 9)));
  pen.fillStyle = colour("dim");
  for (const { t } of match.decisions) pen.fillRect(across(t), 0, 1, 5);
  pen.fillStyle = colour("branch");
  for (const { t } of match.branches.slice(1)) pen.fillRect(across(t) - 1, 0, 3, height);
}
