import { litter } from "#bindings";
import { droppedItems } from "./dropped.ts";
import { type Listed, markLoose } from "./loose.ts";
import { ready } from "./open.ts";
import type { MemorySource } from "./source.ts";
import { walk } from "./walk.ts";

/** `DataTransfer`, declared so that a project without the DOM types still compiles. */
export type Transfer = typeof globalThis extends { DataTransfer: { prototype: infer Instance } }
  ? Instance
  : never;

/**
 * Lists a drop for `check`, `pack`, `fix` or `loadSkill`, without reading its files. Call it before
 * any `await` in the handler: after that the browser has emptied the transfer.
 *
 * @example
 * zone.ondrop = async (event) => {
 *   event.preventDefault();
 *   const report = await check(await readDataTransfer(event.dataTransfer));
 * };
 */
export async function readDataTransfer(transfer: Transfer): Promise<MemorySource> {
  const items = droppedItems(transfer);
  // One file alone is an archive or a `SKILL.md`.
  if (items.length === 1 && items[0] instanceof File) return items[0];
  await ready();
  const listed: Listed = [];
  for await (const entries of walk(items, litter())) listed.push(...entries);
  return markLoose(listed);
}
