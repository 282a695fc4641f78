// What waits for the person's answer. It has a place of its own, in which one thing is shown until it is answered.

import { button, control, field, order, post, poster, settle } from "page/controls.js";
import { isLive, maySteer, playedSeat, state, update } from "page/state.js";
import { h } from "page/view.js";
import { clockTime, counted, describeCommand, joined } from "page/words.js";

const list = (key, rows, props) => h("div", { key, class: "scroll", tabindex: 0, ...props }, h("ol", {}, rows));

function noteReading(box) {
  if (state.isRead || box.scrollHeight - box.scrollTop - box.clientHeight > 8) return;
  update({ isRead: true });
  if (box.scrollTop) settle();
}

function readOn() {
  const box = document.querySelector("#asks .scroll");
  box.scrollBy(0, box.clientHeight - 20);
}

function proposal([{ id, participant, commands, foreseen }, ...later]) {
  const row = (command, index) => {
    const { detail, error, warnings = [] } = foreseen[index]?.receipt ?? {};
    const effect = joined([error ? `It would be refused: ${error}` : detail, ...warnings], ". ");
    return h("li", {}, h("b", {}, effect), " ", h("small", {}, describeCommand(command)));
  };
  const notBefore = state.askSettlesAt;
  const answer = [
    field({ id: "reason", maxlength: 1000, placeholder: "Why not? (optional)", "aria-label": "Reason to decline" }, state.reason, (reason) => update({ reason })),
    control("Decline", "approval", () => post("approval", { id, approve: false, reason: state.reason }), { notBefore }),
    // A yes is offered only once the list's end has been on the screen.
    state.isRead ? poster("Approve", "approval", { id, approve: true }, { notBefore, id: "yes", class: "primary" }) : button("Read on", readOn, { id: "yes" }),
  ];
  return [
    h("h2", {}, `${participant} asks to give ${counted(commands.length, "order")}`, later.length > 0 && h("small", {}, `${later.length} more after this`)),
    list(id, commands.map(row), { after: noteReading, onscroll: ({ target }) => noteReading(target) }),
    maySteer() && h("div", { id: "answer", class: "bar" }, answer),
  ];
}

const adviceIn = (card) => card.orders.filter(({ receipt }) => receipt.advice);

function advice() {
  const { cards } = state.match.story;
  const newest = cards.findLast((card) => adviceIn(card).length);
  const offered = state.advice.orders.length ? state.advice.orders : newest && adviceIn(newest).filter((it) => !state.advice.seen.includes(it));
  if (!offered?.length) return null;
  if (!state.advice.orders.length) {
    update({ advice: { ...state.advice, orders: offered } });
    settle();
  }
  const { followed, seen } = state.advice;
  const follow = async (it) => (await order([it.command])) && update({ advice: { ...state.advice, followed: [...state.advice.followed, it] } });
  const row = (it) => {
    const act = followed.includes(it) ? h("button", { disabled: true }, "Done") : control("Do it", "order", () => follow(it));
    return h("li", {}, act, " ", h("b", {}, describeCommand(it.command)));
  };
  const hasNewer = adviceIn(newest).some((it) => !offered.includes(it) && !seen.includes(it));
  const dismiss = () => update({ advice: { orders: [], followed: [], seen: [...seen, ...offered] } });
  return [
    h("h2", {}, `Advice of ${clockTime(offered[0].frame)}`),
    list(`advice ${seen.length}`, offered.map(row)),
    h("div", { id: "dismiss", class: "bar" }, button(hasNewer ? "Show newer advice" : "Dismiss", dismiss)),
  ];
}

export function asks() {
  const seat = isLive() && playedSeat();
  if (!seat || (seat.supervision === "none" && !seat.approvals.length)) return null;
  const waiting = seat.approvals.length ? proposal(seat.approvals) : seat.supervision === "advise" && maySteer() && advice();
  const nothing = h("p", { class: "empty" }, seat.supervision === "advise" ? "Advice will appear here." : "No orders wait for approval.");
  return h("section", { id: "asks", class: waiting && "waiting", "aria-label": "Waiting for an answer" }, waiting || nothing);
}
