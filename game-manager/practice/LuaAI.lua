return {
  { name = "Sparring Easy", desc = "Stays small and attacks late. For a first game." },
  { name = "Sparring Normal", desc = "Expands, raids and attacks in waves." },
  { name = "Sparring Hard", desc = "Expands fast, builds counters and picks its fights. It does not cheat." },
}
