// Calls the engine in its worker.
//
// The page owns every file and every edit, and each call says which it is about. The worker holds a
// copy, and is told only what differs. So it can be stopped or can crash at any moment: the next
// call starts another.

import { decodeBase64, difference, type Files, isEmpty, NO_FILES } from "../files/files.ts";
import type { Call, Comparison, DataJob, FileJob, Report, RulesJob } from "./generated";
import type { About, Edit, Message, Outcome, Reply, ValueOf } from "./protocol.ts";
import { CRASH, Refusal } from "./refusal.ts";
import EngineWorker from "./worker.ts?worker&inline";

/** Files, and the edits that have been made to their data. */
export interface Data {
  files: Files;
  /** The folder that is open. Without one, all the files are. */
  path?: string;
  batches?: Edit[][];
  /** The version that it is compared with, unless that is `files`. */
  earlier?: Files;
}

interface Connection extends Required<Data> {
  worker: Worker;
  waiting?: { resolve(outcome: Outcome<unknown>): void; reject(refusal: Refusal): void };
}

const engineCode = compileEngine();

async function compileEngine(): Promise<WebAssembly.Module> {
  const packed = decodeBase64(document.getElementById("engine")?.textContent ?? "");
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** One worker. Its calls are answered in order, and none changes the files that it is given. */
export class Engine {
  #connection: Connection | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  #stops = 0;

  async about(): Promise<About> {
    return (await this.#call<About>({ files: NO_FILES }, () => ({ on: "about" }))).value;
  }

  onData<Job extends DataJob>(data: Data, request: Job): Promise<Outcome<ValueOf<Job>>> {
    const { path = "", batches = [] } = data;
    return this.#call(
      data,
      (held) => {
        const known = held.path === path ? held.batches : [];
        let kept = 0;
        while (kept < batches.length && batches[kept] === known[kept]) kept++;
        Object.assign(held, { path, batches });
        return { on: "data", state: { path, kept, batches: batches.slice(kept) }, request };
      },
      (held) => {
        if (request.job === "edit") held.batches = [...batches, request.edits];
      },
    );
  }

  /** The value of a job on `data`. */
  async ask<Job extends DataJob>(data: Data, request: Job): Promise<ValueOf<Job>> {
    return (await this.onData(data, request)).value;
  }

  onFiles<Job extends FileJob>(files: Files, request: Job): Promise<Outcome<ValueOf<Job>>> {
    return this.#call({ files }, () => ({ on: "files", request }));
  }

  onRules(data: Data, request: RulesJob): Promise<Outcome<null>> {
    return this.#call(data, () => ({ on: "rules", request }));
  }

  async compare(earlier: Files, files: Files, request: Comparison): Promise<Report> {
    const call = () => ({ on: "versions" as const, request });
    return (await this.#call<Report>({ files, earlier }, call)).value;
  }

  /** Ends whatever the engine is doing, and frees its memory. Each waiting call fails. */
  stop(): void {
    this.#stops++;
    this.#disconnect(Refusal.cancelled());
  }

  #call<Value>(
    { files, earlier = NO_FILES }: Data,
    callOf: (held: Connection) => Call,
    onDone?: (held: Connection) => void,
  ): Promise<Outcome<Value>> {
    const stops = this.#stops;
    const result = this.#queue.then(async () => {
      const code = await engineCode;
      if (stops !== this.#stops) throw Refusal.cancelled();
      this.#connection ??= this.#connect(code);
      const held = this.#connection;
      const changes = {
        files: difference(held.files, files),
        earlier: difference(held.earlier, earlier),
      };
      // The engine opens changed files anew, without any edit.
      Object.assign(held, { files, earlier }, isEmpty(changes.files) || { batches: [] });
      held.worker.postMessage({ ...changes, call: JSON.stringify(callOf(held)) } satisfies Message);
      const outcome = await new Promise((resolve, reject) => {
        held.waiting = { resolve, reject };
      });
      onDone?.(held);
      return outcome as Outcome<Value>;
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  #connect(code: WebAssembly.Module): Connection {
    const worker = new EngineWorker();
    const held: Connection = { worker, files: NO_FILES, earlier: NO_FILES, path: "", batches: [] };
    const crash = (cause: string) =>
      this.#disconnect(
        Refusal.of(CRASH, `loreport stopped unexpectedly (${cause})`, "your edits are safe"),
      );
    worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message);
    };
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if ("crash" in reply) crash(reply.crash);
      else if (!("problems" in reply)) held.waiting?.resolve(reply);
      else if (reply.problems[0]?.code === CRASH) crash(reply.problems[0].message);
      else held.waiting?.reject(new Refusal(reply.problems));
    };
    worker.postMessage(code);
    return held;
  }

  #disconnect(reason: Refusal): void {
    this.#connection?.worker.terminate();
    this.#connection?.waiting?.reject(reason);
    this.#connection = null;
  }
}

/** Converts, compares and imports, so that the open data need not be read again afterwards. */
export const jobs = new Engine();

/** Checks the data meanwhile. A check reads every file around, and must not hold up an edit. */
export const checker = new Engine();
