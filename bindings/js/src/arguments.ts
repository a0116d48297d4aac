// Checks what callers pass, so that a mistake gives an error that names it.

/** A Buffer, any other typed array, a DataView or an ArrayBuffer. */
export type ByteSource = ArrayBufferView | ArrayBufferLike;
/** A `Uint8Array` that owns an ordinary `ArrayBuffer`, spelt so that every version of TypeScript understands it. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** Names and values as the module takes them. */
export type Options = readonly (readonly [name: string, value: string | Uint8Array])[];
export type OptionTypes = Readonly<
  Record<string, "string" | "boolean" | "number" | "strings" | "content" | "function">
>;

/** For what is often passed in place of bytes. */
const ADVICE: Readonly<Record<string, string>> = {
  string: "; a string is already decoded, and fix() repairs a garbled one",
  Promise: "; await it first",
  Response: "; decodeResponse() takes that",
  Blob: "; pass await blob.arrayBuffer()",
  File: "; pass await file.arrayBuffer()",
};

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return typeof value === "object" ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
}

export function toBytes(data: unknown): Uint8Array {
  if (data instanceof Uint8Array) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const type = typeOf(data); // Unlike instanceof, this holds for objects of other frames and sandboxes.
  if (type === "ArrayBuffer" || type === "SharedArrayBuffer") return new Uint8Array(data as ArrayBufferLike);
  throw new TypeError(`expected bytes, such as a Uint8Array, not ${type}${ADVICE[type] ?? ""}`);
}

export function toText(text: unknown, what = "the text"): string {
  if (typeof text !== "string") throw new TypeError(`${what} must be a string, not ${typeOf(text)}`);
  return text;
}

export function toContent(content: unknown): string | Uint8Array {
  if (typeof content === "string") return content;
  if (ArrayBuffer.isView(content) || typeOf(content).endsWith("ArrayBuffer")) return toBytes(content);
  throw new TypeError(`expected a string or bytes, not ${typeOf(content)}`);
}

/** An option that is undefined or null is not given. */
export function toOptions(given: unknown, types: OptionTypes): Options {
  if (given === undefined || given === null) return [];
  if (typeOf(given) !== "Object") {
    throw new TypeError(`the options must be an object with any of ${Object.keys(types).join(", ")}`);
  }
  const options: Options[number][] = [];
  for (const [key, value] of Object.entries(given) as [string, unknown][]) {
    if (!Object.hasOwn(types, key)) {
      throw new TypeError(`unknown option "${key}"; there are ${Object.keys(types).join(", ")}`);
    }
    if (value === undefined || value === null) continue;
    if (types[key] === "content") {
      options.push([key, toContent(value)]);
      continue;
    }
    const isList = types[key] === "strings";
    const wanted = isList ? "string" : types[key];
    const name = key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    const items = isList && (Array.isArray(value) || value instanceof Set) ? [...(value as unknown[])] : [value];
    for (const item of items) {
      if (typeof item !== wanted) {
        throw new TypeError(
          `${key} must be ${isList ? "a list of strings" : `a ${String(wanted)}`}, not ${typeOf(item)}`,
        );
      }
      options.push([name, String(item)]);
    }
  }
  return options;
}
