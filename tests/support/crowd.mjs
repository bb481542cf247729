// Fills a registry with many listings at once, through its own tables and triggers.

const PER_BATCH = 5000;
const SKILLS_PER_PUBLISHER = 50;

/**
 * Adds `count` skills, which take their names and descriptions from `models` in turn. A tenth are
 * private, and each has a grant. The other facts are those of a version that is already published.
 */
export async function addCrowd(registry, count, models) {
  await registry.sql("CREATE TABLE models (id INTEGER PRIMARY KEY, name TEXT, description TEXT)");
  await registry.sql(
    "INSERT INTO models SELECT key, value ->> 0, value ->> 1 FROM json_each(?)",
    JSON.stringify(models),
  );
  const rows = `(SELECT 1000000 + value AS n, m.name, m.description,
    1000000 + value / ${SKILLS_PER_PUBLISHER} AS team, 'sha256:' || printf('%064x', value) AS digest
    FROM json_each(?) CROSS JOIN models m ON m.id = value % ${models.length}) r`;
  const inserts = [
    `INSERT OR IGNORE INTO accounts (id, name, created_at) SELECT team, 'member-' || team, '2026' FROM ${rows}`,
    `INSERT OR IGNORE INTO publishers (id, name, created_by, created_at)
     SELECT team, 'team-' || team, team, '2026' FROM ${rows}`,
    `INSERT OR IGNORE INTO members (publisher_id, account_id, role, joined_at)
     SELECT team, team, 'owner', '2026' FROM ${rows}`,
    `INSERT INTO packages (id, digest) SELECT n, digest FROM ${rows}`,
    `INSERT INTO skills (id, publisher_id, name, access)
     SELECT n, team, name || '-' || (n % 97), iif(n % 10, 'listed', 'private') FROM ${rows}`,
    `INSERT INTO versions (skill_id, number, digest, package_id, size, description, instructions_only,
       capabilities, tokens, hosts, published_by, published_at)
     SELECT n, 1, r.digest, n, v.size, r.description, n % 2, '[]', v.tokens, v.hosts, team, v.published_at
     FROM ${rows} JOIN versions v ON v.id = 1`,
    `INSERT INTO grants (skill_id, account_id, granted_by, created_at) SELECT n, team, team, '2026' FROM ${rows}`,
  ];
  for (let start = 0; start < count; start += PER_BATCH) {
    const length = Math.min(PER_BATCH, count - start);
    const numbers = JSON.stringify(Array.from({ length }, (_, index) => start + index));
    for (const insert of inserts) await registry.sql(insert, numbers);
  }
  await registry.sql("DROP TABLE models");
}
