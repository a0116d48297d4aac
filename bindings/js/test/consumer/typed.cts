import charsift = require("charsift");
import chardet = require("charsift/chardet");

const name: string | null = chardet.detect(charsift.encode("café"));
console.log(charsift.fix("cafÃ©"), name);
