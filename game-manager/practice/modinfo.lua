return {
  name = "Practice",
  version = "1",
  shortname = "Practice",
  description = "A small practice game for Zero-K Agent. It is not Zero-K, but an AI talks to it in the same way.",
  modtype = 1,
  depend = { "Spring content v1", "Spring Cursors" },
}
