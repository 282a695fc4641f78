// The link to a running manager.

import { $, element, toast } from "./dom.js";
import { keepingEnd } from "./feed.js";
import { Match } from "./match.js";
import { Steering } from "./steering.js";
import { Viewer, showStatus } from "./viewer.js";

const RETRY_MS = 2000;

export class Live {
  constructor() {
    const token = new URLSearchParams(location.search).get("token") ?? "";
    Object.assign(this, { query: `?token=${encodeURIComponent(token)}`, viewer: new Viewer(true), game: null, isPicked: false });
    $("games").onchange = () => {
      this.isPicked = true;
      this.watch($("games").value);
    };
    $("export").onclick = () => element("a", { href: `api/export${this.query}&game=${this.game}`, download: "" }).click();
    this.connect();
  }

  async post(route, body) {
    const request = { method: "POST", body: JSON.stringify({ game: this.game, ...body }) };
    try {
      const answer = await (await fetch(`api/${route}${this.query}`, request)).json();
      if (!answer.error) return answer;
      toast(answer.error);
    } catch {
      toast("The manager cannot be reached.");
    }
    return null;
  }

  async connect() {
    const probe = await fetch(`api/state${this.query}`).catch(() => null);
    if (probe?.status === 401) {
      $("empty").textContent = "This link's token is missing or out of date. Use the link that the manager printed.";
      return showStatus("No access", "offline");
    }
    this.socket = new WebSocket(new URL(`ws${this.query}`, location.href).href.replace("http", "ws"));
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => this.game && this.watch(this.game);
    this.socket.onmessage = ({ data }) => this.receive(data);
    this.socket.onclose = () => {
      const { result } = this.viewer.match.branches.at(-1);
      showStatus(result ? `${result.outcome} · the manager has gone` : "Offline", result?.outcome ?? "offline");
      this.steering?.draw(null, null);
      $("export").hidden = true;
      setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  watch(game) {
    this.game = game;
    this.socket.send(JSON.stringify({ type: "watch", game }));
  }

  // The record comes as binary messages, and all else as JSON.
  receive(data) {
    if (typeof data !== "string") {
      this.viewer.match.read(new TextDecoder().decode(data));
      return this.viewer.redraw();
    }
    const message = JSON.parse(data);
    if (message.type === "watching") this.viewer.show(new Match(message.game));
    if (message.type === "now") this.viewer.update(message.state);
    if (message.type === "state") this.showState(message);
    if (message.type === "error") toast(message.error);
  }

  showState({ games, agents, may_steer, directive }) {
    const newest = games.findLast((game) => /\d$/.test(game.game));
    const current = games.find((game) => game.game === this.game);
    const movesOn = !current || (!this.isPicked && current.status === "over");
    if (newest && movesOn && newest !== current) this.watch(newest.game);
    const game = games.find((game) => game.game === this.game);
    const agent = agents.find((agent) => !agent.game || agent.game === this.game);
    const labels = games.map(({ game, map, opponent, status, result }) => [game, `${game}: ${map} against ${opponent} (${result?.outcome ?? status})`]);
    if (String(labels) !== this.labels) $("games").replaceChildren(...labels.map(([value, text]) => element("option", { value }, text)));
    this.labels = String(labels);
    Object.assign($("games"), { hidden: !games.length, value: this.game });
    $("export").hidden = !game;
    $("empty").textContent = game ? "The game is loading." : agent?.state === "waiting" ? "The agent waits to be started." : "No game is running yet.";
    const status = game?.result?.outcome ?? (agent?.state === "paused" ? "paused" : game?.status) ?? "waiting";
    showStatus(status === "running" ? "Live" : status[0].toUpperCase() + status.slice(1), status === "running" ? "live" : status);
    const inForce = game && game.status !== "over" ? game.directive : directive;
    $("directive").hidden = !inForce;
    $("directive").firstChild.textContent = `In force: ${inForce}`;
    keepingEnd(() => Object.assign($("thinking"), { hidden: !agent?.thinking, textContent: agent?.thinking ?? "" }));
    if (may_steer) this.steering ??= new Steering(this.viewer, (route, body) => this.post(route, body));
    this.steering?.draw(game, agent);
  }
}
