// The two flows of a drop, which overlap: its entries to the worker, and reports back.
import type { SkillReport } from "#report";
import type { Dropped } from "../library/dropped.ts";
import type { Listed } from "../library/loose.ts";
import { walk } from "../library/walk.ts";
import type { Connection } from "./connect.ts";

/** Picked files are all known at once, and in no order, so none can be checked before the last. */
export function arePicked(items: Dropped): boolean {
  return items.every((item) => item instanceof File);
}

/** Lists `items` for the worker, and gives each batch of entries that it has sent. */
export async function* sendEntries(connection: Connection, items: Dropped): AsyncGenerator<Listed> {
  const { checker, started } = connection;
  const waits = arePicked(items);
  for await (const entries of walk(items, (await started).litter)) {
    const added = checker.add(entries);
    // For picked files, nothing else would let the page draw between batches.
    if (waits) await added;
    yield entries;
  }
  await checker.endListing();
}

export interface Checked {
  skills: SkillReport[];
  /** The number of skills in the drop, once that is known. */
  total: number | null;
  hasFolder: boolean;
}

/** Gives the reports so far after each batch. A lone skill is left to the worker's `show`. */
export async function* receiveReports({ checker }: Connection): AsyncGenerator<Checked> {
  let skills: SkillReport[] = [];
  for (let asked = checker.checkFrom(0); ;) {
    const { first, reports, total, hasFolder } = await asked;
    const next = first + reports.length;
    const isLast = total === 1 || next === total;
    // The worker goes on while these are shown.
    if (!isLast) asked = checker.checkFrom(next);
    skills = skills.slice(0, first).concat(reports.map((it) => JSON.parse(it) as SkillReport));
    yield { skills, total, hasFolder };
    if (isLast) return;
  }
}
