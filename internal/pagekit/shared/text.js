// An unseen field that holds the focus for the canvas. Only a field gets composed text, and a phone's keyboard.
/** @import { Action } from "./actions.js" */

/** @param {(action: Action) => void} act */
export function textField(act) {
  const field = Object.assign(document.createElement("textarea"), {
    inputMode: "none", ariaLabel: "The program's screen", autocapitalize: "off", spellcheck: false,
  });
  Object.assign(field.style, {
    position: "absolute", width: "1px", height: "1px", padding: "0", border: "0", opacity: "0", pointerEvents: "none",
    fontSize: "16px", // a phone zooms in on a field with smaller text
  });

  /** @param {string} key */
  function press(key) {
    act({ type: "keydown", key });
    act({ type: "keyup", key });
  }

  function takeText() {
    for (const character of field.value) {
      if (character === "\n") press("Enter");
      else act({ type: "text", character: character.codePointAt(0) ?? 0 });
    }
    field.value = "";
  }

  field.addEventListener("compositionend", takeText);
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || takeText());
  // A phone's keyboard may not name its keys.
  field.addEventListener("beforeinput", ({ inputType, isComposing }) => inputType === "deleteContentBackward" && !isComposing && press("Backspace"));
  return field;
}
