// Work that may take a while: it runs in the order asked for, shows progress and can be cancelled.

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { problemsOf, Refusal, stopEngine } from "./engine/client.ts";
import type { Finding } from "./engine/protocol.ts";

/** Reports how far a task has come. It throws if the task has been cancelled. */
export type Progress = (done: number, total: number) => void;

/** The task that is running. */
export const activity = signal<{ label: string; done?: number; total?: number } | null>(null);

/** What went wrong last, until the user dismisses it. */
export const alerts = signal<Finding[]>([]);

export const CANCELLED = "cancelled";

let queue: Promise<unknown> = Promise.resolve();
let isCancelled = false;

function cancellation(): Refusal {
  return Refusal.of(CANCELLED, "this was cancelled");
}

export function cancel(): void {
  isCancelled = true;
  stopEngine(cancellation());
}

/** Runs `work` once every earlier task has ended, so that it sees all that they did. */
export function task<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const result = queue.then(async () => {
    isCancelled = false;
    activity.value = { label };
    try {
      return await work((done, total) => {
        if (isCancelled) throw cancellation();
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
}

/** The result of a task that is run again whenever one of `inputs` changes. */
export function useResult<T>(label: string, work: () => Promise<T>, inputs: unknown[]): Result<T> {
  const [result, setResult] = useState<{ value?: T; problems?: Finding[]; inputs?: unknown[] }>({});
  useEffect(() => {
    let isWanted = true;
    task(label, async () => (isWanted ? work() : undefined)).then(
      (value) => isWanted && setResult({ value, inputs }),
      (error) => isWanted && setResult({ problems: problemsOf(error), inputs }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  const isStale = !result.inputs?.every((input, index) => Object.is(input, inputs[index]));
  return { value: result.value, problems: result.problems, isStale };
}
