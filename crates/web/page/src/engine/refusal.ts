import type { Finding } from "./protocol.ts";

export const CANCELLED = "cancelled";
export const CRASH = "crash";

/** Why a job was not done. */
export class Refusal extends Error {
  readonly problems: Finding[];

  constructor(problems: Finding[]) {
    super(problems[0]?.message);
    this.problems = problems;
  }

  /** A refusal by the page itself. */
  static of(code: string, message: string, help: string | null = null): Refusal {
    const nowhere = { place: null, file: null, line: null, cell: null, record: null, address: [] };
    const aboutNothing = { label: null, field: null, arguments: [], flags: [] };
    return new Refusal([{ code, severity: "error", message, help, ...nowhere, ...aboutNothing }]);
  }

  static cancelled(): Refusal {
    return Refusal.of(CANCELLED, "this was cancelled");
  }
}

export function problemsOf(error: unknown): Finding[] {
  if (error instanceof Refusal) return error.problems;
  return Refusal.of("browser", error instanceof Error ? error.message : String(error)).problems;
}
