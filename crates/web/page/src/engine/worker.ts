// Runs the engine off the page's thread. The first message is the engine's code, and each later one
// is a call.

import { Engine, initSync } from "#bindings";
import type { Bytes, Message, Reply } from "./protocol.ts";

function answer(engine: Engine, { files, earlier, call }: Message): Reply {
  for (const changes of [files, earlier]) {
    for (const path of changes.removals) engine.put(changes === earlier, path, undefined);
    for (const [path, bytes] of changes.writes) engine.put(changes === earlier, path, bytes);
  }
  const reply = JSON.parse(engine.call(call));
  if ("problems" in reply) return reply;
  const writes = reply.writes.map((path: string) => [path, engine.take(path) as Bytes]);
  return { ...reply, writes };
}

self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  initSync({ module: first.data });
  const engine = new Engine();
  self.onmessage = (event: MessageEvent<Message>) => {
    try {
      self.postMessage(answer(engine, event.data));
    } catch (error) {
      self.postMessage({ crash: String(error) } satisfies Reply);
    }
  };
};
