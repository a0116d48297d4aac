import { type Decision, decode, decodeResponse, DecodeStream, encode, explain, UnmappableError } from "charsift";
import iconv from "charsift/iconv-lite";
import { createDecodeStream } from "charsift/node";

const response = new Response(encode("чай", "koi8-r"), { headers: { "content-type": "text/plain; charset=koi8-r" } });
const contentType = response.headers.get("content-type");
const decision: Decision = decode(iconv.encode("чай", "koi8-r"), { contentType });
const stream = response.clone().body?.pipeThrough(new DecodeStream({ contentType }));
console.log(decision.encoding, (await stream?.getReader().read())?.value, (await decodeResponse(response)).text);
console.log(explain("cafÃ©").changes[0]?.story, createDecodeStream().replacements, UnmappableError.name);

export function mistakes(): void {
  // @ts-expect-error A string is not bytes.
  decode("text");
  // @ts-expect-error There is no such policy.
  decode(new Uint8Array(), { trust: "me" });
}
