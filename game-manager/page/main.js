// A page that carries a record shows that. Any other asks the manager that served it.

import { $, bytesOf, element } from "./dom.js";
import { Live } from "./live.js";
import { Match } from "./match.js";
import { Viewer, showStatus } from "./viewer.js";

async function showRecord(packed) {
  const unpacked = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [text, viewer] = [await new Response(unpacked).text(), new Viewer(false)];
  const open = (seat) => {
    const match = new Match(seat);
    match.read(text);
    viewer.show(match);
    viewer.seek(match.decisions[0]?.t ?? 0);
    const { result } = match.branches.at(-1);
    showStatus(result ? `Replay · ${result.outcome}` : "Replay · unfinished", result?.outcome ?? "");
    return match;
  };
  const { settings, seats } = open(null);
  $("title").textContent = `${settings.game} on ${settings.map} against ${settings.opponent}`;
  $("empty").textContent = "This game never started.";
  $("games").replaceChildren(...[...seats].map((value) => element("option", { value }, `Seat ${value}`)));
  Object.assign($("games"), { hidden: seats.size < 2, onchange: () => open($("games").value) });
}

if ($("record").textContent) showRecord($("record").textContent);
else new Live();
