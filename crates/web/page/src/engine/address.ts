import type { Step } from "./generated";

/** The way from a record to a field. */
export type Address = Step[];

/** Whether `inner` is `outer` or a field inside it. */
export function isWithin(inner: Address, outer: Address): boolean {
  return outer.every(([name, nth], depth) => inner[depth]?.[0] === name && inner[depth][1] === nth);
}
