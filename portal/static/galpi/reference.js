// Names for the controls that Swagger UI leaves without one. A parameter's row has its name.
const NAMES = {
  "select, textarea": "Request body",
  ".copy-to-clipboard button": "Copy",
  ".close-modal": "Close",
};
const page = document.getElementById("swagger-ui");

new MutationObserver(() => {
  for (const [selector, name] of Object.entries(NAMES)) {
    for (const control of page.querySelectorAll(`:is(${selector}):not([aria-label])`)) {
      control.ariaLabel = control.closest("[data-param-name]")?.dataset.paramName ?? name;
    }
  }
}).observe(page, { childList: true, subtree: true });
