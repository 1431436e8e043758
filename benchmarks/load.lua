-- A script for wrk: sends each line of a file once, or round and round, and prints a summary as JSON.
-- A line is a body to POST or, with the method GET, a query string.
local ffi = require("ffi")
ffi.cdef("typedef struct { long s; long us; } timeval; int gettimeofday(timeval *, void *);")
local clock = ffi.new("timeval")
local function now()
  ffi.C.gettimeofday(clock, nil)
  return tonumber(clock.s) * 1e3 + tonumber(clock.us) / 1e3
end

local requests, threads, repeats, sent_at = {}, {}, false, 0
sent, good, bad, first, last, times = 0, 0, 0, 0, 0, {}

function setup(thread) table.insert(threads, thread) end

function init(args)
  local file, method = args[1], args[2]
  repeats = args[3] == "repeat"
  for line in io.lines(file) do
    if method == "GET" then
      table.insert(requests, wrk.format("GET", wrk.path .. "?" .. line))
    else
      table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, line))
    end
  end
end

function request()
  sent = sent + 1
  sent_at = now()
  if sent <= 2 then first = sent_at end  -- wrk takes the first request only to check it
  if sent >= #requests and not repeats then wrk.thread:stop() end
  return requests[(sent - 1) % #requests + 1]
end

-- Timed here because wrk adds made-up samples to its own histogram. It holds for one connection only.
function response(status)
  last = now()
  table.insert(times, last - sent_at)
  if status == 200 then good = good + 1 else bad = bad + 1 end
end

function done(summary)
  local thread, lost = threads[1], summary.errors
  local times = thread:get("times")
  table.sort(times)
  print(string.format('{"sent":%d,"good":%d,"bad":%d,"ms":%f,"median_ms":%f,"p99_ms":%f}',
    thread:get("sent"), thread:get("good"), thread:get("bad") + lost.connect + lost.read + lost.write,
    thread:get("last") - thread:get("first"),
    times[math.ceil(#times * 0.5)] or 0, times[math.ceil(#times * 0.99)] or 0))
end
