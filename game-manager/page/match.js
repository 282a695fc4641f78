// One seat's game, read from its record's lines. A live game and a replay are the same to it.
//
// Rewinds make frames repeat, so all is placed on one axis, `t`, with the branches laid end to end.

const FIGHTERS = new Set(["raider", "scout", "skirmisher", "riot", "assault", "artillery", "anti_air"]);
export const PERSON = "the user";

// A game that was copied to another folder goes on under another number.
const letter = (seat) => seat?.replace(/^g\d+/, "");

// How many of the items, which are in order of `t`, come no later than it.
export function countUntil(items, t) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].t <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Match {
  constructor(seat) {
    Object.assign(this, { seat, settings: null, board: null, kinds: new Map(), seats: new Set(), end: 0 });
    Object.assign(this, { states: [], deaths: [], items: [], decisions: [], branches: [{ t: 0, offset: 0 }] });
    Object.assign(this, { tokens: 0, undecided: new Map(), unread: "" });
  }

  // Takes the record in pieces of any size. A line that a crash spoiled is passed over.
  read(text) {
    const lines = (this.unread + text).split("\n");
    this.unread = lines.pop();
    for (const line of lines) {
      let entry;
      try {
        entry = JSON.parse(line);
      } catch {
        continue;
      }
      if (entry.kind === "seat") this.seats.add(entry.seat);
      this.seat ??= entry.seat;
      if (letter(entry.seat ?? this.seat) === letter(this.seat)) this[`on_${entry.kind}`]?.(entry);
    }
  }

  place(frame) {
    this.end = Math.max(this.end, frame + this.branches.at(-1).offset);
    return this.end;
  }

  branchAt(t) {
    return this.branches[Math.max(0, countUntil(this.branches, t) - 1)];
  }

  frameAt(t) {
    return t - this.branchAt(t).offset;
  }

  // The samples on either side of `t`, and how far it is from the one to the other.
  around(t) {
    const index = Math.max(0, countUntil(this.states, t) - 1);
    const [from, next] = [this.states[index], this.states[index + 1]];
    const to = next && this.branchAt(next.t) === this.branchAt(from.t) ? next : from;
    return { from, to, share: to === from ? 0 : Math.max(0, (t - from.t) / (to.t - from.t)) };
  }

  measured(state) {
    const worth = (samples) => samples.reduce((sum, [, def]) => {
      const kind = this.kinds.get(def);
      return sum + (FIGHTERS.has(kind?.role) ? kind.cost : 0);
    }, 0);
    const { metal, energy } = state.economy;
    const armies = { ours: worth(state.units), theirs: worth(state.enemies) };
    return { ...state, killed: 0, lost: 0, ...state.totals, ...armies, metal: metal.income, energy: energy.income };
  }

  note(frame, item) {
    this.items.push(Object.assign(item, { t: this.place(frame), frame, tokensSoFar: this.tokens, version: 0 }));
    return item;
  }

  // A decision opens with what the participant read, gathers its orders, and closes with its own account.
  decisionOf(who, frame, anew) {
    if (anew || !this.undecided.has(who)) {
      this.undecided.set(who, this.note(frame, { kind: "decision", who, orders: [] }));
      this.decisions.push(this.undecided.get(who));
    }
    this.undecided.get(who).version += 1;
    return this.undecided.get(who);
  }

  on_header({ settings }) {
    this.settings = settings;
  }

  on_seat(board) {
    this.board = board;
    this.kinds = new Map(board.defs.map((def) => [def.id, def]));
  }

  on_state(state) {
    this.states.push({ ...this.measured(state), t: this.place(state.frame) });
  }

  on_branch({ checkpoint, frame }) {
    const t = this.states.length ? this.end + 1 : 0;
    this.branches.push({ t, offset: t - frame });
    this.undecided.clear();
    this.note(frame, { kind: "branch", text: `Rewound to ${checkpoint}` });
  }

  on_checkpoint({ checkpoint, label, frame, automatic }) {
    const text = `${automatic ? "Automatic checkpoint" : "Checkpoint"} ${checkpoint} ${label}`;
    this.note(frame, { kind: "checkpoint", checkpoint, text });
  }

  on_event({ event }) {
    const tally = { unit_destroyed: "lost", enemy_destroyed: "killed" }[event.type];
    if (tally && event.pos) {
      this.deaths.push({ t: this.place(event.frame), ...event.pos, value: event.value, ours: tally === "lost" });
    } else if (event.type === "message") {
      const who = event.from === "you" ? "our side" : (event.name ?? event.from.replaceAll("_", " "));
      this.note(event.frame, { kind: "chat", who: `chat from ${who}`, text: event.text });
    } else if (event.type === "command_error") {
      this.note(event.frame, { kind: "failure", who: "an order failed", text: event.error });
    }
  }

  on_report({ participant, frame, text }) {
    this.decisionOf(participant, frame, true).saw = text;
  }

  on_order({ participant, frame, command, receipt }) {
    const open = this.undecided.get(participant);
    const isStale = open && !open.saw && open.frame < frame - 30;
    this.decisionOf(participant, frame, isStale).orders.push({ command, receipt });
  }

  on_agent({ participant, report }) {
    const spent = Object.values(report.tokens).reduce((sum, count) => sum + count, 0);
    this.tokens += spent;
    if (report.kind === "decision") {
      const decision = this.decisionOf(participant, report.frame_seen, false);
      Object.assign(decision, { report, spent, text: report.text, saw: report.prompt || decision.saw, tokensSoFar: this.tokens });
      this.undecided.delete(participant);
    } else {
      const what = { discussion: "answers", summary: "notes for itself", trial: "tried", review: "looks back" }[report.kind] ?? "an answer that was not used";
      this.note(report.frame_applied, { kind: report.kind, who: `${report.model}, ${what}`, text: report.text, saw: report.prompt });
    }
  }

  on_script({ frame, participant, name, stopped, source }) {
    this.note(frame, { kind: "script", who: participant, text: `${stopped ? "Stopped" : "Ran"} script ${name}`, source });
  }

  on_steering({ frame, action, text }) {
    this.note(frame, { kind: "person", who: `${PERSON}: ${action}`, text });
  }

  on_result({ frame, result }) {
    this.branches.at(-1).result = result;
    const score = result.score === undefined ? "" : `. Score: ${result.score} of 100`;
    const delegated = result.delegated ? `. Delegated to the built-in play: ${result.delegated.join(", ")}` : "";
    this.note(frame, { kind: "result", text: `${result.outcome[0].toUpperCase()}${result.outcome.slice(1)}: ${result.reason}${score}${delegated}` });
  }
}
