// Runs the engine off the page's thread. The first message is the engine's code, and each later one
// is a call.

import { Engine, initSync } from "#bindings";
import type { Bytes, Call, Reply } from "./protocol.ts";

function answer(engine: Engine, call: Call): Reply {
  for (const path of call.removals) engine.remove(path);
  for (const [path, bytes] of call.writes) engine.write(path, bytes);
  const reply = JSON.parse(engine.call(call.request));
  if ("problems" in reply) return reply;
  const writes = reply.writes.map((path: string) => [path, engine.take(path) as Bytes]);
  return { ...reply, writes };
}

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  initSync({ module: first.data });
  const engine = new Engine();
  self.onmessage = (event: MessageEvent<Call>) => {
    try {
      self.postMessage(answer(engine, event.data));
    } catch (error) {
      self.postMessage({ crash: String(error) } satisfies Reply);
    }
  };
};
