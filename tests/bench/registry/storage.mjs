// How much of a D1 database a version takes.
import { startRegistry } from "../../support/registry.mjs";
import { statusOf } from "../../support/replies.mjs";
import { realSkills } from "../table.mjs";

export async function rows() {
  const registry = await startRegistry();
  const database = await registry.miniflare.getD1Database("DB");
  const size = async () => (await database.prepare("SELECT 1").run()).meta.size_after;
  const empty = await size();
  let published = 0;
  for (const { files } of realSkills()) {
    const median = { ...files, "references/notes.md": "Notes.\n" };
    if ((await statusOf(registry.upload("acme", median))) === 201) published++;
  }
  const value = ((await size()) - empty) / published / 1000;
  await registry.stop();
  return [
    { work: `The database, for each of ${published} skills of two files`, unit: "KB", value },
  ];
}
