// A zip file as the folder that it holds.

import { unzipSync } from "fflate";
import type { Bytes } from "../engine/protocol.ts";
import { Refusal } from "../engine/refusal.ts";
import { type Files, inFolder, rootOf, stemOf } from "./files.ts";

/** A tab has no more room, and a small archive can claim any size. */
const MAX_UNPACKED_BYTES = 1 << 30;

export function isZip(path: string): boolean {
  return path.toLowerCase().endsWith(".zip");
}

/** The members that `isWanted` accepts, in a folder of the archive's name unless they have one. */
export function unpack(path: string, bytes: Bytes, isWanted: (path: string) => boolean): Files {
  // Some of Windows' own tools write backslashes.
  const plain = (name: string) => name.replaceAll("\\", "/").replace(/^(\.?\/)+/, "");
  let size = 0;
  let members: Record<string, Uint8Array>;
  try {
    members = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (plain(name).endsWith("/") || !isWanted(plain(name))) return false;
        size += originalSize;
        if (size > MAX_UNPACKED_BYTES) throw new Error("it holds more than a gigabyte");
        return true;
      },
    });
  } catch (error) {
    throw Refusal.of("unreadable", `${path} cannot be unpacked: ${(error as Error).message}`);
  }
  const files = new Map(
    Object.entries(members).map(([name, data]) => [plain(name), data as Bytes]),
  );
  const root = rootOf(files);
  return root !== "" && !files.has(root) ? files : inFolder(stemOf(path), files);
}
