-- Counts ticks.
state.ticks = 0
function on_tick()
  state.ticks += 1
  note(state.ticks)
end
