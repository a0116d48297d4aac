// Wires up the page.

import { find, makeButton } from "./dom.js";
import { EXAMPLE_FILES, EXAMPLE_TEXTS } from "./examples.js";
import { FileCard } from "./file-card.js";
import { startRepairPanel, tryText } from "./repair-panel.js";
import { errorInWords } from "./words.js";
import { ask } from "./worker-client.js";

const picker = find("#picker", HTMLInputElement);
const encodings = ask("encodings", null);

function fail(error: unknown): void {
  const textContent = `This browser cannot run the page; please try a newer one. (${errorInWords(error)})`;
  Object.assign(find("#failure", HTMLElement), { textContent, hidden: false });
}

async function open(files: readonly File[]): Promise<void> {
  const known = await encodings;
  const onRemove = (): void => {
    picker.focus();
  };
  const cards = files.map((file) => new FileCard(file, known, onRemove).element);
  find("#files", HTMLElement).prepend(...cards);
  cards[0]?.scrollIntoView({ block: "nearest" });
}

picker.addEventListener("change", () => {
  open([...(picker.files ?? [])]).catch(fail);
  picker.value = ""; // So that the same file can be chosen again.
});

// Files may be dropped anywhere. Dragged text is left to the text area.
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") open([...event.dataTransfer.files]).catch(fail);
  });
}

for (const { title, name, text, encoding } of EXAMPLE_FILES) {
  const openExample = (): void => {
    ask("encode", { text, encoding })
      .then((bytes) => open([new File([bytes], name)]))
      .catch(fail);
  };
  find("#file-examples", HTMLElement).append(makeButton("", openExample, title));
}

for (const { title, text, guess = false } of EXAMPLE_TEXTS) {
  const tryExample = (): void => {
    tryText(text, guess);
  };
  find("#text-examples", HTMLElement).append(makeButton("", tryExample, title));
}

encodings.catch(fail);
startRepairPanel();
