return {
  {
    key = "shuffle", name = "Start boxes", desc = "How the start boxes are dealt.",
    type = "list", def = "auto",
    items = {
      { key = "auto", name = "Random", desc = "Each side gets a random box." },
      { key = "off", name = "Fixed", desc = "Ally team n gets box n." },
    },
  },
  {
    key = "army", name = "Starting army", desc = "Raiders that each side starts with.",
    type = "number", def = 0, min = 0, max = 1000, step = 1,
  },
  {
    key = "scenario", name = "Scenario", desc = "A set piece that game-manager stages and scores.",
    type = "string", def = "",
  },
  {
    key = "army_patrol", name = "Army patrols", desc = "The starting army walks about on its own side for ever.",
    type = "bool", def = false,
  },
}
