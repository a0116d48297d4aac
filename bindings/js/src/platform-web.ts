// Browsers and bundlers get the module inside the script. So nothing is fetched or awaited, and no bundler needs setup.

/** build.js defines it. */
declare const MODULE_BASE64: string;

export function compileModule(): WebAssembly.Module {
  return new WebAssembly.Module(fromBase64(MODULE_BASE64));
}

/** Here it comes only from `loadLexicon`. */
export function readLexicon(): Uint8Array | undefined {
  return undefined;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const native = Uint8Array as { fromBase64?: (text: string) => Uint8Array<ArrayBuffer> };
  if (native.fromBase64) return native.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
