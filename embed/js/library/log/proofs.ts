// Checks a registry's answer to `GET /log/proofs`, as log/src/proofs.rs does for the command.

import { hashOf, x25519 } from "./crypto.ts";
import { extendsTree, includes, open, type Root } from "./tree.ts";

/** A version's entry in its registry's transparency log. */
export interface LogEntry {
  position: number;
  /** `null`, as is `commit`, unless a CI job proved it. */
  repository: string | null;
  commit: string | null;
  /** The log's key and its newest checkpoint. Keep it, and pass it in `seen` the next time. */
  newest: string;
}

export interface Claim {
  publisher: string;
  name: string;
  version: number;
  digest: string;
}

export interface Proofs {
  key: string;
  checkpoint: string;
  consistency: Record<number, string[]>;
  versions: (VersionProof | null)[];
}

interface VersionProof {
  opening: Omit<LogEntry, "newest"> & { digest: string; salt: string };
  checkpoint: string;
  inclusion: string[];
  audit_key: string;
  announcement: number;
  announcement_inclusion: string[];
}

/** Returns the entry, or a clause that says what is wrong. It throws if the answer is malformed. */
export async function checked(
  { key, checkpoint, consistency, versions }: Proofs,
  claim: Claim,
  seen: (Root & { key: string })[],
): Promise<LogEntry | string> {
  const newest = await open(key, checkpoint);
  if (!newest) return "its log's checkpoint is not signed by its key";
  const follows = (root: Root): Promise<boolean> =>
    extendsTree(newest, root, consistency[root.size] ?? []);
  for (const earlier of seen) {
    if (earlier.key !== key) return "its log's key has changed";
    if (earlier.size > newest.size) return "its log has been rolled back";
    if (!(await follows(earlier))) return "its log has forked";
  }
  const [proof] = versions;
  if (!proof) return "its log gives you no entry for that version";
  const { position, digest, repository, commit } = proof.opening;
  const root = await open(key, proof.checkpoint);
  const [change, announcement] = await leaves(claim, proof);
  const holds =
    root?.size === position + 1 &&
    (await follows(root)) &&
    (await includes(root, position, change, proof.inclusion)) &&
    (await includes(root, proof.announcement, announcement, proof.announcement_inclusion));
  if (!holds) return "its proof that the version is in its log is wrong";
  if (digest !== claim.digest) return `its log has that version as ${digest}`;
  return { position, repository, commit, newest: `${key}\n${checkpoint}` };
}

/** The version's own leaf, and the one that announces the audit key that it is addressed to. */
async function leaves(
  { publisher, name, version }: Claim,
  { opening, audit_key }: VersionProof,
): Promise<[string, string]> {
  // An audit finds only the one spelling of a key.
  if (btoa(atob(audit_key)) !== audit_key) throw new RangeError("the audit key is not base64");
  const { salt, digest, repository, commit } = opening;
  const parts = [salt, "publish", publisher, name, version, digest, repository, commit];
  const secret = await hashOf("skillpin sender", ...parts);
  const tag = await hashOf("skillpin tag", await x25519(secret, audit_key));
  return [
    `change ${await hashOf("skillpin change", ...parts)} ${await x25519(secret)} ${tag}\n`,
    `publisher ${await hashOf("skillpin publisher", publisher)} ${audit_key}\n`,
  ];
}
