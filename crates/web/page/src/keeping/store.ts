// The browser's storage. Each tab writes a record of its own, and a file's bytes are written once.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Files } from "../files/files.ts";

/** What is said of kept work before it is opened. */
export interface Heading {
  id: string;
  name: string;
  time: number;
  isUnsaved: boolean;
}

interface Schema extends DBSchema {
  headings: { key: string; value: Heading & { revision: number } };
  /** JSON, in which each file's bytes and each handle is the number of a part. */
  states: { key: string; value: string };
  parts: { key: [id: string, number: number]; value: object };
  /** What outlasts any one work. */
  shelf: { key: string; value: Files };
}

/** The key on the shelf of the sidecars of saved work. */
export const SIDECARS = "sidecars";

const RECORD_STORES = ["headings", "states", "parts"] as const;

let database: Promise<IDBPDatabase<Schema>> | undefined;

function connect(): Promise<IDBPDatabase<Schema>> {
  database ??= openDB<Schema>("loreport", 1, {
    upgrade(made) {
      for (const name of [...RECORD_STORES, "shelf" as const]) made.createObjectStore(name);
    },
    terminated() {
      database = undefined;
    },
  });
  return database;
}

function partsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);
}

function isPart(value: unknown): value is object {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject && Object.getPrototypeOf(value) !== Object.prototype;
}

/** One tab's place in the storage. */
export class Slot {
  id: string = crypto.getRandomValues(new Uint32Array(4)).join("-");
  #revision = 0;
  /** The parts that the storage holds. */
  #parts = new Map<object, number>();
  #lastPart = 0;

  static async read<State>(id: string): Promise<{ slot: Slot; state: State } | undefined> {
    const reading = (await connect()).transaction(RECORD_STORES);
    const [heading, text, keys, values] = await Promise.all([
      reading.objectStore("headings").get(id),
      reading.objectStore("states").get(id),
      reading.objectStore("parts").getAllKeys(partsOf(id)),
      reading.objectStore("parts").getAll(partsOf(id)),
    ]);
    if (heading === undefined || text === undefined) return undefined;
    const parts = new Map(keys.map(([, number], index) => [number, values[index] as object]));
    const slot = new Slot();
    [slot.id, slot.#revision, slot.#lastPart] = [id, heading.revision, keys.at(-1)?.[1] ?? 0];
    slot.#parts = new Map([...parts].map(([number, part]) => [part, number]));
    const state = JSON.parse(text, (_, value) => {
      if (Array.isArray(value?.$map)) return new Map(value.$map);
      return typeof value?.$part === "number" ? parts.get(value.$part) : value;
    });
    return { slot, state };
  }

  /** Replaces what is kept here. If another tab has done so meanwhile, this one moves elsewhere. */
  async write(heading: Omit<Heading, "id" | "time">, state: unknown): Promise<void> {
    const writing = (await connect()).transaction(RECORD_STORES, "readwrite");
    const requests: Promise<unknown>[] = [writing.done];
    const used = new Map<object, number>();
    try {
      const held = await writing.objectStore("headings").get(this.id);
      if ((held?.revision ?? 0) !== this.#revision) {
        [this.id, this.#revision, this.#parts] = [new Slot().id, 0, new Map()];
      }
      const { id } = this;
      const text = JSON.stringify(state, (_, value) => {
        if (value instanceof Map) return { $map: [...value] };
        if (!isPart(value)) return value;
        let number = used.get(value) ?? this.#parts.get(value);
        if (number === undefined) {
          number = ++this.#lastPart;
          requests.push(writing.objectStore("parts").put(value, [id, number]));
        }
        used.set(value, number);
        return { $part: number };
      });
      for (const [part, number] of this.#parts) {
        if (!used.has(part)) requests.push(writing.objectStore("parts").delete([id, number]));
      }
      const dated = { ...heading, id, time: Date.now(), revision: this.#revision + 1 };
      requests.push(writing.objectStore("states").put(text, id));
      requests.push(writing.objectStore("headings").put(dated, id));
    } catch (error) {
      Promise.allSettled(requests);
      writing.abort();
      throw error;
    }
    await Promise.all(requests).catch((error) => {
      throw writing.error ?? error;
    });
    [this.#revision, this.#parts] = [this.#revision + 1, used];
  }
}

/** The newest come first. */
export async function readHeadings(): Promise<Heading[]> {
  return (await (await connect()).getAll("headings")).sort((a, b) => b.time - a.time);
}

export async function remove(id: string): Promise<void> {
  const writing = (await connect()).transaction(RECORD_STORES, "readwrite");
  await Promise.all([
    writing.objectStore("headings").delete(id),
    writing.objectStore("states").delete(id),
    writing.objectStore("parts").delete(partsOf(id)),
    writing.done,
  ]);
}

export async function removeAll(): Promise<void> {
  const open = await connect();
  await Promise.all([...open.objectStoreNames].map((name) => open.clear(name)));
}

/** What is on the shelf under `key`. A storage that is refused holds nothing. */
export async function fromShelf(key: string): Promise<Files | undefined> {
  try {
    return await (await connect()).get("shelf", key);
  } catch {
    return undefined;
  }
}

export async function changeShelf(key: string, change: (held?: Files) => Files): Promise<void> {
  const { store, done } = (await connect()).transaction("shelf", "readwrite");
  await Promise.all([store.get(key).then((held) => store.put(change(held), key)), done]);
}
