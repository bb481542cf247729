export type * from "#report";
export { type ArchiveOptions, check, checkArchive, pack, type Packed } from "./check.ts";
export { type ErrorCode, SkillpinError } from "./error.ts";
export { type ChangedFile, fix, type Fixed } from "./fix.ts";
export {
  catalogPrompt,
  type Listing,
  type LoadedSkill,
  type LoadOptions,
  loadSkill,
  type PromptOptions,
} from "./load.ts";
export type { LogOptions } from "./log/ask.ts";
export type { LogEntry } from "./log/proofs.ts";
export type { CheckOptions } from "./options.ts";
export type { Bytes, InputEntry, InputFile, MemorySource, Source } from "./source.ts";
export { readDataTransfer } from "./transfer.ts";
