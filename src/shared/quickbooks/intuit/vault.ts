// Tokens at rest. The key comes from the app's client secret, which is in neither the data folder nor a backup, and
// without which Intuit renews no token anyway.
import type { Tokens, Vault } from "../contracts/intuit.ts";

const IV_BYTES = 12;
const bytesOf = (text: string): Uint8Array<ArrayBuffer> => Uint8Array.from(new TextEncoder().encode(text));

/** Each entity has a key of its own, so one's tokens are no good in another's place. */
async function keyOf(secret: string, entity: string): Promise<CryptoKey> {
  const material = await crypto.subtle.importKey("raw", bytesOf(secret), "HKDF", false, ["deriveKey"]);
  const derivation = { name: "HKDF", hash: "SHA-256", salt: bytesOf("mazda quickbooks tokens"), info: bytesOf(entity) };
  return crypto.subtle.deriveKey(derivation, material, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
}

export const vaultOf = (secret: string, entity: string): Vault => ({
  async seal(tokens) {
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const key = await keyOf(secret, entity);
    const data = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, bytesOf(JSON.stringify(tokens)));
    return { iv, data: new Uint8Array(data) };
  },

  async open({ iv, data }) {
    const key = await keyOf(secret, entity);
    const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, data).catch(() => null);
    return plain && (JSON.parse(new TextDecoder().decode(plain)) as Tokens);
  },
});
