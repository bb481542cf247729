// Checkpoints, and the proofs of RFC 6962.

import { decode, encode, isSigned, sha256, utf8 } from "./crypto.ts";

export interface Root {
  size: number;
  hash: string;
}

const KEY = /^([^+\s]+)\+([0-9a-f]{8})\+(A[Q-Za-f][A-Za-z0-9+/]{42})$/;
const NOTE = /^((.+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n(?:.+\n)*)\n((?:— .+\n)+)$/;

/** What a checkpoint states, or `null` unless its key has signed it. */
export async function open(key: string, checkpoint: string): Promise<Root | null> {
  const [, name, id = "", bytes = ""] = KEY.exec(key) ?? [];
  const [, text = "", origin, size, hash = "", lines = ""] = NOTE.exec(checkpoint) ?? [];
  if (!name || origin !== name) return null;
  const prefix = encode(Uint8Array.from(id.match(/../g) ?? [], (pair) => parseInt(pair, 16)));
  for (const [, signer, encoded = ""] of lines.matchAll(/^— (\S+) ([A-Za-z0-9+/]{91}=)$/gm)) {
    const signature = decode(encoded);
    if (signer !== name || encode(signature.slice(0, 4)) !== prefix) continue;
    const holds = await isSigned(decode(bytes).slice(1), signature.slice(4), text);
    return holds ? { size: Number(size), hash } : null;
  }
  return null;
}

async function node(left: string, right: string): Promise<string> {
  const [a, b] = [decode(left), decode(right)];
  if (a.length !== 32 || b.length !== 32) throw new RangeError("a hash has 32 bytes");
  return sha256([1], a, b);
}

/** The size of the left subtree of a tree of more than one entry. */
function split(size: number): number {
  let left = 1;
  while (left * 2 < size) left *= 2;
  return left;
}

export async function includes(
  root: Root,
  position: number,
  leaf: string,
  proof: string[],
): Promise<boolean> {
  const rest = [...proof];
  const hash = async (size: number, at: number): Promise<string> => {
    if (size === 1) return sha256([0], utf8(leaf));
    const [left, other] = [split(size), rest.pop() ?? ""];
    return at < left
      ? node(await hash(left, at), other)
      : node(other, await hash(size - left, at - left));
  };
  const isInside = Number.isInteger(position) && position >= 0 && position < root.size;
  return isInside && (await hash(root.size, position)) === root.hash && rest.length === 0;
}

export async function extendsTree(root: Root, earlier: Root, proof: string[]): Promise<boolean> {
  if (earlier.size === 0 || earlier.size > root.size) return earlier.size === 0;
  const rest = [...proof];
  /** The hashes of the first `old` entries of a subtree, and of all of them. */
  const hashes = async (size: number, old: number, isFirst: boolean): Promise<[string, string]> => {
    const other = old === size && isFirst ? earlier.hash : (rest.pop() ?? "");
    if (old === size) return [other, other];
    const left = split(size);
    if (old <= left) {
      const [then, now] = await hashes(left, old, isFirst);
      return [then, await node(now, other)];
    }
    const [then, now] = await hashes(size - left, old - left, false);
    return [await node(other, then), await node(other, now)];
  };
  const [then, now] = await hashes(root.size, earlier.size, true);
  return then === earlier.hash && now === root.hash && rest.length === 0;
}
