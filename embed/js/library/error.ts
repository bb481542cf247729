import type { SkillReport } from "#report";

/** Why a call was refused. Later versions may add codes. */
export type ErrorCode =
  | "unreadable"
  | "several-skills"
  | "no-package"
  | "invalid-skill"
  | "digest-mismatch"
  | "host-refuses"
  | "log-mismatch"
  | "log-unavailable"
  | "invalid-path"
  | "no-such-file";

/**
 * A problem with a skill, a pinned digest or a path. Invalid arguments throw a `TypeError` instead.
 */
export class SkillpinError extends Error {
  override readonly name = "SkillpinError";
  readonly code: ErrorCode;
  /** The file that caused the error, if there is one. */
  readonly path: string | null;
  /** Everything that the check found, if it ran. */
  readonly report: SkillReport | null;

  constructor(
    code: ErrorCode,
    message: string,
    details: { path?: string | null; report?: SkillReport; cause?: unknown } = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : {});
    this.code = code;
    this.path = details.path ?? null;
    this.report = details.report ?? null;
  }
}

export function unreadable(path: string, cause: unknown): SkillpinError {
  const message = `cannot read ${JSON.stringify(path)}: ${messageOf(cause)}`;
  return new SkillpinError("unreadable", message, { path, cause });
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
