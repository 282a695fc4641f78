// The commentary: each decision with what was seen, said and done.

import { $, clockTime, element, grouped } from "./dom.js";
import { PERSON, countUntil } from "./match.js";

const MOST_SHOWN = 40;

export function describeCommand(command) {
  const words = (value) => {
    if (Array.isArray(value)) return value.map(words).join(", ");
    if (typeof value !== "object" || value === null) return String(value);
    const bare = ["type", "job", "name", "task", "build_def_name", "list", "jobs", "mix"];
    const fields = Object.entries(value).sort(([a], [b]) => (bare.indexOf(a) + 1 || 99) - (bare.indexOf(b) + 1 || 99));
    return fields.map(([key, inner]) => (bare.includes(key) ? words(inner) : `${key} ${words(inner)}`)).join(" ");
  };
  const text = words(command);
  return text.length > 160 ? `${text.slice(0, 160)}…` : text;
}

const folded = (title, text, open) => text && element("details", { open }, element("summary", {}, title), element("pre", {}, text));

export class Feed {
  // `actions` holds `order` and `rewind` where the viewer may steer.
  constructor() {
    Object.assign(this, { drawn: new WeakMap(), actions: null, current: null });
  }

  orderRow({ command, receipt }) {
    const className = receipt.advice ? "advice" : receipt.ok ? "" : "refused";
    const said = receipt.advice ? "(advice)" : [receipt.error ?? receipt.detail, ...(receipt.warnings ?? [])].join(". ");
    // A receipt that is good tells the rest of the command.
    const asked = receipt.ok ? String(command.type ?? "") : describeCommand(command);
    const follow = receipt.advice && this.actions && element("button", { onclick: () => this.actions.order([command]) }, "Do it");
    return element("li", { className, title: JSON.stringify(command) }, element("b", {}, asked), ` ${said} `, follow);
  }

  card(item, isOpen) {
    const { report, spent } = item;
    const cost = spent > 0 && `${grouped(spent)} tokens in ${(report.wall_ms / 1000).toFixed(1)} s`;
    const heading = [clockTime(item.frame), report?.model || item.who, cost].filter((part) => part).join(" · ");
    const calls = report?.calls.map((call) => `> ${call.tool} ${call.arguments}\n${call.result}`).join("\n\n");
    const back = item.checkpoint && this.actions && element("button", { onclick: () => this.actions.rewind(item.checkpoint) }, "Rewind to here");
    return element(
      "li",
      { className: item.who === PERSON ? "person" : item.kind },
      element("small", {}, heading),
      item.text && element("p", {}, item.text),
      item.orders?.length && element("ul", { className: "receipts" }, ...item.orders.slice(0, 50).map((order) => this.orderRow(order))),
      folded("What it saw", item.saw, isOpen),
      folded("Its source", item.source, false),
      folded("Its calls and their results", calls, false),
      back,
    );
  }

  // In a replay the latest decision is unfolded.
  draw(match, t, isLive) {
    const count = countUntil(match.items, t);
    const items = match.items.slice(Math.max(0, count - MOST_SHOWN), count);
    const latest = isLive ? null : items.findLast((item) => item.kind === "decision");
    const cards = items.map((item) => {
      const key = `${item.version} ${item === latest} ${Boolean(this.actions)}`;
      if (this.drawn.get(item)?.key !== key) this.drawn.set(item, { key, card: this.card(item, item === latest) });
      return this.drawn.get(item).card;
    });
    const tokens = Math.max(0, ...items.map((item) => item.tokensSoFar));
    $("tokens").textContent = tokens ? `${grouped(tokens)} tokens` : "";
    const old = $("feed").children;
    if (cards.length === old.length && cards.every((card, index) => card === old[index])) return;
    keepingEnd(() => arrange($("feed"), cards));
    if (latest) $("scroller").scrollTop = this.drawn.get(latest).card.offsetTop - $("feed").offsetTop;
  }
}

// Leaves the cards that stay where they are, so that only the new ones are laid out.
function arrange(list, cards) {
  [...list.children].filter((old) => !cards.includes(old)).forEach((old) => old.remove());
  cards.forEach((card, index) => card === list.children[index] || list.insertBefore(card, list.children[index] ?? null));
}

// Follows new text, unless the reader has scrolled back.
export function keepingEnd(change) {
  const box = $("scroller");
  const wasAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 60;
  change();
  if (wasAtEnd) box.scrollTop = box.scrollHeight;
}
