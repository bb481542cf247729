// How often a search finds the skill that was meant, among the corpus's.
//
// A model wrote each query in queries.jsonl for one skill, so the pairs are model-labelled.
import { readFileSync } from "node:fs";
import { startRegistry } from "../../support/registry.mjs";
import { statusOf } from "../../support/replies.mjs";
import { realSkills } from "../table.mjs";

export const QUERIES = readFileSync(new URL("queries.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export async function rows() {
  if (!process.env.SKILLPIN_CORPUS) return [];
  const registry = await startRegistry();
  // Each has its own publisher, since several have one name.
  for (const [index, { files }] of realSkills().entries()) {
    await statusOf(registry.upload(`p${index}`, files, { allow_credentials: true }));
  }
  let found = 0;
  for (const { query, skill } of QUERIES) {
    const { skills } = await registry.api(`/skills?${new URLSearchParams({ q: query, limit: 5 })}`);
    if (skills.some(({ name }) => name === skill)) found += 1;
  }
  await registry.stop();
  const value = (100 * found) / QUERIES.length;
  return [{ work: "Searches that have their skill in the first five", unit: "%", value, min: 85 }];
}
