// Streamlit adds a history entry for every change of the address, and one click can make several,
// so Back would stop at views that nobody saw. Only the first after a click or a key is kept.
if (!window.oneEntryPerAct) {
  window.oneEntryPerAct = true;
  let hasActed = false;
  for (const act of ["click", "keydown", "change"]) {
    addEventListener(act, () => (hasActed = true), true);
  }
  addEventListener("popstate", () => (hasActed = false));
  const push = history.pushState;
  history.pushState = (...entry) => {
    (hasActed ? push : history.replaceState).apply(history, entry);
    hasActed = false;
  };
}

// Two of Streamlit's habits would stop someone who has only a keyboard.
if (!window.followsTheFocus) {
  window.followsTheFocus = true;
  let lastKey;
  document.documentElement.addEventListener("keydown", (event) => {
    const cameByTab = lastKey === "Tab";
    lastKey = event.key;
    // A button whose shortcut is Enter would take it from the control that Tab has just reached.
    if (event.key === "Enter" && cameByTab && event.target.matches("a, button, summary")) {
      event.stopPropagation();
    }
    // An open menu lies at the very end of the page, many presses of Tab from its button.
    const isOpen = event.target.matches('[data-testid="stPopoverButton"][aria-expanded="true"]');
    if (event.key === "Tab" && !event.shiftKey && isOpen) {
      const menu = [...document.querySelectorAll('[data-testid="stPopoverBody"]')].at(-1);
      menu?.setAttribute("tabindex", "-1");
      menu?.focus();
    }
  });
}
