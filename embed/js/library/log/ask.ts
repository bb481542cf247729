// Asks a registry to prove that a loaded skill is in its transparency log.

import type { SkillReport } from "#report";
import { messageOf, SkillpinError } from "../error.ts";
import { known } from "../options.ts";
import { checked, type LogEntry, type Proofs } from "./proofs.ts";
import { open } from "./tree.ts";

export interface LogOptions {
  /** The version's page, such as `https://skills.example.com/@acme/notes@3`: a lock's `sourceUrl`. */
  url: string | URL;
  /** For a skill that is not open. It is sent only to the registry of `url`. */
  token?: string;
  /** Up to 200 checkpoints that the log must extend: a pin's `skillpin.log`, or an earlier `newest`. */
  seen?: string[];
  /** Sends the one request, in place of the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

type Prover = (digest: string, report: SkillReport) => Promise<LogEntry>;

const PAGE = /^\/@([a-z0-9-]+)\/([a-z0-9-]+)@(\d{1,9})$/;
const MOST_SEEN = 200;
const TIMEOUT_MS = 30_000;

/** Throws a `TypeError` for wrong options, before any skill is read. */
export async function prover(options: LogOptions): Promise<Prover> {
  const {
    url,
    token,
    seen = [],
    fetch: send = fetch,
  } = known(options, ["url", "token", "seen", "fetch"]);
  const { origin, pathname } = new URL(url);
  const [, publisher, name, number] = PAGE.exec(pathname) ?? [];
  if (!publisher || !name) throw new TypeError("options: `log.url` ends in /@publisher/name@3");
  if (!Array.isArray(seen) || seen.length > MOST_SEEN) {
    throw new TypeError(`options: \`log.seen\` is a list of up to ${MOST_SEEN} checkpoints`);
  }
  const roots = await Promise.all(
    seen.map(async (text) => {
      const [key = "", ...lines] = String(text).split("\n");
      const root = await open(key, lines.join("\n"));
      if (!root)
        throw new TypeError("options: a checkpoint in `log.seen` is not signed by its key");
      return { ...root, key };
    }),
  );
  const since = roots.map((root) => root.size).join();
  const query = new URLSearchParams({ versions: pathname.slice(1), since });

  return async (digest, report) => {
    const unavailable = (cause: unknown): never => {
      const message = `cannot check the log of ${origin}: ${messageOf(cause)}`;
      throw new SkillpinError("log-unavailable", message, { report, cause });
    };
    const answer = await get(send, `${origin}/log/proofs?${query}`, token).catch(unavailable);
    const claim = { publisher, name, version: Number(number), digest };
    const check = async (): Promise<LogEntry | string> =>
      checked(JSON.parse(answer) as Proofs, claim, roots);
    const entry = await check().catch((error) => `its answer is no proof: ${messageOf(error)}`);
    if (typeof entry !== "string") return entry;
    const cause = { registry: origin, offered: [claim], known: seen, answer };
    throw new SkillpinError("log-mismatch", `${origin} fails its check: ${entry}`, {
      report,
      cause,
    });
  };
}

async function get(
  send: NonNullable<LogOptions["fetch"]>,
  url: string,
  token?: string,
): Promise<string> {
  const response = await send(url, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  return text;
}
