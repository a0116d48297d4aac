export const RUSSIAN = "Свежий хлеб и пироги каждый день, приходите к нам в гости всей семьёй.";
export const JAPANESE = "毎朝、焼きたてのパンをお届けします。表のドアからお入りください。";

export const hex = (digits) => Buffer.from(digits.replaceAll(" ", ""), "hex");
export const toHex = (bytes) => Buffer.from(bytes).toString("hex");

/** Cuts a string or bytes into pieces of one size. */
export function pieces(whole, size) {
  return Array.from({ length: Math.ceil(whole.length / size) }, (_, i) => whole.slice(i * size, (i + 1) * size));
}

export async function gather(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return typeof chunks[0] === "string" ? chunks.join("") : Buffer.concat(chunks);
}
