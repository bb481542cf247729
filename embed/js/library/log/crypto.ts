// The log's primitives, on WebCrypto. Every hash and key is in base64.

type Bytes = Uint8Array<ArrayBuffer>;

/** WebCrypto takes an X25519 secret only as PKCS #8, which is the secret after these bytes. */
const PKCS8 = "MC4CAQAwBQYDK2VuBCIEIA==";
const BASE_POINT = "CQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";

export const decode = (text: string): Bytes => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
export const encode = (bytes: ArrayBuffer | Bytes): string =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)));
export const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

const joined = (parts: Iterable<number>[]): Bytes =>
  Uint8Array.from(parts.flatMap((it) => [...it]));

export async function sha256(...parts: Iterable<number>[]): Promise<string> {
  return encode(await crypto.subtle.digest("SHA-256", joined(parts)));
}

/** The SHA-256 of a JSON array, whose first element says what the hash is for. */
export const hashOf = (...parts: unknown[]): Promise<string> => sha256(utf8(JSON.stringify(parts)));

/** The secret that `secret` shares with the holder of `key`, or else its own public key. */
export async function x25519(secret: string, key = BASE_POINT): Promise<string> {
  const [{ subtle }, name] = [crypto, "X25519"];
  const wrapped = joined([decode(PKCS8), decode(secret)]);
  const ours = await subtle.importKey("pkcs8", wrapped, name, false, ["deriveBits"]);
  const theirs = await subtle.importKey("raw", decode(key), name, true, []);
  return encode(await subtle.deriveBits({ name, public: theirs }, ours, 256));
}

export async function isSigned(key: Bytes, signature: Bytes, text: string): Promise<boolean> {
  const imported = await crypto.subtle.importKey("raw", key, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", imported, signature, utf8(text));
}
