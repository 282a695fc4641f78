// The controls of a viewer who may steer.

import { $, element, toast } from "./dom.js";
import { describeCommand } from "./feed.js";
import { Orders } from "./orders.js";

export class Steering {
  // `post` takes a route and a body, and gives the answer, or null once it has shown the refusal.
  constructor(viewer, post) {
    const order = async (commands) => {
      const [receipt] = (await post("order", { commands }))?.receipts ?? [];
      if (receipt) toast(receipt.error ?? receipt.detail);
    };
    const rewind = async (checkpoint) => {
      if (confirm(`Rewind the game to ${checkpoint}?`) && (await post("rewind", { checkpoint }))) viewer.seek(null);
    };
    Object.assign(this, { post, orders: new Orders(viewer, order), asked: null });
    viewer.feed.actions = { order, rewind };
    viewer.onDraw = () => this.orders.draw();
    const say = async (route) => {
      if ($("words").value.trim() && (await post(route, { content: $("words").value }))) $("words").value = "";
    };
    $("say").onsubmit = (event) => {
      event.preventDefault();
      say("directive");
    };
    $("ask").onclick = () => say("discuss");
    $("lift").onclick = () => post("directive", { content: "" });
    $("supervision").onchange = () => post("supervision", { supervision: $("supervision").value });
    $("checkpoint").onclick = () => post("checkpoint", {});
    $("close").onclick = () => $("links").close();
    $("share").onclick = async () => this.share(await post("links", {}));
    for (const button of $("controls").children) {
      const { action } = button.dataset;
      button.onclick = () => (action !== "stop" || confirm("Stop playing this game?")) && post(`agent/${action}`, {});
    }
    document.querySelectorAll(".steer").forEach((control) => (control.hidden = false));
  }

  share(links) {
    if (!links) return;
    const row = (words, { url, qr }) => element("p", {}, words, element("code", {}, url), qr && element("img", { src: qr, alt: "QR code" }));
    $("links").firstChild.replaceChildren(row("For an audience, to watch only:", links.watch), row("For you, to steer:", links.steer));
    $("links").showModal();
  }

  draw(game, agent) {
    const isOn = Boolean(game) && game.status !== "over";
    const isPaused = game?.status === "paused" || agent?.state === "paused";
    const shown = { start: agent?.state === "waiting", pause: isOn && !isPaused, resume: isOn && isPaused, stop: isOn || Boolean(agent) };
    for (const button of $("controls").children) button.hidden = !shown[button.dataset.action];
    $("orders").hidden = $("checkpoint").hidden = $("supervision").hidden = $("ask").hidden = !isOn;
    if (game) $("supervision").value = game.supervision;
    const batches = game?.approvals ?? [];
    const asked = JSON.stringify([game?.game, batches.map((batch) => batch.id)]);
    if (asked !== this.asked) $("approvals").replaceChildren(...batches.map((batch) => this.approval(batch)));
    this.asked = asked;
  }

  approval({ id, participant, commands }) {
    const answer = (text, approve) => element("button", { className: approve ? "primary" : "", onclick: () => this.post("approval", { id, approve }) }, text);
    const rows = commands.map((command) => element("li", { className: "advice", title: JSON.stringify(command) }, element("b", {}, describeCommand(command))));
    const buttons = element("div", { className: "bar" }, answer("Approve", true), answer("Decline", false));
    return element("div", { className: "approval" }, `${participant} asks to order:`, element("ul", { className: "receipts" }, ...rows), buttons);
  }
}
