// Gives each cell's code a button that copies it.
for (const code of document.querySelectorAll(".cell-code code")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: say("Copy") });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent.replace(/\n$/, ""));
      button.textContent = say("Copied");
      setTimeout(() => (button.textContent = say("Copy")), 2000);
    } catch {
      getSelection().selectAllChildren(code); // A page without https has no clipboard, so the reader copies it.
    }
  });
  code.parentElement.after(button);
}
