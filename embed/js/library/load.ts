import * as core from "#bindings";
import type { Digest, FileInfo, HostId, SkillReport, TokenEstimate } from "#report";
import { type ErrorCode, messageOf, SkillpinError } from "./error.ts";
import { type LogOptions, prover } from "./log/ask.ts";
import type { LogEntry } from "./log/proofs.ts";
import { onlySkill, ready } from "./open.ts";
import { known } from "./options.ts";
import type { InputFile, Source } from "./source.ts";

export interface LoadOptions {
  /** The pin: `sha256:` and the 64 digits that the skill's package must hash to. */
  digest?: string;
  /** A host that must neither reject nor damage the skill. */
  host?: HostId;
  /** A version in a registry, whose transparency log must have this very package. */
  log?: LogOptions;
}

/** A skill's metadata, without its instructions. */
export interface Listing {
  name: string;
  description: string;
  license: string | null;
  digest: Digest;
  tokens: TokenEstimate;
  instructions_only: boolean;
  /** `false` if it has `disable-model-invocation`, so that only a person may ask for it. */
  model_invocable: boolean;
}

export interface PromptOptions {
  /** Whether text files under `references/` are only listed (the default), or included in full. */
  references?: "list" | "append";
}

/** A skill held in memory, exactly as it was checked. Its source is never read again. */
export interface LoadedSkill {
  readonly listing: Listing;
  readonly report: SkillReport;
  readonly files: FileInfo[];
  /** Only with the `log` option. */
  readonly log?: LogEntry;
  /** The instructions without the frontmatter, and then the skill's other files. */
  prompt(options?: PromptOptions): string;
  /** @throws {SkillpinError} `invalid-path` for a path out of the skill, or `no-such-file`. */
  readResource(path: string): Uint8Array<ArrayBuffer>;
  readResource(path: string, encoding: "utf8"): string;
}

/** Mirrors `Loading` in embed/src/load.rs. */
type Loading = { report: SkillReport & { digest: Digest } } & (
  | { refusal: { code: ErrorCode; message: string; path: string | null }; loaded: null }
  | { refusal: null; loaded: Loaded }
);

interface Loaded {
  entry: Pick<Listing, "name" | "description" | "model_invocable">;
  list: string;
  offsets: number[];
}

/**
 * Loads the one skill in `source` completely, or throws.
 *
 * @throws {SkillpinError} `digest-mismatch`, `invalid-skill`, `host-refuses`, `several-skills`,
 * `unreadable`, `log-mismatch` or `log-unavailable`, with the offending `path` if there is one.
 */
export async function loadSkill(source: Source, options: LoadOptions = {}): Promise<LoadedSkill> {
  // A misspelt or missing pin must not load a skill unpinned.
  const { digest, host, log } = known(options, ["digest", "host", "log"]);
  const prove = log === undefined ? log : await prover(log);
  const demands = [digest, host].map((value) => (value === undefined ? value : String(value)));
  await ready();
  const load = (skill: core.Skill): LoadedSkill => {
    const { report, refusal, loaded } = JSON.parse(skill.load(...demands)) as Loading;
    if (refusal) {
      throw new SkillpinError(refusal.code, refusal.message, { path: refusal.path, report });
    }
    return loadedSkill(report, loaded, skill.package()!);
  };
  // A generator can be read only once.
  const files = "next" in Object(source) ? Array.from(source as Iterable<InputFile>) : source;
  const skill = await onlySkill(files, load).catch(async (error: unknown) => {
    if (!(error instanceof SkillpinError && error.code === "digest-mismatch")) throw error;
    // Retry verbatim: an installed copy may contain files that would be excluded from a source
    // folder.
    return onlySkill(files, load, true).catch(() => Promise.reject(error));
  });
  return prove ? { ...skill, log: await prove(skill.listing.digest, skill.report) } : skill;
}

function loadedSkill(report: Loading["report"], loaded: Loaded, zip: Uint8Array): LoadedSkill {
  const { license, digest, tokens, instructions_only, files } = report;
  const contents = new Map(
    files.map(({ path, size }, index) => [
      path,
      zip.subarray(loaded.offsets[index]).subarray(0, size),
    ]),
  );

  function readResource(path: string): Uint8Array<ArrayBuffer>;
  function readResource(path: string, encoding: "utf8"): string;
  function readResource(path: string, encoding?: "utf8"): Uint8Array<ArrayBuffer> | string {
    const content = contents.get(resourcePath(path));
    if (!content) {
      const message = `the skill has no file ${JSON.stringify(path)}`;
      throw new SkillpinError("no-such-file", message, { path });
    }
    return encoding ? new TextDecoder(encoding).decode(content) : content.slice();
  }

  let whole: string | undefined;
  function prompt({ references = "list" }: PromptOptions = {}): string {
    if (references === "list") return loaded.list;
    if (references === "append") return (whole ??= core.wholePrompt(zip));
    throw new TypeError('`references` is "list" or "append"');
  }

  const listing = { ...loaded.entry, license, digest, tokens, instructions_only };
  return { listing, report, files, prompt, readResource };
}

function resourcePath(path: string): string {
  if (typeof path !== "string") throw new TypeError("a resource's path is a string");
  try {
    return core.resourcePath(path);
  } catch (fault) {
    throw new SkillpinError("invalid-path", `${JSON.stringify(path)} ${messageOf(fault)}`, {
      path,
    });
  }
}

/**
 * The names and descriptions of the skills that a model may choose, as escaped XML for a system
 * prompt. It leaves out those with `disable-model-invocation`, and is empty if none remain.
 */
export function catalogPrompt(skills: Iterable<LoadedSkill>): string {
  const listings = Array.from(skills, (skill) => skill?.listing);
  if (!listings.every(Boolean)) throw new TypeError("expected skills that `loadSkill` has loaded");
  // With no skills, the wasm may not have been loaded yet.
  if (listings.length === 0) return "";
  const catalog = new core.Catalog();
  for (const { name, description, model_invocable } of listings) {
    catalog.add(name, description, model_invocable);
  }
  return catalog.prompt();
}
