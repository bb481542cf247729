// A registry of very many skills, beside one of 1,000.
import { addCrowd } from "../../support/crowd.mjs";
import { packageUrl, skillFiles, startRegistry } from "../../support/registry.mjs";
import { median, percentile, realSkills, timed } from "../table.mjs";
import { QUERIES } from "./relevance.mjs";

/** The names and descriptions of real skills, as the registry reads them. */
async function realListings(registry) {
  const listings = new Map();
  for (const { files } of realSkills()) {
    const { preview } = await (await registry.upload("acme", files, { dry_run: true })).json();
    if (preview) listings.set(preview.name, preview.description);
  }
  return [...listings];
}

async function fill(registry, count, listings) {
  const { digest } = await registry.publish("acme", skillFiles({ name: "notes" }));
  const reader = await registry.account({ publisher: "acme" });
  await addCrowd(registry, count, listings);
  const time = (route, caller) =>
    timed(async () => {
      const response = await registry.fetch(route, {
        ...caller,
        headers: { "Accept-Encoding": "identity" },
      });
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`${route} gave ${response.status}`);
    });
  return { time, reader, digest };
}

/** What people type; and the commonest words, some of their starts and pairs, and words of every rarity. */
function searches(listings) {
  const counts = new Map();
  for (const [, description] of listings) {
    for (const word of new Set(description.toLowerCase().match(/[a-z]+/g))) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  const words = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const common = words.slice(0, 20);
  return [
    ...QUERIES.map(({ query }) => query),
    ...common,
    ...common.map((word) => word.slice(0, Math.max(1, word.length - 1))),
    ...common.map((word, index) => `${word} ${words[index + 1]}`),
    ...common.map((word, index) => `${word} ${words[index + 30]} ${words[index + 60]}`),
    ...common.map((_, index) => words[Math.floor(words.length ** ((index + 20) / 40))]),
  ];
}

/** `options` are those of `startRegistry`. */
export async function rows(count = 100_000, options = {}) {
  const registries = [await startRegistry(options), await startRegistry(options)];
  const label = count.toLocaleString("en");
  const listings = await realListings(registries[0]);
  const sizes = [
    await fill(registries[0], 1000, listings),
    await fill(registries[1], count, listings),
  ];
  const [table, pages] = [[], []];
  for (const [work, time] of Object.entries({
    "A private package": (at) => at.time(packageUrl(at.digest), at.reader),
    "A listing page": (at) => at.time("/@acme/notes"),
    "The first catalog page": (at) => at.time("/"),
  })) {
    const [few, many] = [[], []];
    for (let round = 0; round < 300; round++) {
      few.push(await time(sizes[0]));
      many.push(await time(sizes[1]));
    }
    pages.push(percentile(many, 0.95));
    const peer = { name: "with 1,000", value: median(few) };
    table.push({
      work: `${work}, with ${label} skills`,
      unit: "ms",
      value: median(many),
      peer,
      maxRatio: 1.5,
    });
  }
  table.push({ work: "The slowest of those, p95", unit: "ms", value: Math.max(...pages), max: 50 });
  for (const sort of ["relevance", "newest", "name", "use"]) {
    const times = [];
    for (const q of [...searches(listings), ...searches(listings)]) {
      times.push(await sizes[1].time(`/api/v1/skills?${new URLSearchParams({ q, sort })}`));
    }
    table.push({
      work: `Search of ${label} by ${sort}, p95`,
      unit: "ms",
      value: percentile(times, 0.95),
      max: 50,
    });
  }
  await Promise.all(registries.map((registry) => registry.stop()));
  return table;
}
