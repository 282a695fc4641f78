-- Zero-K's command ids, and helpers for unit queues.

local orders = {
  CLEAR_QUEUE = 13954,
  RAW_MOVE = 31109,
  UPGRADE = 31207,
  MORPH = 31210,
  STOP_MORPH = 32210,
  REARM = 33411,
  PRIORITY = 34220,
  RETREAT = 34223,
  SET_TARGET = 34923,
  CANCEL_TARGET = 34924,
  SPECIAL = 35000,
  WANT_ON_OFF = 35667,
  SKIRMISH = 36214,
  WANT_CLOAK = 37382,
  JUMP = 38521,
  RAMP = 39734,
  LEVEL = 39736,
  RAISE = 39737,
  SMOOTH = 39738,
  RESTORE = 39739,
  TERRAFORM = 39801,
}

-- Puts a command in front of the queue and keeps the rest.
function orders.interrupt(unit, id, params)
  Spring.GiveOrderToUnit(unit, CMD.INSERT, { 0, id, CMD.OPT_INTERNAL, unpack(params) }, CMD.OPT_ALT)
end

function orders.remove(unit, tag)
  Spring.GiveOrderToUnit(unit, CMD.REMOVE, { tag }, 0)
end

-- The command inside an insert, so that no rule can be dodged by wrapping an order.
function orders.unwrap(id, params)
  if id == CMD.INSERT and params[2] then
    return params[2], { unpack(params, 4) }
  end
  return id, params
end

return orders
