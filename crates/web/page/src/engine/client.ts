// Calls the engine in its worker.
//
// The page owns every file, and the worker only holds a copy. So the worker can be stopped or can
// crash at any moment: the next call starts another, and sends it the files again.

import { decodeBase64, difference, type Files } from "../files/files.ts";
import type { Call, Finding, Jobs, Outcome, Reply } from "./protocol.ts";
import EngineWorker from "./worker.ts?worker&inline";

export const CANCELLED = "cancelled";

/** Why a job was not done. */
export class Refusal extends Error {
  readonly problems: Finding[];

  constructor(problems: Finding[]) {
    super(problems[0]?.message);
    this.problems = problems;
  }

  /** A refusal by the page itself. */
  static of(code: string, message: string, help: string | null = null): Refusal {
    const nowhere = {
      place: null,
      label: null,
      field: null,
      arguments: [],
      record: null,
      address: [],
    };
    return new Refusal([{ code, severity: "error", message, help, ...nowhere }]);
  }

  static cancelled(): Refusal {
    return Refusal.of(CANCELLED, "this was cancelled");
  }
}

export function problemsOf(error: unknown): Finding[] {
  if (error instanceof Refusal) return error.problems;
  return Refusal.of("browser", error instanceof Error ? error.message : String(error)).problems;
}

interface Connection {
  worker: Worker;
  /** The files that the worker holds. */
  files: Files;
  /** The calls that await a reply, oldest first. */
  waiting: { resolve(outcome: Outcome<unknown>): void; reject(refusal: Refusal): void }[];
}

const engineCode = compileEngine();

async function compileEngine(): Promise<WebAssembly.Module> {
  const packed = decodeBase64(document.getElementById("engine")?.textContent ?? "");
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

class Engine {
  #connection: Connection | null = null;

  /** Does a job on `files`, which it leaves as they are. */
  async run<Name extends keyof Jobs>(
    files: Files,
    job: Name,
    options: Jobs[Name]["arguments"],
  ): Promise<Outcome<Jobs[Name]["value"]>> {
    const code = await engineCode;
    this.#connection ??= this.#connect(code);
    const { worker, waiting, files: held } = this.#connection;
    const request = JSON.stringify({ job, ...options });
    worker.postMessage({ ...difference(held, files), request } satisfies Call);
    this.#connection.files = files;
    const outcome = await new Promise((resolve, reject) => waiting.push({ resolve, reject }));
    return outcome as Outcome<Jobs[Name]["value"]>;
  }

  /** The result of a job that changes no file. */
  async ask<Name extends keyof Jobs>(
    files: Files,
    job: Name,
    options: Jobs[Name]["arguments"],
  ): Promise<Jobs[Name]["value"]> {
    return (await this.run(files, job, options)).value;
  }

  /** Ends whatever the engine is doing, and frees its memory. Each waiting call fails. */
  stop(reason = Refusal.cancelled()): void {
    this.#connection?.worker.terminate();
    for (const call of this.#connection?.waiting ?? []) call.reject(reason);
    this.#connection = null;
  }

  #connect(code: WebAssembly.Module): Connection {
    const started: Connection = { worker: new EngineWorker(), files: new Map(), waiting: [] };
    const crash = (cause: string) =>
      this.stop(
        Refusal.of("crash", `loreport stopped unexpectedly (${cause})`, "your edits are safe"),
      );
    started.worker.onerror = (event) => {
      event.preventDefault();
      crash(event.message);
    };
    started.worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if ("crash" in reply) crash(reply.crash);
      else if ("problems" in reply) started.waiting.shift()?.reject(new Refusal(reply.problems));
      else started.waiting.shift()?.resolve(reply);
    };
    started.worker.postMessage(code);
    return started;
  }
}

/** Does what the user asks for. */
export const engine = new Engine();

/** Checks the data meanwhile. A check reads every file around, and must not hold up an edit. */
export const checker = new Engine();
