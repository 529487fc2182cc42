// Work that may take a while: it runs in the order asked for, shows progress and can be cancelled.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { CANCELLED, engine, problemsOf, Refusal } from "./engine/client.ts";
import type { Finding } from "./engine/protocol.ts";

/** Reports how far a task has come. It throws if the task has been cancelled. */
export type Progress = (done: number, total: number) => void;

/** The task that is running. */
export const activity = signal<{ label: string; done?: number; total?: number } | null>(null);

/** What went wrong last, until the user dismisses it. */
export const alerts = signal<Finding[]>([]);

let queue: Promise<unknown> = Promise.resolve();
let isCancelled = false;

export function cancel(): void {
  isCancelled = true;
  engine.stop();
}

/** Runs `work` once every earlier task has ended, so that it sees all that they did. */
export function task<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const result = queue.then(async () => {
    isCancelled = false;
    activity.value = { label };
    try {
      return await work((done, total) => {
        if (isCancelled) throw Refusal.cancelled();
        activity.value = { label, done, total };
      });
    } finally {
      activity.value = null;
    }
  });
  queue = result.catch(() => {});
  return result;
}

export function showAlert(error: unknown): void {
  alerts.value = problemsOf(error).filter((problem) => problem.code !== CANCELLED);
}

/** Runs a task that the user asked for, and shows why if it fails. */
export function attempt(label: string, work: (progress: Progress) => Promise<void>): Promise<void> {
  return task(label, (progress) => {
    alerts.value = [];
    return work(progress);
  }).catch(showAlert);
}

export interface Result<T> {
  value?: T;
  problems?: Finding[];
  /** Whether the inputs have changed since, and the new result is on its way. */
  isStale: boolean;
  /** Does the work again, as after it was cancelled. */
  retry(): void;
}

/** The result of a task that is run again whenever one of `inputs` changes. */
export function useResult<T>(label: string, work: () => Promise<T>, inputs: unknown[]): Result<T> {
  return useLatest((start) => task(label, start), work, inputs);
}

let checks: Promise<unknown> = Promise.resolve();

/** As {@link useResult}, for work of the `checker`, which nobody waits for. */
export function useCheck<T>(work: () => Promise<T>, inputs: unknown[]): Result<T> {
  const schedule = (start: () => Promise<T | undefined>) => {
    const result = checks.then(start);
    checks = result.catch(() => {});
    return result;
  };
  return useLatest(schedule, work, inputs);
}

/** Work whose inputs have changed by the time that its turn comes is skipped. */
function useLatest<T>(
  schedule: (start: () => Promise<T | undefined>) => Promise<T | undefined>,
  work: () => Promise<T>,
  inputs: unknown[],
): Result<T> {
  const [result, setResult] = useState<{ value?: T; problems?: Finding[]; keys?: unknown[] }>({});
  const [tries, setTries] = useState(0);
  const keys = [...inputs, tries];
  useEffect(() => {
    let isWanted = true;
    schedule(async () => (isWanted ? work() : undefined)).then(
      (value) => isWanted && setResult({ value, keys }),
      (error) => isWanted && setResult({ problems: problemsOf(error), keys }),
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
