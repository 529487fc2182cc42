// Work that may take a while: it shows its progress and can be cancelled.

import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Finding } from "./engine/protocol.ts";
import { CANCELLED, problemsOf, Refusal } from "./engine/refusal.ts";

/** Reports how far a task has come. It throws if the task has been cancelled. */
export type Progress = (done: number, total: number) => void;

export interface Activity {
  id: number;
  label: string;
  done?: number;
  total?: number;
}

/** The tasks that are running, oldest first. */
export const activities = signal<Activity[]>([]);

/** What went wrong last. It goes when the user does something else. */
export const alerts = signal<Finding[]>([]);

let lastId = 0;
let lastCancelled = 0;

/** Has every running task fail when it next reports its progress. */
export function cancelTasks(): void {
  lastCancelled = lastId;
}

export async function task<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const id = ++lastId;
  activities.value = [...activities.peek(), { id, label }];
  try {
    return await work((done, total) => {
      if (id <= lastCancelled) throw Refusal.cancelled();
      const update = (other: Activity) => (other.id === id ? { id, label, done, total } : other);
      activities.value = activities.peek().map(update);
    });
  } finally {
    activities.value = activities.peek().filter((other) => other.id !== id);
  }
}

export function showAlert(error: unknown): void {
  alerts.value = problemsOf(error).filter((problem) => problem.code !== CANCELLED);
}

export function clearAlerts(): void {
  if (alerts.peek().length > 0) alerts.value = [];
}

/** Runs a task that the user asked for, and shows why if it fails. */
export function attempt(label: string, work: (progress: Progress) => Promise<void>): Promise<void> {
  clearAlerts();
  return task(label, work).catch(showAlert);
}

export interface Result<T> {
  /** The last result, which may be that of earlier inputs. */
  value?: T;
  /** Why the last try gave none. */
  problems?: Finding[];
  /** Whether the inputs have changed since, and the new result is on its way. */
  isStale: boolean;
  /** Does the work again, as after it was cancelled. */
  retry(): void;
}

/**
 * The result of work that is done again whenever one of `inputs` changes. Without a `label`, nobody
 * waits for it, and it shows no progress. Inputs that are outdated when their turn comes are skipped.
 */
export function useResult<T>(
  label: string | null,
  work: () => Promise<T>,
  inputs: unknown[],
): Result<T> {
  const [result, setResult] = useState<{ value?: T; problems?: Finding[]; keys?: unknown[] }>({});
  const [tries, setTries] = useState(0);
  const running = useRef<Promise<unknown>>(Promise.resolve());
  const keys = [...inputs, tries];
  useEffect(() => {
    let isWanted = true;
    const earlier = running.current;
    const start = () => earlier.then(() => (isWanted ? work() : undefined));
    running.current = (label === null ? start() : task(label, start)).then(
      (value) => isWanted && setResult({ value, keys }),
      (error) =>
        isWanted && setResult(({ value }) => ({ value, problems: problemsOf(error), keys })),
    );
    return () => {
      isWanted = false;
    };
  }, keys);
  return {
    value: result.value,
    problems: result.problems,
    isStale: !result.keys?.every((key, index) => Object.is(key, keys[index])),
    retry: () => setTries(tries + 1),
  };
}

/** `work`, which gives its last result again for the same arguments, unless that was a failure. */
export function remembering<Arguments extends unknown[], T>(
  work: (...inputs: Arguments) => Promise<T>,
) {
  let last: { inputs: Arguments; result: Promise<T> } | undefined;
  return (...inputs: Arguments): Promise<T> => {
    if (last?.inputs.every((input, index) => Object.is(input, inputs[index]))) return last.result;
    const own = { inputs, result: work(...inputs) };
    last = own;
    own.result.catch(() => {
      if (last === own) last = undefined;
    });
    return own.result;
  };
}
